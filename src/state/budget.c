// Keeping a world within its memory budget, and saying what it holds.
#include "base/abi.h"
#include "bodies/store/records.h"
#include "terrain/history.h"
#include "world/world.h"

void sl_world_after_step(silt_world *world)
{
    // This waits for a step, so that releasing the only checkpoint just before taking the next costs nothing.
    if (world->checkpoints.count == 0) {
        sl_terrain_stop_versioning(&world->terrain);
        sl_bodies_stop_versioning(&world->bodies);
    }
    world->terrain.pages.step++;
    sl_world_meet_budget(world);
}

silt_status silt_world_set_memory_budget(silt_world *world, uint64_t bytes)
{
    REQUIRE(world);
    world->terrain.pages.budget = bytes;
    sl_world_meet_budget(world);
    return SILT_OK;
}

silt_status silt_world_get_memory(const silt_world *world, silt_memory *memory, size_t size)
{
    REQUIRE(world);
    REQUIRE(memory);
    const page_store *store = &world->terrain.pages;
    const uint64_t bytes = world->heap.bytes;
    const silt_memory figures = {
        .bytes = bytes,
        .budget = store->budget,
        .excess = bytes > store->budget ? bytes - store->budget : 0,
        .plain_tiles = store->plain_count,
        .packed_tiles = store->packed_count,
        .packed_bytes = store->packed_bytes,
        .checkpoints = world->checkpoints.count,
    };
    sl_record_out(memory, size, 0, &figures, sizeof figures);
    return SILT_OK;
}
