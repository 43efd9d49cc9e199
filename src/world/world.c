#include "world/world.h"

#include "coupling/liquid_events.h"
#include "terrain/write.h"

void sl_world_set_gravity(silt_world *world, silt_vec gravity)
{
    if (gravity.x == world->config.gravity.x && gravity.y == world->config.gravity.y)
        return;
    world->config.gravity = gravity;
    sl_terrain_wake(&world->terrain, world->terrain.bounds);
    sl_bodies_wake_near(&world->bodies, world->terrain.bounds);
    sl_bodies_sort_if_stale(&world->bodies);
}

static bool starts_to_blow(float before, float after)
{
    return (after > 0 && before <= 0) || (after < 0 && before >= 0);
}

void sl_world_set_wind(silt_world *world, silt_vec wind)
{
    if (starts_to_blow(world->config.wind.x, wind.x) || starts_to_blow(world->config.wind.y, wind.y))
        sl_terrain_wake(&world->terrain, world->terrain.bounds);
    world->config.wind = wind;
}

void sl_world_meet_budget(silt_world *world)
{
    // Phases of a step hold pointers into pages.
    if (!world->jobs.profile.in_step)
        sl_page_store_trim(&world->terrain.pages);
}

void sl_world_after_edit(silt_world *world)
{
    for (tile *tile; (tile = terrain_list_pop(&world->terrain, LIST_DISTURBED));) {
        const box pixels = tile_pixels(tile->at);
        for (int32_t top = 0; top < TILE; top += SUBCELL) {
            const uint64_t row = tile->disturbed >> top & 0xff;
            if (row)
                sl_bodies_wake_near(&world->bodies,
                                    (box){pixels.x0 + lowest_bit(row) * SUBCELL, pixels.y0 + top,
                                          pixels.x0 + (highest_bit(row) + 1) * SUBCELL,
                                          pixels.y0 + top + SUBCELL});
        }
        if (tile->disturbed)
            sl_alert_reporters(&world->bodies, pixels);
        tile->disturbed = 0;
    }
    sl_bodies_sort_if_stale(&world->bodies); // many may have woken
    sl_world_meet_budget(world);
}
