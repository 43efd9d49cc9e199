// The page around the sandbox: it loads it, hands it the user's files, and turns its saves into downloads.

// Each thread needs two workers, and each worker takes time and memory to start.
const MAX_THREADS = 8;
const SAVES = "/saves";
const OPENED = "/opened";
const SAVE_POLL_MS = 200;

const element = (id) => document.getElementById(id);
const threads = crossOriginIsolated ? Math.min(navigator.hardwareConcurrency, MAX_THREADS) : 1;
const program = crossOriginIsolated ? "sandbox-threads" : "sandbox";

async function get(path) {
    const response = await fetch(path);
    if (!response.ok) throw new Error(`${path} gave status ${response.status}`);
    return response;
}

async function download(path, onBytes) {
    const reader = (await get(path)).body.getReader();
    const chunks = [];
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
        chunks.push(next.value);
        onBytes(next.value.length);
    }
    return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

// Each line of files.txt has a size and a path.
async function downloadAll() {
    const lines = [...(await (await get("files.txt")).text()).matchAll(/^(\d+) (.+)$/gm)];
    const wanted = lines.filter(([, , path]) => !path.endsWith(".wasm") || path === `${program}.wasm`);
    const progress = document.querySelector("progress");
    progress.max = wanted.reduce((sum, [, size]) => sum + Number(size), 0);
    progress.value = 0;
    const advance = (count) => {
        progress.value += count;
    };
    return new Map(
        await Promise.all(wanted.map(async ([, , path]) => [path, await download(path, advance)])),
    );
}

function loadScript(src) {
    return new Promise((onload, reject) => {
        const onerror = () => reject(new Error(`${src} did not load`));
        document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
    });
}

function install(FS, files) {
    for (const [path, bytes] of files) {
        const placed = path.startsWith("fonts/") ? `/usr/share/${path}` : `/${path}`;
        FS.mkdirTree(placed.slice(0, placed.lastIndexOf("/")));
        if (!path.endsWith(".wasm")) FS.writeFile(placed, bytes);
    }
    FS.mkdir(OPENED);
    FS.mkdir(SAVES);
    FS.chdir(SAVES);
}

// The sandbox saves into its working folder. The files stay there, so that it can load them again.
function offerSaves(FS) {
    const offered = new Set();
    setInterval(() => {
        for (const name of FS.readdir(SAVES).filter((entry) => entry[0] !== "." && !offered.has(entry))) {
            offered.add(name);
            const href = URL.createObjectURL(new Blob([FS.readFile(`${SAVES}/${name}`)]));
            Object.assign(document.createElement("a"), { href, download: name }).click();
            URL.revokeObjectURL(href);
        }
    }, SAVE_POLL_MS);
}

// Of several files, the scene is opened, and finds the others beside it.
async function open(sandbox, files) {
    const contents = await Promise.all(files.map((file) => file.arrayBuffer()));
    for (const [i, file] of files.entries()) {
        sandbox.FS.writeFile(`${OPENED}/${file.name}`, new Uint8Array(contents[i]));
    }
    const chosen = files.find((file) => /\.(ya?ml|json)$/i.test(file.name)) ?? files[0];
    if (chosen) sandbox.ccall("page_open", null, ["string"], [`${OPENED}/${chosen.name}`]);
    element("canvas").focus();
}

function takeFiles(sandbox) {
    const picker = element("picker");
    element("open").disabled = false;
    element("open").addEventListener("click", () => picker.click());
    picker.addEventListener("change", async () => {
        await open(sandbox, [...picker.files]);
        picker.value = "";
    });
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
        event.preventDefault();
        open(sandbox, [...event.dataTransfer.files]);
    });
}

function showFailure(cause) {
    element("loading").hidden = false;
    element("loading").textContent = `Silt cannot run here: ${cause?.message ?? cause}`;
}

async function start() {
    const [files] = await Promise.all([downloadAll(), loadScript(`${program}.js`)]);
    const scene = `maps/${new URLSearchParams(location.search).get("scene")}.yaml`;
    const canvas = element("canvas");
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    const sandbox = await globalThis.createSandbox({
        canvas,
        threads,
        arguments: files.has(scene) ? [`/${scene}`] : [],
        wasmBinary: files.get(`${program}.wasm`),
        mainScriptUrlOrBlob: `${program}.js`,
        preRun: [({ FS }) => install(FS, files)],
        onAbort: showFailure,
    });
    offerSaves(sandbox.FS);
    takeFiles(sandbox);
    canvas.focus();
    element("loading").hidden = true;
}

start().catch(showFailure);
