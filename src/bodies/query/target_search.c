// The kernels that search the index of targets.
//
// A seeker that faces a crowd behind a wall would cast a ray at each body in it. So once several candidates
// have been hidden, the seeker treats the straight run of pixels that hid the last one as an occluder. It
// then rejects the candidates in that occluder's shadow, eight at a time.
#include "bodies/query/target_search.h"

#include "base/lanes.h"
#include "terrain/ray.h"
#include "terrain/read.h"

enum {
    HIDDEN_BEFORE_SHADOWS =
        4,       // a shadow costs several rays to build, so it waits for this many hidden candidates
    SHADOWS = 4, // only the newest are kept, since each is tested against every candidate
    MAX_OCCLUDER_REACH = 256, // px to each side of the pixel that was hit, which bounds the cost of a shadow
    LOOK_BEHIND = 3 // the first eight candidates start this many above the seeker, so that they surround it
};

// The region behind an occluder and between the rays through its two ends, in grid units from the seeker.
typedef struct shadow {
    vec first, second; // the two rays, in clockwise order
    vec depth;         // a point's dot product with this is 1 on the occluder
} shadow;

typedef struct target_search {
    const target_query *query;
    const seeker *seeker;
    cell at;
    float best; // the squared distance of the best target so far, in grid units
    uint32_t target;
    cell blocker; // the pixel that last hid a candidate
    uint32_t hidden, shadow_count;
    shadow shadows[SHADOWS];
} target_search;

static bool hides(const target_query *query, cell pixel)
{
    const terrain *terrain = query->bodies->terrain;
    EACH_BIT (mask, query->occluder_masks)
        if (terrain_has(terrain, (mask_kind)mask, pixel))
            return true;
    return false;
}

// What hid one candidate is likely to hide the next, and one pixel of it is cheaper to try than a ray.
static bool is_behind_blocker(const target_search *search, const segment *segment)
{
    const double across = (search->blocker.x + 0.5 - segment->from.x) / segment->move.x;
    const double down = (search->blocker.y + 0.5 - segment->from.y) / segment->move.y;
    for (int axis = 0; axis < 2; axis++) {
        const double fraction = axis ? down : across;
        if (!(fraction > 0 && fraction < 1))
            continue;
        if (hides(search->query, position_pixel(position_from_point(segment_point(segment, fraction)))))
            return true;
    }
    return false;
}

// Follows the run of hiding pixels from the blocker in the direction `stride`. Returns the vector from the
// seeker to the centre of its last pixel.
static vec occluder_end(const target_search *search, cell stride)
{
    cell end = search->blocker;
    for (int i = 0;
         i < MAX_OCCLUDER_REACH && hides(search->query, (cell){end.x + stride.x, end.y + stride.y}); i++)
        end = (cell){end.x + stride.x, end.y + stride.y};
    const cell middle = grid_point(pixel_center(end));
    return (vec){(float)(middle.x - search->at.x), (float)(middle.y - search->at.y)};
}

// A shadow's edges pass through the centres of pixels, so rounding cannot make it hide anything that a ray
// would reach.
static void add_shadow(target_search *search, const segment *segment)
{
    const bool vertical = fabs(segment->move.x) > fabs(segment->move.y);
    const cell along = vertical ? (cell){0, 1} : (cell){1, 0};
    const vec a = occluder_end(search, (cell){-along.x, -along.y}), b = occluder_end(search, along);
    const float distance = vertical ? a.x : a.y;
    if (fabsf(distance) < 1 / GRID_UNIT || (a.x == b.x && a.y == b.y))
        return;
    const bool clockwise = (distance > 0) == vertical;
    search->shadows[search->shadow_count++ % SHADOWS] = (shadow){
        clockwise ? a : b, clockwise ? b : a, vertical ? (vec){1 / distance, 0} : (vec){0, 1 / distance}};
}

LANE_FUNCTION i32x8 in_shadow(const target_search *search, f32x8 x, f32x8 y)
{
    i32x8 shadowed = {0};
    for (const shadow *each = search->shadows; each < search->shadows + min_u(search->shadow_count, SHADOWS);
         each++)
        shadowed |= less(x * each->first.y, y * each->first.x) &
                    less(y * each->second.x, x * each->second.y) &
                    less(splat(1), x * each->depth.x + y * each->depth.y);
    return shadowed;
}

