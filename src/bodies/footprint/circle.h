// The footprint of a circle. footprint.h says what each function does.
#pragma once

#include "bodies/footprint/layers.h"

// In px. A small body is shrunk by no more than a fraction of its radius, so that it keeps a core.
static inline float circle_layer_radius(float radius, footprint_layer layer)
{
    static const float MARGINS[LAYER_COUNT] = {HALO_MARGIN, 0.72F, 0, -0.25F, -0.55F, -0.75F, -1};
    static const float MIN_SCALES[LAYER_COUNT] = {1, 1, 1, 0.85F, 0.8F, 0.7F, 0.5F};
    return layer <= LAYER_EXACT ? radius + MARGINS[layer]
                                : max_f(radius + MARGINS[layer], radius * MIN_SCALES[layer]);
}

// In px: how far a circle's centre lies from that of its pixel. Rows are measured from that pixel, so they
// are the same all over the world.
static inline vec circle_offset(position center)
{
    return vec_sub(position_fraction(center), (vec){0.5F, 0.5F});
}

// The words that have their lowest 0 to 64 bits set. Looking them up needs no branch for the last.
extern const uint64_t sl_low_bits[TILE + 1];

static inline uint64_t circle_bits(const footprint *circle, footprint_layer layer, int32_t x, int32_t y)
{
    const cell home = position_pixel(circle->pose.at);
    const vec offset = circle_offset(circle->pose.at);
    const float squared =
        square(circle_layer_radius(circle->body->radius, layer)) - square((float)(y - home.y) - offset.y);
    const float half_width = sqrtf(fabsf(squared));
    // Adding one makes each number positive, so that the conversion rounds it down.
    const int32_t first = home.x - x + 1 - (int32_t)(half_width - offset.x + 1),
                  end = home.x - x + (int32_t)(half_width + offset.x + 1);
    return sl_low_bits[clamp_i(end, 0, TILE)] & ~sl_low_bits[clamp_i(first, 0, TILE)] &
           -(uint64_t)(squared > 0);
}

static inline bool circle_holds(const footprint *circle, footprint_layer layer, cell pixel)
{
    const vec offset = position_sub(pixel_center(pixel), circle->pose.at);
    return vec_dot(offset, offset) <= square(circle_layer_radius(circle->body->radius, layer));
}

uint32_t sl_circle_ring(float radius, outline_edge edges[MAX_OUTLINE_EDGES]);
