// The footprint of a circle. footprint.h says what each function does.
#pragma once

#include "base/word_lanes.h"
#include "bodies/footprint/layers.h"

// In px, by layer. A small body is shrunk by no more than a fraction of its radius, so that it keeps a core.
static const float CIRCLE_MARGINS[LANES] = {HALO_MARGIN, 0.72F, 0, -0.25F, -0.55F, -0.75F, -1};
static const float CIRCLE_MIN_SCALES[LANES] = {1, 1, 1, 0.85F, 0.8F, 0.7F, 0.5F};

static inline float circle_layer_radius(float radius, footprint_layer layer)
{
    return layer <= LAYER_EXACT ? radius + CIRCLE_MARGINS[layer]
                                : max_f(radius + CIRCLE_MARGINS[layer], radius * CIRCLE_MIN_SCALES[layer]);
}

// In px: how far a circle's centre lies from that of its pixel. Rows are measured from that pixel, so they
// are the same all over the world.
static inline vec circle_offset(position center)
{
    return vec_sub(position_fraction(center), (vec){0.5F, 0.5F});
}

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

// The pixels of eight rows, or of eight layers of one, from `first` up to `end`. Both lie from 0 to 64.
typedef struct span_lanes {
    i32x8 first, end;
} span_lanes;

// Gives the spans that circle_bits does. `squared` has the squares of their half widths, and the pixel of the
// centre is `home` px from the start of the word.
LANE_FUNCTION span_lanes circle_spans(f32x8 squared, int32_t home, vec offset)
{
    const f32x8 middle = splat((float)home), half_width = sqrt8(abs8(squared));
    // The ends are clamped to the word as floats, which every SIMD level can do at once.
    const f32x8 first = middle + 1 - to_float(to_int(half_width - offset.x + 1)),
                end = only(less(splat(0), squared), middle + to_float(to_int(half_width + offset.x + 1)));
    return (span_lanes){to_int(clamp8(first, splat(0), splat(TILE))),
                        to_int(clamp8(end, splat(0), splat(TILE)))};
}

LANE_FUNCTION void store_span_bits(uint64_t *words, span_lanes spans, int count)
{
    for (int lane = 0; lane < count; lane++)
        words[lane] = sl_low_bits[(uint32_t)spans.end[lane]] & ~sl_low_bits[(uint32_t)spans.first[lane]];
}

LANE_FUNCTION footprint_row circle_row(const footprint *circle, footprint_layer last, int32_t x, int32_t y)
{
    const cell home = position_pixel(circle->pose.at);
    const vec offset = circle_offset(circle->pose.at);
    const f32x8 radius = splat(circle->body->radius),
                radii = max8(radius + load8(CIRCLE_MARGINS), radius * load8(CIRCLE_MIN_SCALES));
    footprint_row row = {0};
    store_span_bits(
        row.layers,
        circle_spans(radii * radii - splat(square((float)(y - home.y) - offset.y)), home.x - x, offset),
        (int)last + 1);
    return row;
}

// Gives what circle_bits does for `count` rows from `first` down. It writes a whole number of groups of
// eight.
void sl_circle_rows(const footprint *circle, footprint_layer layer, cell first, int32_t count,
                    uint64_t *rows);

static inline bool circle_holds(const footprint *circle, footprint_layer layer, cell pixel)
{
    const vec offset = position_sub(pixel_center(pixel), circle->pose.at);
    return vec_dot(offset, offset) <= square(circle_layer_radius(circle->body->radius, layer));
}

uint32_t sl_circle_ring(float radius, outline_edge edges[MAX_OUTLINE_EDGES]);