static bool is_hidden(target_search *search, uint32_t slot)
{
    const bodies *bodies = search->query->bodies;
    const silt_point from = search->seeker->position, to = position_to_point(bodies_at(bodies, slot)->at);
    const segment segment = {from, {to.x - from.x, to.y - from.y}, 0};
    if (search->blocker.x >= 0 && is_behind_blocker(search, &segment) &&
        ++search->hidden % HIDDEN_BEFORE_SHADOWS != 0)
        return true;
    terrain_hit hit;
    if (!sl_terrain_cast(bodies->terrain, search->query->occluder_masks, &segment, 1, &hit))
        return false;
    search->blocker = hit.pixel;
    if (hit.inside)
        search->best = -1; // the seeker is inside the terrain, so it can see nothing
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
LANE_FUNCTION void try_eight(target_search *search, uint32_t first, uint32_t count)
{
    const target_index *index = &search->query->target_index;
    const f32x8 x = to_float(load8_i(index->x.at + first) - search->at.x);
    const f32x8 y = to_float(load8_i(index->y.at + first) - search->at.y);
    const i32x8 eligible = less_i((i32x8){0, 1, 2, 3, 4, 5, 6, 7}, splat_i((int32_t)count)) &
                           ~is_zero_i(load8_i(index->slots.at + first) ^ (int32_t)search->seeker->self);
    f32x8 distances = choose(eligible & ~in_shadow(search, x, y), x * x + y * y, splat(INFINITY));
    for (float min; (min = least_lane(distances)) <= search->best;) {
        const i32x8 nearest = ~less(splat(min), distances);
        EACH_BIT (lane, lane_bits(nearest)) {
            const uint32_t slot = index->slots.at[first + (uint32_t)lane];
            if ((min < search->best || slot < search->target) &&
                !(search->query->occluder_masks && is_hidden(search, slot))) {
                search->best = min;
                search->target = slot;
            }
        }
        if (search->best == min)
            return;
        distances = choose(nearest | in_shadow(search, x, y), splat(INFINITY), distances);
    }
}

// Searches a slab downward and then upward from the seeker. `squared_dx` is the squared distance to the slab
// along x.
LANE_FUNCTION void try_slab(target_search *search, span members, float squared_dx)
{
    const target_index *index = &search->query->target_index;
    const uint32_t middle =
        max_u(seek_y(index->y.at, members, search->at.y, 2), members.first + LOOK_BEHIND) - LOOK_BEHIND;
    uint32_t next = middle;
    do {
        try_eight(search, next, members.end - next);
        next += LANES;
    } while (next < members.end &&
             squared_dx + square((float)(index->y.at[next] - search->at.y)) <= search->best);
    for (uint32_t end = middle;
         end > members.first &&
         squared_dx + square((float)(index->y.at[end - 1] - search->at.y)) <= search->best;) {
        const uint32_t count = min_u(end - members.first, LANES);
        end -= count;
        try_eight(search, end, count);
    }
}

static uint32_t find_target(const target_query *query, const seeker *seeker)
{
    target_search search; // its shadows are not worth zeroing
    search.query = query;
    search.seeker = seeker;
    search.at = grid_point(position_from_point(seeker->position));
    search.best = square(seeker->range / GRID_UNIT);
    search.target = NO_SLOT;
    search.blocker = (cell){-1, -1};
    search.hidden = search.shadow_count = 0;
    const slab *slabs = query->target_index.slabs.at;
    const uint32_t count = query->target_index.slabs.count;
    uint32_t right = 0;
    for (uint32_t rest = count; rest > 1; rest -= rest / 2)
        right += only_if(slabs[right + rest / 2 - 1].right < search.at.x, rest / 2);
    // Search the slabs outward from the seeker, always taking the nearer side next.
    for (uint32_t left = right;;) {
        const float to_left =
            left > 0 ? square((float)max_i(search.at.x - slabs[left - 1].right, 0)) : INFINITY;
        const float to_right =
            right < count ? square((float)max_i(slabs[right].left - search.at.x, 0)) : INFINITY;
        const float squared_dx = min_f(to_left, to_right);
        if (squared_dx > search.best)
            return search.target;
        const bool leftward = to_left < to_right;
        left -= leftward;
        try_slab(&search, slabs[leftward ? left : right].members, squared_dx);
        right += !leftward;
    }
}

void KERNEL(sl_seek_targets)(void *context, uint32_t block)
{
    const target_query *query = context;
    const span own = block_span(block, SEEKERS_PER_BLOCK, query->seekers.count);
    for (seeker *seeker = &query->seekers.at[own.first]; seeker < query->seekers.at + own.end; seeker++) {
        seeker->settled = seeker->target != NO_SLOT;
        if (!seeker->settled)
            seeker->target = find_target(query, seeker);
    }
}

void KERNEL(sl_spread_fire)(void *context, uint32_t block)
{
    const target_query *query = context;
    (void)block;
    float *healths = query->healths.at;
    for (seeker *seeker = query->seekers.at; seeker < ARRAY_END(query->seekers); seeker++) {
        if (seeker->settled || seeker->target == NO_SLOT)
            continue;
        if (healths[seeker->target] <= 0)
            seeker->target = find_target(query, seeker);
        if (seeker->target == NO_SLOT)
            continue;
        healths[seeker->target] -= seeker->damage;
        if (healths[seeker->target] <= 0)
            sl_target_index_remove(&query->target_index, seeker->target);
    }
}
