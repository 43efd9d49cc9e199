// The kernel that casts rays and circles against the bodies.
//
// A cast takes the grid's columns in the order that it crosses them, and stops at the first one that lies
// beyond its best hit. In each column it tests eight bodies at once against a corridor around its line, and
// only those inside get the exact test. That test alone decides the result, so no result depends on where the
// columns' borders are.
//
// A single cast would wait on a mispredicted branch or a cache miss in nearly every column. So a batch of
// casts advances in lockstep, by one column each in every round. Candidates are queued, and finished casts
// are dropped, without branching.
#include "bodies/query/cast.h"

#include "base/lanes.h"

// To cover rounding, the corridor is widened by ROUNDING px and by ROUNDING_PER_PX of its length.
static const float ROUNDING = 0.05F, ROUNDING_PER_PX = 1e-6F;

// The strip around a cast's line in which a body's centre must lie to be hit. Lengths are in grid units,
// measured from the start. Along x they count in the direction of the cast.
typedef struct corridor {
    cell start;
    vec direction;
    float slope;
    uint32_t mask;
    int32_t heading; // 1 to the right, or -1 to the left

    // These describe the corridor in the grid level that it is crossing.
    float reach;        // its half-width, including the level's largest radius
    uint32_t column;    // the index of the next column to visit
    int32_t start_key;  // the key of the column that it starts in
    float near;         // the distance to the near edge of that column, minus `reach`
    float pitch;        // the distance from one column key to the next
    float limit;        // the distance along x to its best hit so far
    float upper, lower; // its extent in y within one column, relative to its line at the near edge
    float top, bottom;  // its whole extent in y, up to its best hit
    float width;        // its half-width without the level's radius
    vec move;
} corridor;

// The part of one column that a corridor passes through.
typedef struct column_slice {
    corridor *corridor;
    int32_t top, bottom;
    uint32_t first, end;
    uint32_t unsearched; // how many of the bodies from `first` on may still be above `top`
    uint32_t lanes;      // a bit for each candidate among the eight bodies from `first` on
} column_slice;

typedef struct cast_batch {
    const bodies *bodies;
    const body_set *set;
    body_cast *casts;
    corridor corridors[MAX_CASTS];
    column_slice slices[MAX_CASTS], candidates[MAX_CASTS];
} cast_batch;

LANE_FUNCTION bool can_hit(const bodies *bodies, const body_cast *cast, const body *other)
{
    if (other->flags & (BODY_REMOVED | BODY_SENSOR) || other->slot == cast->ignored)
        return false;
    return !cast->projectile ||
           (cast->projectile->category & bodies->surfaces.at[other->slot].mask &&
            bodies->cold.at[cast->projectile->slot].shooter != bodies_id(bodies, other->slot));
}

LANE_FUNCTION bool is_sooner(const body_cast *cast, double fraction, const body *other)
{
    return fraction < cast->fraction ||
           (fraction == cast->fraction && (!cast->hit || other->slot < cast->hit->slot));
}

// Tests the pixels of a shape whose bounding circle is hit. `to` and `move` are relative to the shape.
static __attribute__((noinline)) void try_shape(const bodies *bodies, body_cast *cast, const body *other,
                                                silt_point to, silt_point move)
{
    const float turned = cast->projectile ? clamp_f(other->spin * cast->seconds, -PI, PI) : 0;
    shape_hit hit;
    const double fraction = sl_cast_shape(
        bodies, other, &(relative_path){{-to.x, -to.y}, move, cast->segment.radius, turned}, &hit);
    if (is_sooner(cast, fraction, other)) {
        cast->fraction = fraction;
        cast->hit = other;
        cast->on_shape = hit;
    }
}

