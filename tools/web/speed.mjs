// Times the JavaScript package against the native library on one thread, on scenes of `silt bench`.
// usage: node tools/web/speed.mjs PACKAGE_FOLDER SILT_COMMAND [SCENE...]
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const STEPS = 120;
// The two take turns, and the best time of each counts. So the time that Node takes to compile is left out.
const ROUNDS = 5;

const [folder, command, ...named] = process.argv.slice(2);
if (!command) {
    console.error("usage: node speed.mjs PACKAGE_FOLDER SILT_COMMAND [SCENE...]");
    process.exit(2);
}
const { World } = await import(pathToFileURL(resolve(folder, "index.js")));

function runNative(...options) {
    return JSON.parse(execFileSync(command, ["run", ...options.map(String), "--threads", "1", "--json"]));
}

function timeModule(snapshot) {
    const world = World.snapshotLoad(readFileSync(snapshot));
    const start = performance.now();
    world.step(STEPS);
    const elapsed = performance.now() - start;
    world.close();
    return elapsed / STEPS;
}

const scratch = mkdtempSync(join(tmpdir(), "silt-"));
try {
    for (const scene of named.length ? named : ["pile", "dam"]) {
        const snapshot = join(scratch, "start.silt");
        runNative(scene, "--steps", 0, "--save", snapshot);
        let [native, module] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
        for (let round = 0; round < ROUNDS; round++) {
            native = Math.min(native, runNative(snapshot, "--steps", STEPS).ms_per_step);
            module = Math.min(module, timeModule(snapshot));
        }
        const [first, second, ratio] = [native, module, module / native].map((value) => value.toFixed(2));
        console.log(`${scene}: native ${first} ms a step, WebAssembly ${second} ms, ${ratio} times as long`);
    }
} finally {
    rmSync(scratch, { recursive: true });
}
