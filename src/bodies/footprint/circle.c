#include "bodies/footprint/circle.h"

#include "base/lanes.h"

// In px, by layer. The rest are padding for a whole vector.
static const float MARGINS[LANES] = {HALO_MARGIN, 0.72F, 0, -0.25F, -0.55F, -0.75F, -1};
// A small body is shrunk by no more than these fractions of its radius, so that it keeps a core.
static const float MIN_SCALES[LANES] = {1, 1, 1, 0.85F, 0.8F, 0.7F, 0.5F};

enum {
    MIN_EDGES = 12,
    MAX_EDGES = 64
};

// The words that have their lowest 0 to 64 bits set. Looking them up needs no branch for the last.
#define LOW(n) ((UINT64_C(1) << (n)) - 1)
#define EIGHT_LOW(n)                                                                                         \
    LOW(n), LOW((n) + 1), LOW((n) + 2), LOW((n) + 3), LOW((n) + 4), LOW((n) + 5), LOW((n) + 6), LOW((n) + 7)
static const uint64_t LOW_BITS[TILE + 1] = {EIGHT_LOW(0),  EIGHT_LOW(8),  EIGHT_LOW(16),
                                            EIGHT_LOW(24), EIGHT_LOW(32), EIGHT_LOW(40),
                                            EIGHT_LOW(48), EIGHT_LOW(56), UINT64_MAX};

LANE_FUNCTION f32x8 layer_radii(const body *body)
{
    return max8(splat(body->radius) + load8(MARGINS), splat(body->radius) * load8(MIN_SCALES));
}

footprint_row sl_circle_row(const footprint *circle, int32_t x, int32_t y)
{
    // Every number here is relative to the centre's pixel, so the result is the same all over the world.
    const cell home = position_pixel(circle->pose.at);
    const vec offset = vec_sub(position_fraction(circle->pose.at), (vec){0.5F, 0.5F});
    const f32x8 radii = layer_radii(circle->body);
    const f32x8 squared = radii * radii - splat(square((float)(y - home.y) - offset.y));
    const f32x8 half_width = sqrt8(max8(squared, splat(0)));
    // Adding one makes each number positive, so that the conversion rounds it down.
    const i32x8 to_left = to_int(half_width - splat(offset.x) + 1),
                to_right = to_int(half_width + splat(offset.x) + 1);
    // The ends are clamped to the word as floats, which every SIMD level can do at once.
    const f32x8 middle = splat((float)(home.x - x));
    int32_t firsts[LANES], ends[LANES];
    store8_i(firsts, to_int(clamp8(middle + 1 - to_float(to_left), splat(0), splat(TILE))));
    store8_i(ends,
             to_int(clamp8(middle + to_float(to_right), splat(0), splat(TILE))) & less(splat(0), squared));
    footprint_row row;
#pragma GCC unroll 8
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        row.layers[layer] = LOW_BITS[ends[layer]] & ~LOW_BITS[firsts[layer]];
    return row;
}

bool sl_circle_holds(const footprint *circle, footprint_layer layer, cell pixel)
{
    const float radius = circle->body->radius;
    const vec offset = position_sub(pixel_center(pixel), circle->pose.at);
    return vec_dot(offset, offset) <= square(max_f(radius + MARGINS[layer], radius * MIN_SCALES[layer]));
}

// The outline of a circle is a regular polygon that does not turn with it. Its quarters mirror each other
// exactly, so level water gives it no sideways push.
uint32_t sl_circle_ring(float radius, outline_edge edges[MAX_OUTLINE_EDGES])
{
    const uint32_t quarter =
        (uint32_t)clamp_f(radius * PI / 2 / OUTLINE_EDGE_LENGTH, MIN_EDGES / 4.0F, MAX_EDGES / 4.0F);
    const uint32_t count = 4 * quarter;
    const float angle = PI / 2 / (float)quarter;
    const vec turn = vec_from_angle(angle);
    radius *= sqrtf(angle / turn.y);
    vec corner = {radius, 0};
    for (uint32_t i = 0; i <= quarter; i++) {
        corner = i == quarter ? (vec){0, radius} : corner;
        edges[i].from = corner;
        edges[2 * quarter - i].from = (vec){-corner.x, corner.y};
        edges[2 * quarter + i].from = (vec){-corner.x, -corner.y};
        edges[i > 0 ? count - i : 0].from = (vec){corner.x, -corner.y};
        corner = vec_add_scaled(vec_scale(corner, turn.x), vec_perp(corner), turn.y);
    }
    for (uint32_t i = 0; i < count; i++) {
        edges[i].to = edges[i + 1 < count ? i + 1 : 0].from;
        edges[i].normal = vec_perp(vec_sub(edges[i].from, edges[i].to));
        edges[i].outside = vec_add_scaled(vec_scale(vec_add(edges[i].from, edges[i].to), 0.5F),
                                          edges[i].normal, OUTSIDE_DISTANCE / vec_length(edges[i].normal));
    }
    return count;
}
