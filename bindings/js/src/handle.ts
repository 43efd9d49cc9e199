// Owns a world, an image or a capture, so that no call can reach one that has been freed.
import { library } from "./library.js";
import { DESTRUCTORS } from "./tables.js";

/** What a handle points to. It is freed when the handle and every call in progress have let go of it. */
export class Resource {
    readonly type: string;
    readonly address: number;
    /** It must outlive this, as a world must outlive its captures. */
    private readonly owner?: Resource;
    users = 1;

    constructor(type: string, address: number, owner?: Resource) {
        this.type = type;
        this.address = address;
        this.owner = owner;
        if (owner) owner.users++;
    }

    release(): void {
        if (--this.users > 0) return;
        Reflect.get(library, DESTRUCTORS[this.type])(this.address);
        this.owner?.release();
    }
}

const resources = new WeakMap<object, Resource>();
const forgotten = new FinalizationRegistry<Resource>((resource) => resource.release());

export class Handle {
    protected constructor() {}

    /** Frees its memory at once, which the garbage collector may do only much later. It may be closed twice. */
    close(): void {
        const resource = resources.get(this);
        resources.delete(this);
        forgotten.unregister(this);
        resource?.release();
    }
}

// Where the language has `using`, it closes a handle.
if ("dispose" in Symbol)
    Reflect.set(Handle.prototype, Reflect.get(Symbol, "dispose"), Handle.prototype.close);

/** The class of each type of handle. */
export const CLASSES = new Map<string, { prototype: object }>();

export function adopt(type: string, address: number, owner?: Resource): Handle {
    const handle = Object.create(CLASSES.get(type)?.prototype ?? null);
    const resource = new Resource(type, address, owner);
    resources.set(handle, resource);
    forgotten.register(handle, resource, handle);
    return handle;
}

/** The caller releases the result. */
export function borrow(name: string, type: string, handle: unknown): Resource {
    const resource = resources.get(handle as object);
    const noun = type.replace("silt_", "");
    if (resource?.type !== type) {
        const isClosed = handle instanceof Handle && !resource;
        throw new TypeError(isClosed ? `this ${noun} is closed` : `${name} must be a Silt ${noun}`);
    }
    resource.users++;
    return resource;
}
