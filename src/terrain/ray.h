// Casting rays and circles through the terrain, over any distance.
#pragma once

#include "terrain/read.h"

// The way of a ray, or of a circle.
typedef struct segment {
    silt_point from, move;
    float radius;
} segment;

static inline silt_point segment_point(const segment *segment, double fraction)
{
    return (silt_point){segment->from.x + segment->move.x * fraction,
                        segment->from.y + segment->move.y * fraction};
}

typedef struct terrain_hit {
    double fraction;
    vec normal; // of the pixel alone; zero if it is inside
    cell pixel;
    bool inside; // from the start
} terrain_hit;

// Finds the first pixel of any of the masks in the bit set `masks`, up to the share `limit` of the way.
bool sl_terrain_cast(const terrain *terrain, uint32_t masks, const segment *segment, double limit,
                     terrain_hit *hit);

// The smooth normal of such a hit, for a cast that went in `direction`.
vec sl_terrain_hit_normal(const terrain *terrain, uint32_t masks, const terrain_hit *hit, vec direction);

// Gives the side of an aligned square around a pixel that is known to be empty: a power of two, or 0.
typedef int32_t empty_square_function(const void *context, cell at);

// Casts the centre of `segment` through anything else that can be asked about by the pixel.
bool sl_cast_through(box bounds, empty_square_function *empty_square, const void *context,
                     const segment *segment, double limit, terrain_hit *hit);