// The exact test. It solves a quadratic for the time of impact, and keeps the hit if it is the earliest so
// far.
LANE_FUNCTION void try_body(const bodies *bodies, body_cast *cast, const body *other)
{
    const segment *segment = &cast->segment;
    const silt_point center = position_to_point(other->at);
    silt_point to = {center.x - segment->from.x, center.y - segment->from.y}, move = segment->move;
    if (cast->projectile && vec_dot(other->moved, other->moved) <= square(cast->slack)) {
        const silt_point moved = {(double)other->moved.x, (double)other->moved.y};
        to = (silt_point){to.x - moved.x, to.y - moved.y};
        move = (silt_point){move.x - moved.x, move.y - moved.y};
    }
    const double radii = (double)segment->radius + (double)other->radius;
    const double gap = to.x * to.x + to.y * to.y - radii * radii;
    const double closing = to.x * move.x + to.y * move.y, cross = to.x * move.y - to.y * move.x;
    const double discriminant = radii * radii * (move.x * move.x + move.y * move.y) - cross * cross;
    if (gap >= 0 && (closing <= 0 || discriminant < 0))
        return;
    const double fraction = gap < 0 ? 0 : gap / (closing + sqrt(discriminant));
    if (!is_sooner(cast, fraction, other) || !can_hit(bodies, cast, other))
        return;
    if (other->flags & BODY_SHAPE) {
        try_shape(bodies, cast, other, to, move);
    } else {
        cast->fraction = fraction;
        cast->hit = other;
        __builtin_prefetch(&bodies->cold.at[other->slot].generation); // for its id
    }
}

// Shortens a corridor to a fraction of its cast.
LANE_FUNCTION void end_at(corridor *corridor, double fraction)
{
    const float delta_y = corridor->move.y * (float)fraction;
    corridor->limit = corridor->move.x * (float)fraction;
    // These are the minimum and the maximum of `delta_y` and 0, computed without a branch.
    corridor->top = (delta_y - fabsf(delta_y)) / 2 - corridor->reach;
    corridor->bottom = (delta_y + fabsf(delta_y)) / 2 + corridor->reach;
}

LANE_FUNCTION void try_candidates(const cast_batch *batch, const column_slice *candidate)
{
    body_cast *cast = &batch->casts[candidate->corridor - batch->corridors];
    EACH_BIT (lane, candidate->lanes)
        try_body(batch->bodies, cast, &batch->set->bodies.at[candidate->first + (uint32_t)lane]);
    end_at(candidate->corridor, cast->fraction);
}

// Returns how far a slice's first eight bodies are from the cast's line.
LANE_FUNCTION f32x8 distance_to_line(const int32_t *xs, const int32_t *ys, const column_slice *slice)
{
    const corridor *corridor = slice->corridor;
    const f32x8 x = to_float(load8_i(xs + slice->first) - corridor->start.x);
    const f32x8 y = to_float(load8_i(ys + slice->first) - corridor->start.y);
    return abs8(x * corridor->direction.y - y * corridor->direction.x);
}

// Returns a bit for each of those bodies that would be in the corridor if it were the largest of its level.
LANE_FUNCTION uint32_t find_candidates(const int32_t *xs, const int32_t *ys, const column_slice *slice)
{
    return lane_bits(less(distance_to_line(xs, ys, slice), splat(slice->corridor->reach)) &
                     less_i(load8_i(ys + slice->first), splat_i(slice->bottom)) &
                     less_i((i32x8){0, 1, 2, 3, 4, 5, 6, 7}, splat_i((int32_t)(slice->end - slice->first))));
}

// Keeps the candidates that are in the corridor at their true radius, and that pass the cast's mask.
LANE_FUNCTION uint32_t filter_candidates(const body_set *set, const column_slice *candidate)
{
    const f32x8 reach = load8(set->radius.at + candidate->first) / GRID_UNIT + candidate->corridor->width;
    return candidate->lanes & lane_bits(less(distance_to_line(set->x.at, set->y.at, candidate), reach)) &
           ~lane_bits(
               is_zero_i(load8_i(set->category.at + candidate->first) & (int32_t)candidate->corridor->mask));
}

// Returns true if a slice continues beyond its first eight bodies.
LANE_FUNCTION bool reaches_past(const int32_t *ys, const column_slice *slice)
{
    // The two conditions are combined without a branch. The first alone is often true and would be
    // mispredicted, but both together are rare.
    return only_if(slice->first + LANES < slice->end,
                   ys[slice->first + LANES - 1] < slice->bottom + (GRID_Y_SLACK << GRID_SHIFT));
}

