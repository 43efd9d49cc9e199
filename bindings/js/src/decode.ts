// Turns the bytes of C's values into JavaScript's.
import { decodeText, memoryBytes } from "./library.js";
import { loadNumber } from "./numbers.js";
import { type Item, LAYOUTS, sizeOf } from "./tables.js";

function decodeField(item: Item, bytes: Uint8Array, at: number): unknown {
    if (item.role === "chars") return decodeText(bytes.subarray(at, at + (item.length ?? 0)));
    if (item.role === "text") return decodeText(memoryBytes(Number(loadNumber(bytes, at, "u4"))));
    if (!item.length) return decode(item.type, bytes, at);
    return Array.from({ length: item.length }, (_, i) =>
        decode(item.type, bytes, at + i * sizeOf(item.type)),
    );
}

export function decode(type: string, bytes: Uint8Array, at: number): unknown {
    if (!(type in LAYOUTS)) return loadNumber(bytes, at, type);
    const fields: Record<string, unknown> = {};
    for (const item of LAYOUTS[type].items) {
        if (item.role === "value" || item.role === "chars" || item.role === "text") {
            fields[item.name] = decodeField(item, bytes, at + (item.offset ?? 0));
        }
    }
    return fields;
}
