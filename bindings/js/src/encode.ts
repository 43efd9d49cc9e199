// Turns JavaScript's values into the bytes of C's, and owns the module's memory for the length of one call.
import { type Resource, borrow } from "./handle.js";
import { library, memoryBytes } from "./library.js";
import { checkNumber, storeNumber } from "./numbers.js";
import { type Item, LAYOUTS, sizeOf } from "./tables.js";

export type Values = Record<string, unknown>;

/** Items in the module's memory. Those of a grid are its rows. */
export interface Block {
    address: number;
    count: number;
    stride: number;
}

/** What Records offers for being passed in. */
interface Packed {
    type: string;
    bytes: Uint8Array;
}

const MAX_BLOCK_SIZE = 2 ** 31 - 1;
const GIVEN_ROLES = ["value", "chars", "text", "handle", "record", "array", "grid"];

export function isGiven(item: Item): boolean {
    return GIVEN_ROLES.includes(item.role);
}

export function checkLength(name: string, value: unknown): number {
    const length = typeof value === "object" ? (value as { length?: unknown } | null)?.length : undefined;
    if (!Number.isSafeInteger(length) || (length as number) < 0)
        throw new TypeError(`${name} must be an array`);
    return length as number;
}

function checkText(name: string, value: unknown): Uint8Array {
    if (typeof value !== "string") throw new TypeError(`${name} must be a string`);
    if (value.includes("\0")) throw new RangeError(`${name} must not contain a null character`);
    return new TextEncoder().encode(`${value}\0`);
}

function checkBytes(name: string, value: unknown): Uint8Array {
    if (value instanceof ArrayBuffer) return new Uint8Array(value);
    if (!ArrayBuffer.isView(value)) throw new TypeError(`${name} must be a typed array or an ArrayBuffer`);
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}

export class Encoder {
    private readonly addresses: number[] = [];
    /** The handles that the call was given, in the order of its parameters. */
    readonly resources: Resource[] = [];
    /** The fields of each struct that was encoded, by its parameter's name, as the library will read them. */
    private readonly extents = new Map<string, Values>();

    close(): void {
        for (const address of this.addresses) library.free(address);
        for (const resource of this.resources) resource.release();
    }

    allocate(count: number, stride: number): Block {
        const size = count * stride;
        const address = size <= MAX_BLOCK_SIZE ? library.malloc(Math.max(size, 1)) : 0;
        if (address === 0) throw new RangeError(`there is no memory for ${size} bytes`);
        this.addresses.push(address);
        memoryBytes(address, size).fill(0);
        return { address, count, stride };
    }

    copy(bytes: Uint8Array, stride = 1): Block {
        const block = this.allocate(stride ? bytes.length / stride : 0, stride);
        memoryBytes(block.address).set(bytes);
        return block;
    }

    /** Gives a number, or the address of a struct that C passes by value. */
    plain(item: Item, value: unknown): number | bigint {
        if (!(item.type in LAYOUTS)) return checkNumber(item.name, item.type, value);
        return this.copy(this.struct(item.name, item.type, value)).address;
    }

    struct(name: string, type: string, value: unknown): Uint8Array {
        const { items, init_items, is_tuple } = LAYOUTS[type];
        if (typeof value !== "object" || value === null || Array.isArray(value)) {
            const example = items.filter(isGiven).map((item) => item.name);
            throw new TypeError(`${name} must be an object, such as {${example.slice(0, 4).join(", ")}}`);
        }
        // Each property is read once, so that what is checked is what is stored.
        const known = [...items.filter(isGiven), ...init_items].map((item) => item.name);
        const values = Object.fromEntries(known.map((key) => [key, (value as Values)[key]]));
        const unknown = is_tuple ? undefined : Object.keys(value).find((key) => !known.includes(key));
        if (unknown !== undefined) throw new TypeError(`${name} has no field "${unknown}"`);

        const bytes = this.defaults(type, values);
        const blocks = this.blocks(items, values);
        for (const item of items) {
            const at = item.offset ?? 0;
            if (item.role === "value" || item.role === "chars") {
                if (is_tuple || values[item.name] !== undefined)
                    this.store(item, values[item.name], bytes, at);
            } else if (item.name === "structSize") {
                storeNumber(bytes, at, item.type, bytes.length);
            } else if (item.role !== "hidden") {
                storeNumber(bytes, at, "u4", this.indirect(item, values[item.name], blocks));
            }
        }
        this.extents.set(name, values);
        return bytes;
    }

