// Casting against the bodies: a kernel.
//
// The cast takes the columns in the order that it crosses them, and stops at the first that lies beyond its
// best hit. In each it tries eight bodies at once against a corridor around its line, and only those inside
// get the exact test. That test decides alone, so no result depends on where the columns' borders are.
#include "bodies/cast.h"

#include "base/lanes.h"

// The corridor is wider by this many px, and by a share of its length, to cover rounding.
static const float ROUNDING = 0.05F, ROUNDING_PER_PX = 1e-6F;

typedef struct corridor {
    const bodies *bodies;
    body_cast *cast;
    cell start; // in grid units
    vec move, direction;
    float length, width; // px; the width is to each side, and without the other body's radius
} corridor;

static bool is_met(const bodies *bodies, const body_cast *cast, const body *other)
{
    if (other->flags & (BODY_GONE | BODY_SENSOR) || other->slot == cast->ignored)
        return false;
    return !cast->shot || (cast->shot->category & bodies->surfaces.at[other->slot].mask &&
                           bodies->traits.at[cast->shot->slot].shooter != bodies_id(bodies, other->slot));
}

LANE_FUNCTION void try_body(const bodies *bodies, body_cast *cast, const body *other)
{
    const segment *way = &cast->way;
    const bool in_mid_move = cast->shot && vec_dot(other->moved, other->moved) <= square(cast->slack);
    const silt_point moved = {in_mid_move ? (double)other->moved.x : 0,
                              in_mid_move ? (double)other->moved.y : 0};
    const silt_point center = position_to_point(other->at);
    const silt_point to = {center.x - moved.x - way->from.x, center.y - moved.y - way->from.y};
    const silt_point move = {way->move.x - moved.x, way->move.y - moved.y};
    const double radii = (double)way->radius + (double)other->radius;
    const double gap = to.x * to.x + to.y * to.y - radii * radii;
    double share = 0;
    if (gap >= 0) {
        const double closing = to.x * move.x + to.y * move.y, aside = to.x * move.y - to.y * move.x;
        const double discriminant = radii * radii * (move.x * move.x + move.y * move.y) - aside * aside;
        if (closing <= 0 || discriminant < 0)
            return;
        share = gap / (closing + sqrt(discriminant));
    }
    const bool sooner =
        share < cast->share || (share == cast->share && (!cast->hit || other->slot < cast->hit->slot));
    if (sooner && is_met(bodies, cast, other)) {
        cast->share = share;
        cast->hit = other;
    }
}

// Tries the bodies of a column from `top` to `bottom`, in px below the start.
LANE_FUNCTION void try_column(const corridor *corridor, const body_set *set, uint32_t column, float top,
                              float bottom)
{
    const int32_t lowest =
        (int32_t)(corridor->start.y + (int64_t)(bottom / GRID_UNIT)) + (GRID_Y_SLACK << GRID_SHIFT);
    const uint32_t end = set->columns.at[column + 1].first;
    uint32_t first =
        set_seek_near(set, column, (int32_t)(corridor->start.y + (int64_t)(top / GRID_UNIT)), LANES / 2);
    const vec unit = vec_scale(corridor->direction, GRID_UNIT);
    const float half = corridor->length / 2;
    do {
        const f32x8 x = to_float(load8_i(set->x.at + first) - corridor->start.x);
        const f32x8 y = to_float(load8_i(set->y.at + first) - corridor->start.y);
        const f32x8 reach = load8(set->radius.at + first) + corridor->width;
        const i32x8 inside = less(abs8(x * unit.y - y * unit.x), reach) &
                             less(abs8(x * unit.x + y * unit.y - half), reach + half) &
                             ~is_zero_i(load8_i(set->category.at + first) & (int32_t)corridor->cast->mask);
        EACH_BIT (lane, lane_bits(inside) & ((1U << min_u(end - first, LANES)) - 1))
            try_body(corridor->bodies, corridor->cast, &set->bodies.at[first + (uint32_t)lane]);
        first += LANES;
    } while ((first < end) & (set->y.at[first - 1] <= lowest));
}

LANE_FUNCTION void try_level(const corridor *corridor, const body_set *set, uint32_t index)
{
    const level *level = &set->levels[index];
    const float reach = level->largest + corridor->width;
    const bool leftward = corridor->move.x < 0;
    const int32_t home = corridor->start.x >> GRID_SHIFT, behind = (int32_t)reach + 1;
    const uint32_t key = column_key(set, index, leftward ? home + behind : home - behind);
    // Along x it counts in the direction of the cast, from the start.
    const float run = fabsf(corridor->move.x), rate = 1 / max_f(run, 1e-3F);
    const float fraction = (float)(corridor->start.x & ((1 << GRID_SHIFT) - 1)) * GRID_UNIT;
    const uint32_t stride = leftward ? UINT32_MAX : 1;
    for (uint32_t column = set_first_column(set, index, key + leftward) - leftward;
         column - level->first_column < level->end_column - level->first_column; column += stride) {
        const float left = (float)(column_left(set, set->columns.at[column]) - home) - fraction;
        const float near = leftward ? -left - (float)level->width : left, best = (float)corridor->cast->share;
        if (near - reach > run * best)
            return;
        const float a = corridor->move.y * clamp_f((near - reach) * rate, 0, 1);
        const float b = corridor->move.y * clamp_f((near + (float)level->width + reach) * rate, 0, best);
        try_column(corridor, set, column, min_f(a, b) - reach, max_f(a, b) + reach);
    }
}

void KERNEL(sl_cast_bodies)(const bodies *bodies, body_cast *cast)
{
    const vec move = {(float)cast->way.move.x, (float)cast->way.move.y};
    const float length = vec_length(move);
    const corridor corridor = {
        .bodies = bodies,
        .cast = cast,
        .start = grid_point(position_from_point(cast->way.from)),
        .move = move,
        .direction = vec_unit_or(move, (vec){1, 0}),
        .length = length,
        .width = cast->way.radius + cast->slack + ROUNDING + ROUNDING_PER_PX * length,
    };
    for (const body_set *set = bodies->sets; set < bodies->sets + SET_FLYING; set++) {
        for (uint32_t level = 0; level < set->level_count; level++)
            try_level(&corridor, set, level);
        for (uint32_t i = set->sorted; i < set->bodies.count; i++)
            if (set->bodies.at[i].category & cast->mask)
                try_body(bodies, cast, &set->bodies.at[i]);
    }
}
