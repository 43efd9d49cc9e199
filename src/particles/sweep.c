// Sweeping a point through the solid mask, one axis at a time.
#include "particles/sweep.h"

#include "terrain/read.h"

// In px along the shorter axis: how far a swept path may stray from the straight line.
static const float SEGMENT_LENGTH = 2;

static int32_t to_units(float px)
{
    return floor_i(px * PARTICLE_ONE + 0.5F);
}

// Reads the solid mask, and keeps the rows of the last tile, which a short move seldom leaves.
typedef struct solid_reader {
    const terrain *terrain;
    cell tile;
    const uint64_t *rows;
} solid_reader;

static inline bool is_solid(solid_reader *reader, cell at)
{
    if (!box_holds(reader->terrain->bounds, at))
        return !box_holds(reader->terrain->enclosure, at);
    const cell tile = tile_of(at);
    if ((tile.x ^ reader->tile.x) | (tile.y ^ reader->tile.y)) {
        reader->tile = tile;
        reader->rows = terrain_page(reader->terrain, tile.x, tile.y)->masks[MASK_SOLID];
    }
    return reader->rows[at.y & (TILE - 1)] >> (at.x & (TILE - 1)) & 1;
}

// Moves `coordinate` along one axis, through open pixels only, and returns the result. `across` is the other
// coordinate. Taking the axes in turn, a particle cannot pass between two pixels that touch at a corner.
static inline int32_t sweep_axis(solid_reader *reader, bool vertical, int32_t coordinate, int32_t across,
                                 int32_t units, wall_hit *contact)
{
    const int32_t step = (units > 0) - (units < 0),
                  last = (coordinate + units + step * WALL_GAP) >> PARTICLE_SHIFT;
    for (int32_t pixel = coordinate >> PARTICLE_SHIFT; pixel != last;) {
        pixel += step;
        const cell at =
            vertical ? (cell){across >> PARTICLE_SHIFT, pixel} : (cell){pixel, across >> PARTICLE_SHIFT};
        if (!is_solid(reader, at))
            continue;
        const int32_t stop = (pixel + (step < 0)) * PARTICLE_ONE - step * WALL_GAP;
        *contact = (struct wall_hit){true, at, vertical ? (vec){0, (float)-step} : (vec){(float)-step, 0}};
        return step > 0 ? max_i(stop, coordinate) : min_i(stop, coordinate);
    }
    return coordinate + units;
}

// A quick test for a move that stays within one tile, and has no solid sub-cell near it.
static bool is_plainly_clear(const terrain *terrain, const particle_motion *motion, int32_t dx, int32_t dy)
{
    const box path = {(motion->x + min_i(dx, 0) - WALL_GAP) >> PARTICLE_SHIFT,
                      (motion->y + min_i(dy, 0) - WALL_GAP) >> PARTICLE_SHIFT,
                      ((motion->x + max_i(dx, 0) + WALL_GAP) >> PARTICLE_SHIFT) + 1,
                      ((motion->y + max_i(dy, 0) + WALL_GAP) >> PARTICLE_SHIFT) + 1};
    const cell tile = tile_of((cell){path.x0, path.y0});
    if (!box_contains(box_intersect(tile_pixels(tile), terrain->bounds), path))
        return false;
    const uint64_t solid = terrain_page(terrain, tile.x, tile.y)->summary[MASK_SOLID];
    return !solid || !(solid & subcells_touching(box_in_tile(path, tile)));
}

wall_hit sl_sweep_particle(const terrain *terrain, particle_motion *motion, vec move)
{
    // The move is cut into short segments, so that moving along one axis at a time stays close to the true
    // line.
    const int32_t segments = 1 + (int32_t)(min_f(fabsf(move.x), fabsf(move.y)) / SEGMENT_LENGTH);
    const int32_t dx = to_units(move.x / (float)segments), dy = to_units(move.y / (float)segments);
    wall_hit contact = {0};
    int32_t x = motion->x, y = motion->y;
    if (is_plainly_clear(terrain, motion, dx * segments, dy * segments)) {
        x += dx * segments;
        y += dy * segments;
    } else {
        solid_reader reader = {.terrain = terrain, .tile = {-1, -1}};
        for (int32_t segment = 0; segment < segments; segment++) {
            x = sweep_axis(&reader, false, x, y, dx, &contact);
            y = sweep_axis(&reader, true, y, x, dy, &contact);
        }
    }
    motion->x = x;
    motion->y = y;
    return contact;
}