// Tests the bodies after the first eight of a slice. A slice has more only in a crowd, or for a steep cast.
static __attribute__((noinline)) void try_the_rest(const cast_batch *batch, column_slice *rest)
{
    const body_set *set = batch->set;
    do {
        rest->first += LANES;
        rest->lanes = find_candidates(set->x.at, set->y.at, rest);
        rest->lanes = filter_candidates(set, rest);
        try_candidates(batch, rest);
    } while (reaches_past(set->y.at, rest));
}

// Queues a slice if it has any candidates. Returns the new end of the queue.
LANE_FUNCTION column_slice *enqueue(column_slice *end, const column_slice *candidate, uint32_t lanes)
{
    end->corridor = candidate->corridor;
    end->first = candidate->first;
    end->lanes = lanes;
    return end + (lanes != 0);
}

// Moves each slice's `first` to its top. The binary searches run in lockstep until a few vectors hold what is
// left.
LANE_FUNCTION void seek_tops(const int32_t *ys, column_slice *slices, const column_slice *end,
                             uint32_t longest)
{
    for (; longest > GRID_OVERRUN; longest -= longest / 2) {
        for (column_slice *slice = slices; slice < end; slice++) {
            const uint32_t half = slice->unsearched / 2;
            slice->first +=
                only_if(ys[slice->first + half] < slice->top - (GRID_Y_SLACK << GRID_SHIFT), half);
            slice->unsearched -= half;
        }
    }
    for (column_slice *slice = slices; slice < end; slice++) {
        uint64_t above = 0;
        for (uint32_t i = 0; i < GRID_OVERRUN; i += LANES)
            above |= (uint64_t)lane_bits(less_i(load8_i(ys + slice->first + i), splat_i(slice->top))) << i;
        slice->first = min_u(slice->first + (uint32_t)lowest_bit(~above), slice->end);
    }
}

LANE_FUNCTION void try_slices(cast_batch *batch, const column_slice *end)
{
    const body_set *set = batch->set;
    const int32_t *xs = set->x.at, *ys = set->y.at;
    column_slice *candidates_end = batch->candidates, *confirmed = batch->candidates;
    for (column_slice *slice = batch->slices; slice < end; slice++) {
        candidates_end = enqueue(candidates_end, slice, find_candidates(xs, ys, slice));
        if (__builtin_expect(reaches_past(ys, slice), 0))
            try_the_rest(batch, slice);
    }
    for (const column_slice *candidate = batch->candidates; candidate < candidates_end; candidate++) {
        __builtin_prefetch(&set->bodies.at[candidate->first + (uint32_t)lowest_bit(candidate->lanes)]);
        confirmed = enqueue(confirmed, candidate, filter_candidates(set, candidate));
    }
    for (const column_slice *candidate = batch->candidates; candidate < confirmed; candidate++)
        try_candidates(batch, candidate);
}

// Sets a slice to a corridor's next column. Returns false if there is none, or if nothing in it could beat
// the best hit.
LANE_FUNCTION bool next_slice(corridor *corridor, const column *columns, span level, column_slice *slice)
{
    const uint32_t next = corridor->column;
    const column *own = &columns[min_u(next, level.end - 1)];
    const float near = corridor->near + (float)((int32_t)own->key - corridor->start_key) * corridor->pitch;
    const float line = near * corridor->slope;
    corridor->column = next + (uint32_t)corridor->heading;
    slice->corridor = corridor;
    slice->top = (int32_t)(corridor->start.y + (int64_t)max_f(line + corridor->upper, corridor->top));
    slice->bottom = (int32_t)(corridor->start.y + (int64_t)min_f(line + corridor->lower, corridor->bottom));
    slice->first = own[0].first;
    slice->end = own[1].first;
    slice->unsearched = slice->end - slice->first;
    return (next - level.first < level.end - level.first) & (near <= corridor->limit);
}

