// Casting rays and circles through the terrain, over any distance.
#pragma once

#include "terrain/read.h"

// The path of a ray, or of a circle if `radius` is over 0.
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
    bool inside; // the cast began inside the pixel
} terrain_hit;

// Finds the first pixel of any of the masks in the bit set `masks`, up to the fraction `limit` of the
// segment.
bool sl_terrain_cast(const terrain *terrain, uint32_t masks, const segment *segment, double limit,
                     terrain_hit *hit);

// The smooth normal of such a hit, for a cast that went in `direction`.
vec sl_terrain_hit_normal(const terrain *terrain, uint32_t masks, const terrain_hit *hit, vec direction);

// Returns the side in px of an aligned square around a pixel that is known to be empty. That is a power of
// two, or 0 if the pixel itself stops the ray.
typedef int32_t empty_square_function(const void *context, cell at);

// Casts a ray along `segment` through any grid of pixels that `empty_square` describes. It ignores the
// radius.
bool sl_cast_through(box bounds, empty_square_function *empty_square, const void *context,
                     const segment *segment, double limit, terrain_hit *hit);
