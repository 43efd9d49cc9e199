// Calls a function of the library by its plan, which says what each parameter is for.
import { decode } from "./decode.js";
import { type Block, Encoder, type Values, isGiven } from "./encode.js";
import { SiltError } from "./errors.js";
import { adopt } from "./handle.js";
import { decodeText, library, memoryBytes, memoryView } from "./library.js";
import { ERROR_BUFFER } from "./lowlevel.js";
import { numbersIn, returnedNumber } from "./numbers.js";
import { Records } from "./records.js";
import { type Item, LAYOUTS, PLANS, type Plan, sizeOf } from "./tables.js";

// Room for most lists and snapshots, so that most calls are made only once.
const FIRST_LIST_BYTES = 1 << 14;
const FIRST_DATA_BYTES = 1 << 20;
const ADDRESS_SIZE = 4;

function isOutput({ role }: Item): boolean {
    return role.startsWith("out") || role === "update" || role === "list";
}

function joined(first: Uint8Array | undefined, second: Uint8Array): Uint8Array {
    const both = new Uint8Array((first?.length ?? 0) + second.length);
    both.set(first ?? []);
    both.set(second, first?.length);
    return both;
}

class Call {
    private readonly plan: Plan;
    private readonly encoder: Encoder;
    private readonly values: Values;
    private readonly plain: Map<string, number | bigint>;
    private readonly blocks: Map<string, Block>;
    /** What each list has received so far. */
    private readonly lists = new Map<string, Uint8Array>();

    constructor(plan: Plan, encoder: Encoder, given: unknown[]) {
        const inputs = plan.items.filter((item) => isGiven(item) || item.role === "update");
        const plain = inputs.filter(({ role }) => role === "value");
        this.plan = plan;
        this.encoder = encoder;
        this.values = Object.fromEntries(inputs.map(({ name }, i) => [name, given[i]]));
        this.plain = new Map(plain.map((item) => [item.name, encoder.plain(item, this.values[item.name])]));
        this.blocks = encoder.blocks(plan.items, this.values);
        for (const item of plan.items) {
            const shape = this.outputShape(item);
            if (shape) this.blocks.set(item.name, encoder.allocate(...shape));
            if (
                item.role === "array" &&
                item.of &&
                this.block(item.name).count !== this.block(item.of).count
            ) {
                throw new RangeError(`${item.name} must be as long as ${item.of}`);
            }
        }
    }

    private block(name = ""): Block {
        return this.blocks.get(name) as Block;
    }

    private bytesOf(name: string, count = this.block(name).count): Uint8Array {
        return memoryBytes(this.block(name).address, count * this.block(name).stride);
    }

    private outputShape(item: Item): [number, number] | undefined {
        if (item.role === "out_handle") return [1, ADDRESS_SIZE];
        if (item.role === "out_grid") return this.encoder.gridShape(item, this.values);
        const size = sizeOf(item.type);
        if (item.role === "out" || item.role === "count") return [1, size];
        if (item.role === "out_array") return [this.block(item.of).count, size];
        const room = item.type === "bytes" ? FIRST_DATA_BYTES : FIRST_LIST_BYTES;
        return item.role === "list" ? [Math.ceil(room / size), size] : undefined;
    }

    /** Collects the lists. Returns false if one did not fit, or a queue is not yet empty. */
    private collect(status: unknown): boolean {
        let isDone = true;
        for (const { name, of = "" } of this.plan.items.filter(({ role }) => role === "count")) {
            const count = memoryView().getUint32(this.block(name).address, true);
            const room = this.block(of);
            if (status === ERROR_BUFFER && count > room.count) {
                this.blocks.set(of, this.encoder.allocate(count, room.stride));
                isDone = false;
            } else if (status === 0) {
                this.lists.set(of, joined(this.lists.get(of), this.bytesOf(of, count)));
                isDone &&= !this.plan.drains || count < room.count;
            }
        }
        return isDone;
    }

    run(name: string): number | bigint {
        for (;;) {
            const given = this.plan.items.map(
                (item) =>
                    this.plain.get(item.name) ??
                    this.encoder.indirect(item, this.values[item.name], this.blocks),
            );
            const result = Reflect.get(library, name)(...given);
            if (this.collect(this.plan.result === "status" ? result : 0)) return result;
        }
    }

    output({ role, name, type }: Item): unknown {
        if (role === "out_handle") {
            const owner = this.plan.items[0].role === "handle" ? this.encoder.resources[0] : undefined;
            return adopt(type, memoryView().getUint32(this.block(name).address, true), owner);
        }
        if (role === "out" || role === "update") return decode(type, this.bytesOf(name), 0);
        const bytes = this.lists.get(name) ?? this.bytesOf(name).slice();
        if (role === "out_grid") return new Uint8ClampedArray(bytes.buffer);
        if (type === "bytes") return bytes;
        return type in LAYOUTS ? new Records(type, bytes) : numbersIn(type, bytes.buffer);
    }
}

function returned(name: string, kind: string, result: number | bigint): [string, unknown][] {
    if (kind === "status" && result !== 0) {
        throw new SiltError(Number(result), decodeText(memoryBytes(library.silt_error_message())));
    }
    if (kind === "status" || kind === "void") return [];
    if (kind === "text" && result === 0) throw new RangeError(`${name} has no answer for this argument`);
    return [
        ["result", kind === "text" ? decodeText(memoryBytes(Number(result))) : returnedNumber(kind, result)],
    ];
}

/** Returns nothing, the one output, or an object that has each of several. */
export function call(name: string, given: unknown[]): unknown {
    const plan = PLANS[name];
    const encoder = new Encoder();
    try {
        const pending = new Call(plan, encoder, given);
        const outputs = returned(name, plan.result, pending.run(name));
        for (const item of plan.items.filter(isOutput)) outputs.push([item.name, pending.output(item)]);
        return outputs.length > 1 ? Object.fromEntries(outputs) : outputs[0]?.[1];
    } finally {
        encoder.close();
    }
}
