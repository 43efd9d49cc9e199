#include "bodies/footprint/circle.h"

enum {
    MIN_EDGES = 12,
    MAX_EDGES = 64
};

void sl_circle_rows(const footprint *circle, footprint_layer layer, cell first, int32_t count, uint64_t *rows)
{
    const cell home = position_pixel(circle->pose.at);
    const vec offset = circle_offset(circle->pose.at);
    const f32x8 squared_radius = splat(square(circle_layer_radius(circle->body->radius, layer)));
    for (int32_t done = 0; done < count; done += LANES) {
        const f32x8 down =
            to_float(splat_i(first.y + done - home.y) + (i32x8){0, 1, 2, 3, 4, 5, 6, 7}) - splat(offset.y);
        store_span_bits(&rows[done], circle_spans(squared_radius - down * down, home.x - first.x, offset),
                        LANES);
    }
}

static outline_edge mirrored(outline_edge edge, vec signs)
{
    return (outline_edge){{edge.from.x * signs.x, edge.from.y * signs.y},
                          {edge.to.x * signs.x, edge.to.y * signs.y},
                          {edge.normal.x * signs.x, edge.normal.y * signs.y},
                          {edge.outside.x * signs.x, edge.outside.y * signs.y}};
}

static outline_edge reversed(outline_edge edge)
{
    return (outline_edge){edge.to, edge.from, edge.normal, edge.outside};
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
    vec from = {radius * sqrtf(angle / turn.y), 0};
    const vec last = {0, from.x};
    const float outward = OUTSIDE_DISTANCE / (from.x * sqrtf(square(1 - turn.x) + square(turn.y)));
    for (uint32_t i = 0; i < quarter; i++) {
        const vec to = i + 1 == quarter ? last : vec_rotate(from, turn), normal = vec_perp(vec_sub(from, to));
        const outline_edge edge = {from, to, normal,
                                   vec_add_scaled(vec_scale(vec_add(from, to), 0.5F), normal, outward)};
        edges[i] = edge;
        edges[2 * quarter - 1 - i] = reversed(mirrored(edge, (vec){-1, 1}));
        edges[2 * quarter + i] = mirrored(edge, (vec){-1, -1});
        edges[count - 1 - i] = reversed(mirrored(edge, (vec){1, -1}));
        from = to;
    }
    return count;
}
