// Tests the site in Chromium, on a plain host and on one that isolates it. web.sh runs this in a folder that has
// site/ and the installed package. If SILT_SHOTS names a folder, screenshots go there.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Browser, until } from "./chromium.mjs";

const { AIR, DIRT, World } = await import(pathToFileURL("node_modules/silt-physics/index.js"));
const { SILT_COMMAND, SILT_MAPS, SILT_PINNED, SILT_SHOTS } = process.env;
const [WIDTH, HEIGHT] = [1000, 640];
// A point of the window at which any world shows, whatever the width of the sidebar.
const MIDDLE = [620, 320];
// Where this button is, once the sidebar is scrolled to its end.
const PAUSE_BUTTON = [60, 510];

const browser = new Browser(mkdtempSync(resolve("profile")));
const servers = [];
after(async () => {
    await browser.close();
    for (const server of servers) server.kill();
});

async function serve(...options) {
    const script = fileURLToPath(new URL("../../tools/web/serve.py", import.meta.url));
    const server = spawn(script, ["site", "--port=0", ...options], { stdio: ["ignore", "pipe", "ignore"] });
    servers.push(server);
    return String((await once(server.stdout, "data"))[0]).match(/http\S+/)[0];
}

const HOSTS = { plain: await serve("--plain"), isolating: await serve() };

function native(...options) {
    return JSON.parse(execFileSync(SILT_COMMAND, ["run", ...options.map(String), "--json"]));
}

function expectTitle(page, text) {
    return until(`"${text}" in the title`, async () => {
        assert.deepEqual(page.errors, []);
        return (await page.run(() => document.title)).includes(text);
    });
}

async function keepScreenshot(page, name) {
    if (SILT_SHOTS) writeFileSync(`${SILT_SHOTS}/${name}.png`, await page.screenshot());
}

async function withPage(url, body) {
    const page = await browser.open(url, WIDTH, HEIGHT);
    try {
        await body(page);
        assert.deepEqual(page.errors, []);
    } finally {
        await page.close();
    }
}

function withSandbox(url, body) {
    return withPage(url, async (page) => {
        await expectTitle(page, " - Silt");
        await until("the end of loading", () => page.run(() => document.getElementById("loading").hidden));
        await body(page);
    });
}

/** Presses F5, and returns the path of the download. */
async function save(page) {
    const downloadPath = mkdtempSync(resolve("downloads"));
    await browser.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath });
    page.saves = (page.saves ?? 0) + 1;
    await page.press("F5", 116);
    const path = `${downloadPath}/silt-${page.saves}.silt`;
    await until("a download", () => existsSync(path));
    return path;
}

async function airIn(path) {
    const world = await World.load(readFileSync(path));
    return world.terrainRead(world.rect).filter((byte, i) => i % 5 === 4 && byte === AIR).length;
}

function writeSolidWorld() {
    const world = World.create({ width: 320, height: 240 });
    world.terrainPaintRect(world.rect, { material: DIRT });
    writeFileSync("solid.silt", world.snapshotSave());
    return resolve("solid.silt");
}

for (const [kind, host] of Object.entries(HOSTS)) {
    test(`on a ${kind} host, a scene goes on with the native bits and is saved as a download`, () =>
        withSandbox(`${host}?scene=hourglass`, async (page) => {
            await expectTitle(page, "hourglass.yaml");
            native(`${SILT_MAPS}/dam.yaml`, "--steps", 200, "--save", "dam.silt");
            await page.drop(...MIDDLE, [resolve("dam.silt")]);
            await expectTitle(page, "dam.silt");
            // The sandbox adds the preset materials to what it opens, so its own first save is the start.
            const first = await save(page);
            await page.frames(20);
            const last = await save(page);
            await keepScreenshot(page, kind);

            const [start, end] = [native(first, "--steps", 0), native(last, "--steps", 0)];
            assert.ok(end.step > start.step);
            assert.equal(native(first, "--steps", end.step - start.step).hash, end.hash);
            const script = await page.run(() => document.querySelector("head > script[src^=sandbox]").src);
            assert.equal(script.endsWith("sandbox-threads.js"), kind === "isolating");
        }));
}

