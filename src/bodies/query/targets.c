// Searching a roster: kernels.
//
// A seeker that faces a crowd behind a wall would cast a ray at each. So once several have been hidden, it
// takes the straight run of pixels that hid the last as a shadow, and drops all within that eight at a time.
#include "bodies/query/targets.h"

#include "base/lanes.h"
#include "terrain/ray.h"
#include "terrain/read.h"

enum {
    HIDDEN_BEFORE_SHADOWS = 4,
    SHADOWS = 4,         // the newest are kept
    LONGEST_SCREEN = 256 // px to each side of the pixel that was hit
};

// All that lies between two edges and behind a screen, in grid units from the seeker.
typedef struct shadow {
    vec first, second; // clockwise
    vec depth;         // a point's dot product with this is 1 on the screen
} shadow;

typedef struct search {
    const target_query *target_query;
    const seeker *seeker;
    cell at;
    float best; // the square of a distance, in grid units
    uint32_t target;
    cell blocker; // the pixel that last hid a candidate
    uint32_t hidden, shadow_count;
    shadow shadows[SHADOWS];
} search;

static bool hides(const target_query *target_query, cell pixel)
{
    const terrain *terrain = target_query->bodies->terrain;
    EACH_BIT (mask, target_query->occluder_masks)
        if (terrain_has(terrain, (mask_kind)mask, pixel))
            return true;
    return false;
}

// What hid one candidate is likely to hide the next, and one pixel of it is cheaper to try than a ray.
static bool is_behind_blocker(const search *search, const segment *segment)
{
    const double across = (search->blocker.x + 0.5 - segment->from.x) / segment->move.x;
    const double down = (search->blocker.y + 0.5 - segment->from.y) / segment->move.y;
    for (int axis = 0; axis < 2; axis++) {
        const double fraction = axis ? down : across;
        if (!(fraction > 0 && fraction < 1))
            continue;
        if (hides(search->target_query,
                  position_pixel(position_from_point(segment_point(segment, fraction)))))
            return true;
    }
    return false;
}

// From the seeker to the middle of the last pixel of the run that leads away from the blocker by `stride`.
static vec screen_end(const search *search, cell stride)
{
    cell end = search->blocker;
    for (int i = 0;
         i < LONGEST_SCREEN && hides(search->target_query, (cell){end.x + stride.x, end.y + stride.y}); i++)
        end = (cell){end.x + stride.x, end.y + stride.y};
    const cell middle = grid_point(pixel_center(end));
    return (vec){(float)(middle.x - search->at.x), (float)(middle.y - search->at.y)};
}

// Its edges pass through the middles of pixels, so no rounding can make it hide what a ray would reach.
static void add_shadow(search *search, const segment *segment)
{
    const bool upright = fabs(segment->move.x) > fabs(segment->move.y);
    const vec a = screen_end(search, (cell){-!upright, -upright}),
              b = screen_end(search, (cell){!upright, upright});
    const float distance = upright ? a.x : a.y;
    if (fabsf(distance) < 1 / GRID_UNIT || (a.x == b.x && a.y == b.y))
        return;
    const bool clockwise = (distance > 0) == upright;
    search->shadows[search->shadow_count++ % SHADOWS] = (shadow){
        clockwise ? a : b, clockwise ? b : a, upright ? (vec){1 / distance, 0} : (vec){0, 1 / distance}};
}

LANE_FUNCTION i32x8 in_shadow(const search *search, f32x8 x, f32x8 y)
{
    i32x8 dark = {0};
    for (const shadow *each = search->shadows; each < search->shadows + min_u(search->shadow_count, SHADOWS);
         each++)
        dark |= less(x * each->first.y, y * each->first.x) & less(y * each->second.x, x * each->second.y) &
                less(splat(1), x * each->depth.x + y * each->depth.y);
    return dark;
}

static bool is_hidden(search *search, uint32_t slot)
{
    const bodies *bodies = search->target_query->bodies;
    const silt_point from = search->seeker->position, to = position_to_point(bodies_at(bodies, slot)->at);
    const segment segment = {from, {to.x - from.x, to.y - from.y}, 0};
    if (search->blocker.x >= 0 && is_behind_blocker(search, &segment) &&
        ++search->hidden % HIDDEN_BEFORE_SHADOWS != 0)
        return true;
    terrain_hit hit;
    if (!sl_terrain_cast(bodies->terrain, search->target_query->occluder_masks, &segment, 1, &hit))
        return false;
    search->blocker = hit.pixel;
    if (hit.inside)
        search->best = -1; // it can see nothing at all
    else if (search->hidden++ >= HIDDEN_BEFORE_SHADOWS && box_holds(bodies->terrain->bounds, hit.pixel))
        add_shadow(search, &segment);
    return true;
}

LANE_FUNCTION float least_lane(f32x8 lanes)
{
    lanes = min8(lanes, join(high_half(lanes), low_half(lanes)));
    const f32x4 four = low_half(lanes);
    return min_f(min_f(four[0], four[1]), min_f(four[2], four[3]));
}