    private defaults(type: string, values: Values): Uint8Array {
        const { size, init, init_items } = LAYOUTS[type];
        if (!init) return new Uint8Array(size);
        const given = init_items.map((item) => this.plain(item, values[item.name]));
        const { address } = this.allocate(1, size);
        Reflect.get(library, init)(address, size, ...given);
        return memoryBytes(address, size).slice();
    }

    private storeOne(name: string, type: string, value: unknown, bytes: Uint8Array, at: number): void {
        if (type in LAYOUTS) bytes.set(this.struct(name, type, value), at);
        else storeNumber(bytes, at, type, checkNumber(name, type, value));
    }

    private store(item: Item, value: unknown, bytes: Uint8Array, at: number): void {
        if (!item.length) {
            this.storeOne(item.name, item.type, value, bytes, at);
            return;
        }
        const size = item.length * sizeOf(item.type);
        const given = item.role === "chars" ? checkText(item.name, value) : this.pack(item, value);
        if (given.length > size) throw new RangeError(`${item.name} is too long`);
        bytes.fill(0, at, at + size).set(given, at);
    }

    private pack(item: Item, value: unknown): Uint8Array {
        if (item.type === "bytes") return checkBytes(item.name, value);
        const count = checkLength(item.name, value);
        const stride = sizeOf(item.type);
        const layout = LAYOUTS[item.type];
        const packed = value as Partial<Packed>;
        if (packed.type === item.type && layout?.items.every((field) => !field.optional)) {
            const bytes = checkBytes(item.name, packed.bytes).slice(0, count * stride);
            const isSized = layout.items[0].name === "structSize";
            for (let at = 0; isSized && at < bytes.length; at += stride) storeNumber(bytes, at, "u4", stride);
            return bytes;
        }
        const bytes = new Uint8Array(count * stride);
        for (let i = 0; i < count; i++) {
            this.storeOne(item.name, item.type, (value as ArrayLike<unknown>)[i], bytes, i * stride);
        }
        return bytes;
    }

    /** Returns a grid's rows, and the bytes in each. */
    gridShape(grid: Item, values: Values): [number, number] {
        const extent = grid.of ? (this.extents.get(grid.of) ?? {}) : values;
        const [width, height] = ["width", "height"].map((side) =>
            Number(checkNumber(side, "i4", extent[side])),
        );
        if (width < 0 || height < 0) throw new RangeError(`the sides of ${grid.name} must not be negative`);
        return [height, width * (grid.length ?? 1) * sizeOf(grid.type)];
    }

    private grid(item: Item, values: Values): Block {
        const [rows, pitch] = this.gridShape(item, values);
        const bytes = checkBytes(item.name, values[item.name]);
        if (bytes.length !== rows * pitch) {
            throw new RangeError(`${item.name} must have ${rows * pitch} bytes, not ${bytes.length}`);
        }
        return this.copy(bytes, pitch);
    }

    /** Copies in each struct, array and grid among a struct's fields or a call's inputs. */
    blocks(items: Item[], values: Values): Map<string, Block> {
        const blocks = new Map<string, Block>();
        const present = items.filter((item) => !item.optional || (values[item.name] ?? null) !== null);
        for (const item of present) {
            const { role, name, type } = item;
            if (role === "record" || role === "update") {
                blocks.set(name, this.copy(this.struct(name, type, values[name]), sizeOf(type)));
            } else if (role === "array") {
                blocks.set(name, this.copy(this.pack(item, values[name]), sizeOf(type)));
            }
        }
        // A grid takes its sides from a struct, which may come after it.
        for (const item of present.filter(({ role }) => role === "grid")) {
            blocks.set(item.name, this.grid(item, values));
        }
        return blocks;
    }

    /** Gives an address, or a number that describes what is at an address. */
    indirect(item: Item, value: unknown, blocks: Map<string, Block>): number {
        if (item.role === "length" || item.role === "capacity") return blocks.get(item.of ?? "")?.count ?? 0;
        if (item.role === "sizeof" || item.role === "pitch") return blocks.get(item.of ?? "")?.stride ?? 0;
        const block = blocks.get(item.name);
        if (block || item.role === "hidden" || (item.optional && (value ?? null) === null)) {
            return block?.address ?? 0;
        }
        if (item.role === "text") return this.copy(checkText(item.name, value)).address;
        const resource = borrow(item.name, item.type, value);
        this.resources.push(resource);
        return resource.address;
    }
}
