// The generated tables that say how each function is called and each struct is laid out.
// bindings/generator/roles.py explains the roles.
import { TABLES } from "./lowlevel.js";

export interface Item {
    role: string;
    name: string;
    type: string;
    of?: string;
    /** Of a fixed array, or of each pixel of a grid. */
    length?: number;
    offset?: number;
    optional?: boolean;
}

export interface Layout {
    size: number;
    items: Item[];
    is_tuple: boolean;
    init: string;
    init_items: Item[];
}

export interface Plan {
    items: Item[];
    result: string;
    drains: boolean;
}

export const {
    destructors: DESTRUCTORS,
    records: LAYOUTS,
    plans: PLANS,
} = TABLES as {
    destructors: Record<string, string>;
    records: Record<string, Layout>;
    plans: Record<string, Plan>;
};

export function sizeOf(type: string): number {
    return type === "bytes" ? 1 : (LAYOUTS[type]?.size ?? Number(type[1]));
}
