// Loads the WebAssembly module when the package is imported, and gives access to its memory.
import type { Functions } from "./lowlevel.js";

export interface Library extends Functions {
    memory: WebAssembly.Memory;
    malloc(size: number): number;
    free(address: number): void;
    _initialize(): void;
}

// The error number of WASI for a function that the host lacks.
const NOT_SUPPORTED = 52;

async function readModule(url: URL): Promise<BufferSource> {
    if (url.protocol === "file:") {
        // Named indirectly, so that a bundler for browsers does not look for it.
        const files = "node:fs/promises";
        return (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(url);
    }
    const response = await fetch(url);
    if (!response.ok) throw new Error(`cannot fetch ${url}: status ${response.status}`);
    return response.arrayBuffer();
}

function readClock(_clock: number, _precision: bigint, result: number): number {
    memoryView().setBigUint64(result, BigInt(Math.round(performance.now() * 1e6)), true);
    return 0;
}

// The module needs only a clock, for its profile. The C library also imports what it would need for files.
async function instantiate(bytes: BufferSource): Promise<Library> {
    const module = await WebAssembly.compile(bytes);
    const imports: WebAssembly.Imports = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
        imports[from] = {
            ...imports[from],
            [name]: name === "clock_time_get" ? readClock : () => NOT_SUPPORTED,
        };
    }
    return (await WebAssembly.instantiate(module, imports)).exports as unknown as Library;
}

/** The C API as it is, with no checks, and the memory that its addresses refer to. */
export const library = await instantiate(await readModule(new URL("silt.wasm", import.meta.url)));
let view = new DataView(library.memory.buffer);
library._initialize();

/** Any allocation may replace the memory's buffer, so a view is not to be kept across one. */
export function memoryView(): DataView {
    if (view.buffer !== library.memory.buffer) view = new DataView(library.memory.buffer);
    return view;
}

export function memoryBytes(address: number, size?: number): Uint8Array {
    return new Uint8Array(library.memory.buffer, address, size);
}

/** Decodes UTF-8 up to the first zero. */
export function decodeText(bytes: Uint8Array): string {
    const end = bytes.indexOf(0);
    return new TextDecoder().decode(end < 0 ? bytes : bytes.subarray(0, end));
}
