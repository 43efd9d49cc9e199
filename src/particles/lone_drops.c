// Free fall, one particle at a time.
#include "particles/lone_drops.h"

#include "particles/sweep.h"
#include "terrain/read.h"

static bool has_terrain(const terrain *terrain, box pixels)
{
    if (!box_contains(terrain->bounds, pixels))
        return true;
    const cell tile = tile_of((cell){pixels.x0, pixels.y0});
    const bool in_air =
        box_contains(tile_pixels(tile), pixels) && terrain_page(terrain, tile.x, tile.y) == terrain->air;
    return !in_air && sl_terrain_may_have(terrain, 1 << MASK_SOLID | 1 << MASK_LOOSE, pixels);
}

bool sl_fly_lone_drops(const move_worker *worker, span drops)
{
    const fluid *fluid = worker->fluid;
    particle_motion *motions = &fluid->particles->motions.at[drops.first], after[MAX_LONE_DROPS];
    const uint32_t count = drops.end - drops.first;
    const float seconds = fluid->rules.seconds;
    box reach = cell_box(particle_pixel(motions));
    for (uint32_t i = 0; i < count; i++) {
        const vec velocity =
            vec_clamp(vec_add_scaled(motions[i].velocity, fluid->rules.gravity, seconds), MAX_PARTICLE_SPEED);
        const vec move = vec_scale(velocity, seconds);
        if (vec_dot(move, move) < square(worker->rest_move))
            return false;
        after[i] =
            (particle_motion){motions[i].x + to_units(move.x), motions[i].y + to_units(move.y), velocity};
        reach = box_union(
            reach, box_union(cell_box(particle_pixel(&motions[i])), cell_box(particle_pixel(&after[i]))));
    }
    if (has_terrain(fluid->particles->terrain, box_grow(reach, fluid->width + 1)) ||
        list_nearby_bodies(worker, reach))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        motions[i] = after[i];
        fluid->particles->payloads.at[drops.first + i].rest_steps = 0;
    }
    return true;
}
