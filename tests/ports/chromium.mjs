// Drives headless Chromium through its DevTools protocol. Input goes in where a real device's does.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

// Long enough for a slow and busy machine that draws in software.
const PATIENCE_MS = 120000;
const FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-first-run",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
];

/** Returns the first result of `attempt` that is truthy. */
export async function until(what, attempt) {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
        const result = await attempt();
        if (result) return result;
    }
    throw new Error(`waited in vain for ${what}`);
}

export class Browser extends EventEmitter {
    #process;
    #nextId = 1;

    constructor(profile) {
        super();
        // Chromium refuses to run as root with its sandbox on.
        const flags = [
            ...FLAGS,
            `--user-data-dir=${profile}`,
            ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
        ];
        const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
        this.#process = spawn(process.env.CHROMIUM ?? "chromium", flags, { stdio });
        let unread = "";
        this.#process.stdio[4].setEncoding("utf8").on("data", (text) => {
            const messages = (unread + text).split("\0");
            unread = messages.pop();
            for (const message of messages.map((line) => JSON.parse(line))) {
                this.emit(message.id ?? `${message.sessionId} ${message.method}`, message);
            }
        });
    }

    async send(method, params = {}, sessionId = undefined) {
        const id = this.#nextId++;
        this.#process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
        const [{ result, error }] = await once(this, id, { signal: AbortSignal.timeout(PATIENCE_MS) });
        if (error) throw new Error(`${method}: ${error.message}`);
        return result;
    }

    async open(url, width, height) {
        const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
        const { sessionId } = await this.send("Target.attachToTarget", { targetId, flatten: true });
        const page = new Page(this, targetId, sessionId);
        await page.send("Page.enable");
        await page.send("Runtime.enable");
        await page.send("Emulation.setDeviceMetricsOverride", {
            width,
            height,
            deviceScaleFactor: 1,
            mobile: false,
        });
        await page.send("Emulation.setTouchEmulationEnabled", { enabled: true, maxTouchPoints: 2 });
        await Promise.all([page.next("Page.loadEventFired"), page.send("Page.navigate", { url })]);
        return page;
    }

    async close() {
        const ended = once(this.#process, "exit");
        this.#process.kill();
        await ended;
    }
}

class Page {
    errors = [];

    constructor(browser, targetId, sessionId) {
        Object.assign(this, { browser, targetId, sessionId });
        browser.on(`${sessionId} Runtime.exceptionThrown`, ({ params: { exceptionDetails } }) => {
            this.errors.push(exceptionDetails.exception?.description ?? exceptionDetails.text);
        });
    }

    send(method, params) {
        return this.browser.send(method, params, this.sessionId);
    }

    async next(event) {
        const signal = AbortSignal.timeout(PATIENCE_MS);
        return (await once(this.browser, `${this.sessionId} ${event}`, { signal }))[0].params;
    }

    /** Calls a function in the page. */
    async run(code, ...given) {
        const expression = `(${code})(...${JSON.stringify(given)})`;
        const options = { expression, awaitPromise: true, returnByValue: true };
        const { result, exceptionDetails } = await this.send("Runtime.evaluate", options);
        if (exceptionDetails)
            throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
        return result.value;
    }

    async frames(count) {
        for (let i = 0; i < count; i++) await this.run(() => new Promise(requestAnimationFrame));
    }

    async click(x, y) {
        await this.send("Input.dispatchMouseEvent", { type: "mouseMoved", x, y });
        for (const type of ["mousePressed", "mouseReleased"]) {
            await this.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
            await this.frames(2);
        }
    }

    /** Each move lists where the fingers are. */
    async touch(...moves) {
        for (const [i, fingers] of [...moves, []].entries()) {
            const type = i === 0 ? "touchStart" : i < moves.length ? "touchMove" : "touchEnd";
            const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
            await this.send("Input.dispatchTouchEvent", { type, touchPoints });
            await this.frames(2);
        }
    }

    async press(code, windowsVirtualKeyCode) {
        for (const type of ["rawKeyDown", "keyUp"]) {
            await this.send("Input.dispatchKeyEvent", { type, code, windowsVirtualKeyCode });
        }
    }

    async drop(x, y, files) {
        for (const type of ["dragEnter", "dragOver", "drop"]) {
            await this.send("Input.dispatchDragEvent", {
                type,
                x,
                y,
                data: { items: [], files, dragOperationsMask: 1 },
            });
        }
    }

    async screenshot() {
        return Buffer.from((await this.send("Page.captureScreenshot")).data, "base64");
    }

    close() {
        return this.browser.send("Target.closeTarget", { targetId: this.targetId });
    }
}
