// Checks, stores and loads numbers of each kind. A kind is a letter for its class, and its size in bytes.

const ARRAYS = {
    b1: Uint8Array,
    u1: Uint8Array,
    u2: Uint16Array,
    u4: Uint32Array,
    u8: BigUint64Array,
    i1: Int8Array,
    i2: Int16Array,
    i4: Int32Array,
    i8: BigInt64Array,
    f4: Float32Array,
    f8: Float64Array,
};
type Kind = keyof typeof ARRAYS;
export type Numbers = InstanceType<(typeof ARRAYS)[Kind]>;

// One number passes through these on its way to or from memory.
const cell = new Uint8Array(8);
const CELLS = Object.fromEntries(Object.keys(ARRAYS).map((kind) => [kind, numbersIn(kind, cell.buffer)]));

export function numbersIn(kind: string, buffer: ArrayBuffer): Numbers {
    return new ARRAYS[kind as Kind](buffer);
}

/** Refuses what WebAssembly would silently convert or cut short. */
export function checkNumber(name: string, kind: string, value: unknown): number | bigint {
    if (kind[0] === "f") {
        if (typeof value !== "number") throw new TypeError(`${name} must be a number`);
        return value;
    }
    if (typeof value !== "bigint" && typeof value !== "boolean" && !Number.isSafeInteger(value)) {
        throw new TypeError(`${name} must be a whole number`);
    }
    const whole = BigInt(value as number);
    const bits = kind === "b1" ? 1 : 8 * Number(kind[1]);
    if (whole !== (kind[0] === "i" ? BigInt.asIntN : BigInt.asUintN)(bits, whole)) {
        throw new RangeError(`${name} is out of range: ${whole}`);
    }
    return bits === 64 ? whole : Number(whole);
}

export function storeNumber(bytes: Uint8Array, at: number, kind: string, value: number | bigint): void {
    CELLS[kind][0] = value;
    for (let i = 0; i < CELLS[kind].BYTES_PER_ELEMENT; i++) bytes[at + i] = cell[i];
}

export function loadNumber(bytes: Uint8Array, at: number, kind: string): number | bigint | boolean {
    for (let i = 0; i < CELLS[kind].BYTES_PER_ELEMENT; i++) cell[i] = bytes[at + i];
    return kind === "b1" ? cell[0] !== 0 : CELLS[kind][0];
}

/** WebAssembly returns every whole number as signed. */
export function returnedNumber(kind: string, value: number | bigint): number | bigint | boolean {
    CELLS[kind][0] = value;
    return kind === "b1" ? cell[0] !== 0 : CELLS[kind][0];
}
