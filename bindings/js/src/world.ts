// The world: the generated methods, and the conveniences that C has no function for.
import { type Rect, type WorldConfigInit, WorldMethods, viewFit } from "./api.js";
import { CLASSES } from "./handle.js";
import { checkNumber } from "./numbers.js";

/** One simulation, which runs on the calling thread. Call `close` when you are done with it. */
export class World extends WorldMethods {
    /** Creates an empty world. */
    static override create(
        config: WorldConfigInit = {},
        host?: Parameters<typeof WorldMethods.create>[1],
    ): World {
        return WorldMethods.create(config, host);
    }

    /** Loads a snapshot from its bytes, a file that the user chose, or the result of `fetch`. */
    static async load(snapshot: ArrayBuffer | ArrayBufferView | Blob | Response): Promise<World> {
        const isStream = typeof (snapshot as Blob | undefined)?.arrayBuffer === "function";
        return World.snapshotLoad(
            isStream ? await (snapshot as Blob).arrayBuffer() : (snapshot as ArrayBuffer),
        );
    }

    /** Takes `count` steps. */
    override step(count = 1): void {
        for (let left = Number(checkNumber("count", "u4", count)); left > 0; left--) super.step();
    }

    /** The whole world. */
    get rect(): Rect {
        const { width, height } = this.getConfig();
        return { x: 0, y: 0, width, height };
    }

    /** Draws a rectangle of the world, as RGBA that is ready for `new ImageData(rgba, width, height)`. */
    picture(width: number, height: number, rect: Rect = this.rect): Uint8ClampedArray {
        return this.draw(viewFit({ width, height }, rect));
    }
}

CLASSES.set("silt_world", World);
