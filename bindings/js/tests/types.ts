// This is only compiled. Each expected error shows that the declarations refuse a mistake.
import { type BodyState, Records, SAND, World } from "silt-physics";

const world: World = await World.load(new Uint8Array());
const ball: bigint = world.bodyCreate({ position: { x: 1, y: 2 }, sensor: true });
const states: BodyState[] = [...world.bodiesGetAll()];
const ids: BigUint64Array = world.bodiesCreate(Records.repeat("BodyDef", 2, { radius: states[0].radius }));
const { found }: { found: boolean } = world.queryFreePlace({ x: 0, y: 0 }, 1, ids.length, 1);
world.terrainPaintRect(world.rect, { material: SAND, onlyAir: found });

// @ts-expect-error: there is no such field
world.bodyCreate({ raduis: 3 });
// @ts-expect-error: a brush needs its material
world.terrainPaintRect(world.rect, {});
// @ts-expect-error: a point is an object
world.bodySetPosition(ball, [1, 2]);
// @ts-expect-error: there is no such column
world.bodiesGetAll().column("colour");