test("a click digs, and so does a finger", () =>
    withSandbox(`${HOSTS.plain}?scene=hourglass`, async (page) => {
        await page.drop(...MIDDLE, [writeSolidWorld()]);
        await expectTitle(page, "solid.silt");
        await page.frames(2);
        await page.click(...MIDDLE);
        const clicked = await airIn(await save(page));
        assert.ok(clicked > 0);
        await page.touch([[500, 200]], [[600, 200]], [[700, 200]]);
        assert.ok((await airIn(await save(page))) > 2 * clicked);
        await keepScreenshot(page, "dug");
    }));

test("two fingers zoom in", () =>
    withSandbox(`${HOSTS.plain}?scene=hourglass`, async (page) => {
        await page.drop(...MIDDLE, [writeSolidWorld()]);
        await expectTitle(page, "solid.silt");
        const spread = (by) => [-by, by].map((offset) => [MIDDLE[0] + offset, MIDDLE[1]]);
        await page.touch(spread(20), spread(40), spread(160));
        const before = await airIn(await save(page));
        // This stroke would be several brushes long in the whole view. Zoomed in, it is less than one.
        await page.touch([[500, 560]], [[700, 560]]);
        const dug = (await airIn(await save(page))) - before;
        await keepScreenshot(page, "zoomed");
        assert.ok(dug > 0 && dug < 1500, `${dug} pixels were dug`);
    }));

test("two fingers scroll the sidebar, down to its last buttons", () =>
    withSandbox(`${HOSTS.plain}?scene=hourglass`, async (page) => {
        // They start on a heading, where there is no button.
        const fingers = (y) => [100, 160].map((x) => [x, y]);
        await page.touch(fingers(486), fingers(300), fingers(100));
        await page.touch([PAUSE_BUTTON]);
        await expectTitle(page, "paused");
    }));

test("the button opens a PNG through the picker", () =>
    withSandbox(HOSTS.plain, async (page) => {
        await page.frames(5);
        await keepScreenshot(page, "demo");
        await page.send("Page.setInterceptFileChooserDialog", { enabled: true });
        const [{ backendNodeId }] = await Promise.all([
            page.next("Page.fileChooserOpened"),
            page.click(40, 18),
        ]);
        await page.send("DOM.setFileInputFiles", { backendNodeId, files: [`${SILT_MAPS}/hourglass.png`] });
        await expectTitle(page, "hourglass.png");
    }));

test("the example page draws its world, and a click blasts a hole in it", () =>
    withPage(`${HOSTS.plain}silt-physics/example.html`, async (page) => {
        const ground = () => [
            ...document.querySelector("canvas").getContext("2d").getImageData(600, 300, 1, 1).data,
        ];
        await until("a picture", async () => (await page.run(ground))[3] > 0);
        const before = String(await page.run(ground));
        const { x, y, width } = await page.run(() =>
            document.querySelector("canvas").getBoundingClientRect().toJSON(),
        );
        await page.click(x + (600 * width) / 640, y + (300 * width) / 640);
        await until("a hole", async () => String(await page.run(ground)) !== before);
        await keepScreenshot(page, "example");
    }));

test("the showcase ends with the pinned hash", () =>
    withPage(`${HOSTS.plain}files.txt`, async (page) => {
        const line = await page.run(async () => {
            const script = Object.assign(document.createElement("script"), { src: "portable.js" });
            await new Promise((onload) => document.head.append(Object.assign(script, { onload })));
            return new Promise((print) =>
                createPortable({ arguments: ["baseline", "play", "/halfway.silt"], print }),
            );
        });
        assert.equal(line, readFileSync(SILT_PINNED, "utf8").trim());
    }));
