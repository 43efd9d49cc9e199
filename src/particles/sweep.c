// Sweeping a point through the solid mask, one axis at a time.
#include "particles/sweep.h"

#include "terrain/read.h"

enum {
    WALL_GAP = PARTICLE_ONE / 4 // a particle stops this far from a wall, so rounding cannot put it inside
};

// In px along the shorter axis: how far a swept path may stray from the straight line.
static const float SEGMENT_LENGTH = 2;

static int32_t to_units(float px)
{
    return floor_i(px * PARTICLE_ONE + 0.5F);
}

// Moves along one axis, through open pixels only. Taking the axes in turn, a particle cannot pass between two
// pixels that touch at a corner.
static void sweep_axis(const terrain *terrain, particle_motion *motion, int axis, int32_t units,
                       wall_hit *contact)
{
    int32_t *coordinate = axis ? &motion->y : &motion->x;
    const int32_t start = *coordinate, goal = start + units, step = units < 0 ? -1 : 1;
    cell at = particle_pixel(motion);
    int32_t *pixel = axis ? &at.y : &at.x;
    while (*pixel != (goal + step * WALL_GAP) >> PARTICLE_SHIFT && units != 0) {
        *pixel += step;
        if (!terrain_has(terrain, MASK_SOLID, at))
            continue;
        const int32_t stop = (*pixel + (step < 0)) * PARTICLE_ONE - step * WALL_GAP;
        *coordinate = step > 0 ? max_i(stop, start) : min_i(stop, start);
        *contact = (struct wall_hit){true, at, axis ? (vec){0, (float)-step} : (vec){(float)-step, 0}};
        return;
    }
    *coordinate = goal;
}

wall_hit sl_sweep_particle(const terrain *terrain, particle_motion *motion, vec move)
{
    // The move is cut into short segments, so that moving along one axis at a time stays close to the true
    // line.
    const int32_t segments = 1 + (int32_t)(min_f(fabsf(move.x), fabsf(move.y)) / SEGMENT_LENGTH);
    const int32_t dx = to_units(move.x / (float)segments), dy = to_units(move.y / (float)segments);
    wall_hit contact = {0};
    for (int32_t segment = 0; segment < segments; segment++) {
        sweep_axis(terrain, motion, 0, dx, &contact);
        sweep_axis(terrain, motion, 1, dy, &contact);
    }
    return contact;
}
