// Circles and rays against pixels.
#pragma once

#include "terrain/terrain.h"

enum {
    MAX_PUSHES = 4
};

// One way in which the terrain pushes on a circle.
typedef struct push_vector {
    vec normal;       // of the surface around the contact, pointing at the circle
    float separation; // px; negative is the depth of the overlap
    cell pixel;       // the solid pixel that is touched
} push_vector;

// Finds the surfaces within `margin` px of a circle whose centre is not in a solid pixel, nearest first.
uint32_t sl_terrain_push_vectors(const terrain *terrain, position center, float radius, float margin,
                                 push_vector pushes[MAX_PUSHES]);

// The normal of the surface around a solid pixel, as seen from the direction `toward`, which is a unit
// vector.
vec sl_terrain_normal(const terrain *terrain, mask_kind mask, cell pixel, vec toward);

// The nearest pixel that is not solid, within `reach` px of `from`.
bool sl_terrain_nearest_open(const terrain *terrain, cell from, int32_t reach, cell *open);

// Finds a pixel of a mask that is less than `radius` px from `center`.
bool sl_terrain_overlaps(const terrain *terrain, mask_kind mask, position center, float radius, cell *pixel);

// How far a circle can move straight down and up, in px. Either is negative if it must move the other way.
typedef struct vertical_clearance {
    float floor, ceiling; // both count downward, so the circle fits unless `floor` is the lesser
    cell support;         // the pixel of the floor
} vertical_clearance;

// Pixels below the centre are floor, and those above it ceiling. Where there is none, it gives a place just
// beyond `reach`.
vertical_clearance sl_terrain_vertical_clearance(const terrain *terrain, position center, float radius,
                                                 float reach);

typedef struct sweep_hit {
    float fraction; // of the way, from 0 to 1
    vec normal;     // from the nearest point of the pixel to the centre
    cell pixel;
} sweep_hit;

// Finds the first pixel of a mask that a moving circle runs into. Pixels that it overlaps at the start count
// only if it moves toward them.
bool sl_terrain_sweep(const terrain *terrain, mask_kind mask, position start, vec move, float radius,
                      sweep_hit *hit);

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

// Remembers a box with no solid or loose pixel in it. Circles come sorted down columns, so most are cleared
// by the box that the one before them found.
typedef struct empty_box_cache {
    box known;
} empty_box_cache;

bool sl_terrain_find_empty_box(empty_box_cache *empty_box, const terrain *terrain, box pixels);

// True if the box is inside the world and the summaries show no solid or loose pixel in it.
static inline bool terrain_box_is_empty(empty_box_cache *empty_box, const terrain *terrain, box pixels)
{
    return box_contains(empty_box->known, pixels) || sl_terrain_find_empty_box(empty_box, terrain, pixels);
}
