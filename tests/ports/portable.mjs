// Runs the WebAssembly build of tests/state/portable.c under Node, and keeps the snapshot that it saves.
// usage: node portable.mjs PORTABLE_JS SNAPSHOT
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const [script, snapshot] = process.argv.slice(2);
const createPortable = createRequire(import.meta.url)(resolve(script));
const { FS } = await createPortable({
    arguments: ["baseline", "play", "/halfway.silt"],
    wasmBinary: readFileSync(script.replace(/js$/, "wasm")),
});
writeFileSync(snapshot, FS.readFile("/halfway.silt"));