LANE_FUNCTION void enter_level(corridor *corridor, const body_set *set, uint32_t index)
{
    const level *level = &set->levels[index];
    const int32_t heading = corridor->heading, leftward = heading < 0;
    const float reach = corridor->reach = corridor->width + level->largest / GRID_UNIT;
    const uint32_t key = column_key(set, index, (corridor->start.x - heading * (int32_t)reach) >> GRID_SHIFT);
    const int32_t edge = column_left(set, (column){key, 0}) + leftward * level->width;
    const float delta_y = ((float)level->width / GRID_UNIT + 2 * reach) * corridor->slope;
    corridor->column = level->first_column;
    corridor->start_key = (int32_t)key;
    corridor->near = (float)((edge * (1 << GRID_SHIFT) - corridor->start.x) * heading) - reach;
    corridor->pitch = (float)(heading * level->width) / GRID_UNIT;
    corridor->upper = (delta_y - fabsf(delta_y)) / 2 - reach;
    corridor->lower = (delta_y + fabsf(delta_y)) / 2 + reach;
}

// Brings each corridor to the first column that is not behind it. These binary searches also run in lockstep.
LANE_FUNCTION void seek_columns(cast_batch *batch, span level, uint32_t count)
{
    const column *columns = batch->set->columns.at;
    corridor *const end = batch->corridors + count;
    for (uint32_t unsearched = level.end - level.first; unsearched > 1; unsearched -= unsearched / 2)
        for (corridor *each = batch->corridors; each < end; each++)
            each->column += only_if((int32_t)columns[each->column + unsearched / 2].key <= each->start_key,
                                    unsearched / 2);
    for (corridor *each = batch->corridors; each < end; each++) {
        const bool behind = ((int32_t)columns[each->column].key - each->start_key) * each->heading < 0;
        each->column += only_if(behind, (uint32_t)each->heading);
    }
}

LANE_FUNCTION void cross_level(cast_batch *batch, uint32_t level, uint32_t count)
{
    const body_set *set = batch->set;
    const span columns = {set->levels[level].first_column, set->levels[level].end_column};
    const column *all = set->columns.at;
    column_slice *end = batch->slices;
    for (uint32_t cast = 0; cast < count; cast++) {
        corridor *corridor = end->corridor = &batch->corridors[cast];
        enter_level(corridor, set, level);
        end_at(corridor, batch->casts[cast].fraction);
        end += corridor->mask != 0;
    }
    seek_columns(batch, columns, count);
    while (end > batch->slices) {
        column_slice *kept = batch->slices;
        uint32_t longest = 0;
        for (const column_slice *each = batch->slices; each < end; each++) {
            const bool goes_on = next_slice(each->corridor, all, columns, kept);
            longest = max_u(longest, kept->unsearched);
            kept += goes_on;
        }
        end = kept;
        seek_tops(set->y.at, batch->slices, end, longest);
        try_slices(batch, end);
    }
}

LANE_FUNCTION void open_corridor(corridor *corridor, const body_cast *cast)
{
    const vec move = {(float)cast->segment.move.x, (float)cast->segment.move.y};
    corridor->start = grid_point(position_from_point(cast->segment.from));
    corridor->direction = vec_unit_or(move, (vec){1, 0});
    corridor->width =
        (cast->segment.radius + cast->slack + ROUNDING + ROUNDING_PER_PX * vec_length(move)) / GRID_UNIT;
    // One unit is added along x, so that a vertical cast has a finite slope too.
    corridor->move = (vec){fabsf(move.x) / GRID_UNIT + 1, move.y / GRID_UNIT};
    corridor->slope = corridor->move.y / corridor->move.x;
    corridor->mask = cast->mask;
    corridor->heading = 1 - 2 * (move.x < 0);
}

void KERNEL(sl_cast_bodies)(const bodies *bodies, body_cast *casts, uint32_t count)
{
    cast_batch batch;
    batch.bodies = bodies;
    batch.casts = casts;
    for (uint32_t cast = 0; cast < count; cast++)
        open_corridor(&batch.corridors[cast], &casts[cast]);
    for (const body_set *set = bodies->sets; set < bodies->sets + SET_PROJECTILES; set++) {
        batch.set = set;
        for (uint32_t level = 0; level < set->level_count; level++)
            cross_level(&batch, level, count);
        for (uint32_t i = set->sorted; i < set->bodies.count; i++)
            for (uint32_t cast = 0; cast < count; cast++)
                if (set->bodies.at[i].category & casts[cast].mask)
                    try_body(bodies, &casts[cast], &set->bodies.at[i]);
    }
}
