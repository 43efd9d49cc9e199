// Tests the installed package under Node. tests/ports/web.sh runs this.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import * as silt from "silt-physics";

const { Image, Records, World } = silt;
const { SILT_ABI, SILT_COMMAND, SILT_MAPS } = process.env;
const STILL = { x: 0, y: 0 };

function nativeHash(...options) {
    return BigInt(
        `0x${JSON.parse(execFileSync(SILT_COMMAND, ["run", ...options.map(String), "--json"])).hash}`,
    );
}

function worldWithFloor() {
    const world = World.create({ width: 200, height: 100 });
    world.terrainPaintRect({ x: 0, y: 90, width: 200, height: 10 }, { material: silt.STONE });
    return world;
}

test("every function that needs no file and no callback is in the low level, and every constant is there", () => {
    const facts = [...readFileSync(SILT_ABI, "utf8").matchAll(/^(function|constant) (\w+) = (.*)/gm)];
    assert.ok(facts.length > 200);
    for (const [, kind, name, value] of facts) {
        if (kind === "constant") {
            assert.ok(
                Math.fround(Number(silt[name.slice("SILT_".length)])) === Math.fround(Number(value)),
                name,
            );
        } else if (!/file|visit|image_load/.test(name)) {
            assert.equal(typeof silt.lowlevel[name], "function", name);
        }
    }
});

test("snapshots pass both ways and go on with the native bits", async () => {
    nativeHash(`${SILT_MAPS}/harbor.yaml`, "--steps", 60, "--save", "native.silt");
    const world = await World.load(new Blob([readFileSync("native.silt")]));
    world.step(30);
    assert.equal(world.hash(), nativeHash("native.silt", "--steps", 30));
    writeFileSync("node.silt", world.snapshotSave());
    world.step(30);
    assert.equal(world.hash(), nativeHash("node.silt", "--steps", 30));
});

test("a ball comes to rest on the floor, and reports its hit", () => {
    const world = worldWithFloor();
    const ball = world.bodyCreate({
        position: { x: 50, y: 20 },
        radius: 5,
        reports: silt.REPORT_HITS,
        userData: 7,
    });
    const hits = [];
    for (let step = 0; step < 120; step++) {
        world.step();
        hits.push(...[...world.eventsGetAll()].filter(({ kind }) => kind === silt.EVENT_HIT));
    }
    assert.ok(Math.abs(world.bodyGet(ball).position.y - 85) < 0.5);
    assert.deepEqual([hits[0].body, hits[0].userData, silt.eventName(hits[0].kind)], [ball, 7n, "hit"]);
    assert.equal(world.cast({ from: { x: 50, y: 0 }, to: { x: 50, y: 99 } }).body, ball);
    assert.ok([...world.profileGetPhases()].every(({ name }) => name.length > 0));
});

test("columns go in and come out as typed arrays, in a list that outgrows its first buffer", () => {
    const world = World.create({ width: 4000, height: 100 });
    const positions = Float64Array.from({ length: 2000 }, (_, i) => (i % 2 ? 50 : 5 + i));
    const ids = world.bodiesCreate(
        Records.repeat("BodyDef", 1000, { radius: 1 }).setColumn("position", positions),
    );
    assert.deepEqual(world.bodiesGet(ids).column("position"), positions);
    assert.deepEqual(world.bodiesGetAll().column("id").sort(), ids.sort());
});

test("a queue is emptied, however long it is", () => {
    const world = World.create({ width: 16384, height: 8192 });
    for (let i = 0; i < 2048; i++) {
        world.terrainPaintRect(
            { x: (i % 64) * 256, y: (i >> 6) * 256, width: 1, height: 1 },
            { material: silt.STONE },
        );
    }
    assert.ok(world.terrainTakeChanges().length >= 2048);
    assert.equal(world.terrainTakeChanges().length, 0);
    world.close();
});