// Tries up to eight candidates, nearest first. A tie goes to the lower slot.
LANE_FUNCTION void try_eight(search *search, uint32_t first, uint32_t count)
{
    const target_index *target_index = &search->target_query->target_index;
    const f32x8 x = to_float(load8_i(target_index->x.at + first) - search->at.x);
    const f32x8 y = to_float(load8_i(target_index->y.at + first) - search->at.y);
    const i32x8 eligible =
        less_i((i32x8){0, 1, 2, 3, 4, 5, 6, 7}, splat_i((int32_t)count)) &
        ~is_zero_i(load8_i(target_index->slots.at + first) ^ (int32_t)search->seeker->self);
    f32x8 distances = choose(eligible & ~in_shadow(search, x, y), x * x + y * y, splat(INFINITY));
    for (float min; (min = least_lane(distances)) <= search->best;) {
        const i32x8 nearest = ~less(splat(min), distances);
        EACH_BIT (lane, lane_bits(nearest)) {
            const uint32_t slot = target_index->slots.at[first + (uint32_t)lane];
            if ((min < search->best || slot < search->target) &&
                !(search->target_query->occluder_masks && is_hidden(search, slot))) {
                search->best = min;
                search->target = slot;
            }
        }
        if (search->best == min)
            return;
        distances = choose(nearest | in_shadow(search, x, y), splat(INFINITY), distances);
    }
}

// `aside` is the square of the least distance along x.
LANE_FUNCTION void try_slab(search *search, span members, float aside)
{
    const target_index *target_index = &search->target_query->target_index;
    const uint32_t middle =
        max_u(seek_y(target_index->y.at, members, search->at.y, 2), members.first + 3) - 3;
    uint32_t next = middle;
    do {
        try_eight(search, next, members.end - next);
        next += LANES;
    } while (next < members.end &&
             aside + square((float)(target_index->y.at[next] - search->at.y)) <= search->best);
    for (uint32_t end = middle;
         end > members.first &&
         aside + square((float)(target_index->y.at[end - 1] - search->at.y)) <= search->best;) {
        const uint32_t count = min_u(end - members.first, LANES);
        try_eight(search, end -= count, count);
    }
}

static uint32_t find_target(const target_query *target_query, const seeker *seeker)
{
    search search; // its shadows are not worth zeroing
    search.target_query = target_query;
    search.seeker = seeker;
    search.at = grid_point(position_from_point(seeker->position));
    search.best = square(seeker->range / GRID_UNIT);
    search.target = NO_SLOT;
    search.blocker = (cell){-1, -1};
    search.hidden = search.shadow_count = 0;
    const slab *slabs = target_query->target_index.slabs.at;
    const uint32_t count = target_query->target_index.slabs.count;
    uint32_t right = 0;
    for (uint32_t rest = count; rest > 1; rest -= rest / 2)
        right += only_if(slabs[right + rest / 2 - 1].right < search.at.x, rest / 2);
    // It works outward, always to the nearer side.
    for (uint32_t left = right;;) {
        const float to_left =
            left > 0 ? square((float)max_i(search.at.x - slabs[left - 1].right, 0)) : INFINITY;
        const float to_right =
            right < count ? square((float)max_i(slabs[right].left - search.at.x, 0)) : INFINITY;
        const float aside = min_f(to_left, to_right);
        if (aside > search.best)
            return search.target;
        const bool leftward = to_left < to_right;
        left -= leftward;
        try_slab(&search, slabs[leftward ? left : right].members, aside);
        right += !leftward;
    }
}

void KERNEL(sl_seek_targets)(void *context, uint32_t block)
{
    const target_query *target_query = context;
    const span own = block_span(block, SEEKERS_PER_BLOCK, target_query->seekers.count);
    for (seeker *seeker = &target_query->seekers.at[own.first]; seeker < target_query->seekers.at + own.end;
         seeker++) {
        seeker->settled = seeker->target != NO_SLOT;
        if (!seeker->settled)
            seeker->target = find_target(target_query, seeker);
    }
}

static void strike_off(const target_index *target_index, uint32_t slot)
{
    span *members = &target_index->slabs.at[target_index->homes.at[slot]].members;
    uint32_t place = seek_y(target_index->y.at, *members, target_index->points.at[slot].y, 1);
    while (target_index->slots.at[place] != slot)
        place++;
    const size_t bytes = (--members->end - place) * sizeof(uint32_t);
    memmove(target_index->x.at + place, target_index->x.at + place + 1, bytes);
    memmove(target_index->y.at + place, target_index->y.at + place + 1, bytes);
    memmove(target_index->slots.at + place, target_index->slots.at + place + 1, bytes);
}

void KERNEL(sl_spread_fire)(void *context, uint32_t block)
{
    const target_query *target_query = context;
    (void)block;
    float *healths = target_query->healths.at;
    for (seeker *seeker = target_query->seekers.at;
         seeker < target_query->seekers.at + target_query->seekers.count; seeker++) {
        if (seeker->settled || seeker->target == NO_SLOT)
            continue;
        if (healths[seeker->target] <= 0)
            seeker->target = find_target(target_query, seeker);
        if (seeker->target != NO_SLOT && (healths[seeker->target] -= seeker->damage) <= 0)
            strike_off(&target_query->target_index, seeker->target);
    }
}
