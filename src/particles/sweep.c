// Sweeping a point through the solid mask, one axis at a time.
#include "particles/sweep.h"

#include "base/lanes.h"
#include "terrain/read.h"

// In px along the shorter axis: how far a swept path may stray from the straight line.
static const float SEGMENT_LENGTH = 2;

// `rows` is the solid mask of the tile that the whole move lies in, or null if there is no such tile.
LANE_FUNCTION bool is_solid(const terrain *terrain, const uint64_t *rows, cell at)
{
    return rows ? rows[at.y & (TILE - 1)] >> (at.x & (TILE - 1)) & 1 : terrain_has(terrain, MASK_SOLID, at);
}

// Moves `coordinate` along one axis, through open pixels only, and returns the result. `across` is the other
// coordinate. Taking the axes in turn, a particle cannot pass between two pixels that touch at a corner.
LANE_FUNCTION int32_t sweep_axis(const terrain *terrain, const uint64_t *rows, bool vertical,
                                 int32_t coordinate, int32_t across, int32_t units, wall_hit *contact)
{
    const int32_t step = (units > 0) - (units < 0),
                  last = (coordinate + units + step * WALL_GAP) >> PARTICLE_SHIFT;
    for (int32_t pixel = coordinate >> PARTICLE_SHIFT; pixel != last;) {
        pixel += step;
        const cell at =
            vertical ? (cell){across >> PARTICLE_SHIFT, pixel} : (cell){pixel, across >> PARTICLE_SHIFT};
        if (!is_solid(terrain, rows, at))
            continue;
        const int32_t stop = (pixel + (step < 0)) * PARTICLE_ONE - step * WALL_GAP;
        *contact = (struct wall_hit){true, at, vertical ? (vec){0, (float)-step} : (vec){(float)-step, 0}};
        return step > 0 ? max_i(stop, coordinate) : min_i(stop, coordinate);
    }
    return coordinate + units;
}

LANE_FUNCTION wall_hit sweep_segments(const terrain *terrain, const uint64_t *rows, particle_motion *motion,
                                      cell segment, int32_t count)
{
    wall_hit contact = {0};
    int32_t x = motion->x, y = motion->y;
    for (int32_t i = 0; i < count; i++) {
        x = sweep_axis(terrain, rows, false, x, y, segment.x, &contact);
        y = sweep_axis(terrain, rows, true, y, x, segment.y, &contact);
    }
    motion->x = x;
    motion->y = y;
    return contact;
}

wall_hit sl_sweep_particle(const terrain *terrain, particle_motion *motion, vec move)
{
    // The move is cut into short segments, so that moving along one axis at a time stays close to the true
    // line.
    const int32_t count = 1 + (int32_t)(min_f(fabsf(move.x), fabsf(move.y)) / SEGMENT_LENGTH);
    const cell segment = {to_units(move.x / (float)count), to_units(move.y / (float)count)};
    const cell first = particle_pixel(motion), tile = tile_of(first);
    const cell last = {
        (motion->x + segment.x * count + (segment.x < 0 ? -WALL_GAP : WALL_GAP)) >> PARTICLE_SHIFT,
        (motion->y + segment.y * count + (segment.y < 0 ? -WALL_GAP : WALL_GAP)) >> PARTICLE_SHIFT};
    const bool leaves_tile = ((first.x ^ last.x) | (first.y ^ last.y)) >> TILE_SHIFT;
    if (leaves_tile || !box_holds(terrain->bounds, first) || !box_holds(terrain->bounds, last))
        return sweep_segments(terrain, NULL, motion, segment, count);
    const page *page = terrain_page(terrain, tile.x, tile.y);
    if (page->summary[MASK_SOLID])
        return sweep_segments(terrain, page->masks[MASK_SOLID], motion, segment, count);
    motion->x += segment.x * count;
    motion->y += segment.y * count;
    return (wall_hit){0};
}