test("structs may point to images, rules and pixels", () => {
    const world = worldWithFloor();
    const image = Image.fromRgba(Uint8Array.of(255, 0, 0, 255, 0, 0, 255, 255), 2, 1);
    world.terrainStamp(image, { x: 3, y: 4, colors: [{ key: 0xff0000, material: silt.ICE }] });
    const pixels = world.terrainRead({ x: 3, y: 4, width: 2, height: 1 });
    assert.deepEqual([pixels[4], pixels[9]], [silt.ICE, silt.DIRT]);
    const shape = world.shapeCreate({ position: { x: 50, y: 50 } }, { pixels, width: 2, height: 1 });
    assert.equal(world.shapeGet(shape).pixelCount, 2);
    const slime = world.materialDefine({ kind: silt.KIND_LIQUID, name: "слизь" });
    assert.equal(world.materialGet(slime).name, "слизь");
    assert.equal(world.materialFind("слизь"), slime);
    assert.equal(world.particlesFill({ x: 0, y: 0, width: 10, height: 2 }, slime, STILL), 5);
    assert.equal(world.particlesCount(world.rect).carried.pixels[slime], 20n);
});

test("a closed world or image throws, even if it is closed during the call", () => {
    const world = worldWithFloor();
    const image = Image.decode(readFileSync(`${SILT_MAPS}/car.png`));
    image.close();
    assert.throws(() => world.terrainStamp(image, {}), /image is closed/);
    assert.throws(() => world.terrainStamp(world, {}), /must be a Silt image/);
    const closing = {
        get radius() {
            world.close();
            return 1;
        },
    };
    assert.throws(() => world.bodyCreate(closing), /world is closed/);
    assert.throws(() => world.step(), /world is closed/);
    world.close();
});

test("a capture saves the world as it was, even after the world is closed", () => {
    const world = worldWithFloor();
    world.terrainPaintCircle({ x: 50, y: 20 }, 10, { material: silt.SAND });
    const [expected, capture] = [world.snapshotSave(), world.captureTake()];
    world.step(10);
    world.close();
    worldWithFloor().close();
    assert.deepEqual(capture.save(), expected);
    capture.close();
    assert.throws(() => capture.save(), /capture is closed/);
});

test("the library's refusals carry its status and message", async () => {
    const world = worldWithFloor();
    const ball = world.bodyCreate({ position: { x: 50, y: 20 } });
    world.bodyDestroy(ball);
    assert.throws(() => world.bodyGet(ball), {
        name: "SiltError",
        status: silt.ERROR_STALE,
        message: /body/,
    });
    assert.throws(() => world.terrainDig(STILL, Number.NaN), { status: silt.ERROR_ARGUMENT });
    await assert.rejects(World.load(world.snapshotSave().subarray(0, 100)), { status: silt.ERROR_TRUNCATED });
    assert.throws(() => world.setThreads(0), silt.SiltError);
});

test("arguments of the wrong type or shape throw, and change nothing", () => {
    const world = worldWithFloor();
    const hash = world.hash();
    const rect = { x: 0, y: 0, width: 4, height: 4 };
    assert.throws(() => world.terrainWrite(rect, new Uint8Array(79)), /must have 80 bytes/);
    assert.throws(() => world.terrainRead({ ...rect, width: -1 }), RangeError);
    assert.throws(() => world.terrainRead({ ...rect, width: 2 ** 30, height: 2 ** 30 }), RangeError);
    assert.throws(() => world.terrainDig([1, 2], 3), TypeError);
    assert.throws(() => world.terrainDig({ x: 1 }, 3), /y must be a number/);
    assert.throws(() => world.bodyCreate({ raduis: 3 }), /no field "raduis"/);
    assert.throws(() => world.bodyCreate({ mask: 2 ** 32 }), RangeError);
    assert.throws(() => world.bodiesCreate(5), TypeError);
    assert.throws(() => world.materialDefine({ kind: silt.KIND_SOLID, name: "x".repeat(32) }), RangeError);
    assert.throws(
        () => world.shapeCreate({}, { pixels: new Uint8Array(5), width: 2, height: 2 }),
        RangeError,
    );
    assert.throws(() => silt.eventName(9999), RangeError);
    assert.equal(world.hash(), hash);
});

test("calls and closed worlds leave no memory behind", () => {
    const play = () => {
        const world = worldWithFloor();
        assert.throws(() => world.terrainWrite(world.rect, new Uint8Array(1)));
        world.picture(400, 200);
        const capture = world.captureTake();
        world.close();
        capture.save();
        capture.close();
    };
    play();
    const size = silt.lowlevel.memory.buffer.byteLength;
    for (let i = 0; i < 200; i++) play();
    assert.equal(silt.lowlevel.memory.buffer.byteLength, size);
});
