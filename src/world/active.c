// A game may set its regions before every step, so only a change in the tiles that they cover costs anything.
#include "world/active.h"

#include "bodies/freezing.h"
#include "particles/freezing.h"
#include "sand/freezing.h"

static box tiles_of_region(const silt_world *world, uint32_t index)
{
    const box pixels = box_intersect(box_from_rect(world->active_regions.at[index]), world->terrain.bounds);
    return box_is_empty(pixels) ? (box){0} : tiles_of(pixels);
}

static bool regions_have_changed(const silt_world *world)
{
    const region_array *applied = &world->terrain.active_regions;
    if (applied->count != world->active_regions.count)
        return true;
    for (uint32_t i = 0; i < applied->count; i++) {
        const box tiles = tiles_of_region(world, i);
        if (!box_contains(tiles, applied->at[i]) || !box_contains(applied->at[i], tiles))
            return true;
    }
    return false;
}

// Without memory the old regions stay in force.
static bool change_regions(silt_world *world)
{
    region_array other = {0};
    if (!ARRAY_RESIZE(&world->heap, other, world->active_regions.count))
        return false;
    for (uint32_t i = 0; i < other.count; i++)
        other.at[i] = tiles_of_region(world, i);
    SWAP(other, world->terrain.active_regions);
    const bool thawed = sl_thaw_particles(&world->particles);
    if (thawed) {
        sl_thaw_tiles(&world->sand, &other);
        sl_thaw_bodies(&world->bodies);
        world->coupling.quiet_steps = 0;
    } else {
        SWAP(other, world->terrain.active_regions);
    }
    ARRAY_FREE(&world->heap, other);
    return thawed;
}

bool sl_apply_active_regions(silt_world *world)
{
    bool whole = !regions_have_changed(world) || change_regions(world);
    whole &= sl_freeze_tiles(&world->sand);
    whole &= sl_freeze_particles(&world->particles);
    return whole;
}
