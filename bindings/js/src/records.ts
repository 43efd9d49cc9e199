// A list of structs in one typed array.
import type { RecordInits, RecordTypes } from "./api.js";
import { decode } from "./decode.js";
import { Encoder, checkLength } from "./encode.js";
import { type Numbers, checkNumber, numbersIn } from "./numbers.js";
import { LAYOUTS, sizeOf } from "./tables.js";

/** Where a field lies in each struct, as a run of numbers of one kind. */
function columnOf(type: string, name: string): { kind: string; offset: number; size: number } {
    const item = LAYOUTS[type].items.find((field) => field.name === name && field.role === "value");
    const kinds = new Set(item && (LAYOUTS[item.type]?.items.map((part) => part.type) ?? [item.type]));
    const [kind] = kinds;
    if (!item || kinds.size !== 1 || kind in LAYOUTS) throw new TypeError(`there is no column "${name}"`);
    return { kind, offset: item.offset ?? 0, size: (item.length ?? 1) * sizeOf(item.type) };
}

/**
 * Structs that lie side by side in `bytes`, as in C. They are a copy, which later calls do not change. Iterate
 * for plain objects, or use `column` for a field of them all at once.
 */
export class Records<T> implements Iterable<T> {
    /** The name of the C struct. */
    readonly type: string;
    readonly bytes: Uint8Array;
    readonly length: number;

    constructor(type: string, bytes: Uint8Array) {
        this.type = type;
        this.bytes = bytes;
        this.length = Math.floor(bytes.length / sizeOf(type));
    }

    /** Makes `count` copies of one struct, whose columns can then be set at once. */
    static repeat<K extends keyof RecordTypes>(
        type: K,
        count: number,
        value: RecordInits[K],
    ): Records<RecordTypes[K]> {
        const name = `silt${type.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)}`;
        if (!LAYOUTS[name]?.items.every((item) => !item.optional))
            throw new TypeError(`there are no lists of ${type}`);
        const encoder = new Encoder();
        try {
            const one = encoder.struct("value", name, value);
            const bytes = new Uint8Array(Number(checkNumber("count", "u4", count)) * one.length);
            for (let at = 0; at < bytes.length; at += one.length) bytes.set(one, at);
            return new Records(name, bytes);
        } finally {
            encoder.close();
        }
    }

    /** A negative index counts from the end. */
    at(index: number): T | undefined {
        const from = Math.trunc(index < 0 ? index + this.length : index);
        return from >= 0 && from < this.length
            ? (decode(this.type, this.bytes, from * sizeOf(this.type)) as T)
            : undefined;
    }

    *[Symbol.iterator](): Iterator<T> {
        for (let i = 0; i < this.length; i++) yield this.at(i) as T;
    }

    /** Copies one field of every struct. The parts of a point or a rectangle follow each other: x, y, x, y. */
    column(name: keyof T & string): Numbers {
        const { kind, offset, size } = columnOf(this.type, name);
        const stride = sizeOf(this.type);
        const column = new Uint8Array(this.length * size);
        for (let from = offset, to = 0; to < column.length; from += stride) {
            for (let i = 0; i < size; i++) column[to++] = this.bytes[from + i];
        }
        return numbersIn(kind, column.buffer);
    }

    /** Sets one field of every struct, from numbers that are laid out as `column` gives them. */
    setColumn(name: keyof T & string, numbers: ArrayLike<number | bigint>): this {
        const { kind, offset, size } = columnOf(this.type, name);
        const column = new Uint8Array(this.length * size);
        const typed = numbersIn(kind, column.buffer);
        if (checkLength(name, numbers) !== typed.length) {
            throw new RangeError(`${name} must have ${typed.length} numbers, not ${numbers.length}`);
        }
        for (let i = 0; i < typed.length; i++) typed[i] = checkNumber(name, kind, numbers[i]);
        for (let i = 0; i < this.length; i++) {
            this.bytes.set(column.subarray(i * size, (i + 1) * size), i * sizeOf(this.type) + offset);
        }
        return this;
    }
}
