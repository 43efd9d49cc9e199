// The exception that carries Silt's own messages.

/** A call that Silt refused. Arguments of the wrong type or shape throw a TypeError or a RangeError instead. */
export class SiltError extends Error {
    override name = "SiltError";
    /** One of the ERROR_ constants. */
    readonly status: number;

    constructor(status: number, message: string) {
        super(message);
        this.status = status;
    }
}
