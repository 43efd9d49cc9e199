// Casting against the bodies: a kernel.
//
// A cast takes the columns in the order that it crosses them, and stops at the first that lies beyond its
// best hit. In each it tries eight bodies at once against a corridor around its line, and only those inside
// get the exact test. That test decides alone, so no result depends on where the columns' borders are.
//
// One cast alone would wait on a mispredicted branch or a cache miss in nearly every column. So many go in
// step, a column each in every round. What they sight is queued, and those that are done are dropped, without
// a branch.
#include "bodies/query/cast.h"

#include "base/lanes.h"

// The corridor is wider by this many px, and by a share of its length, to cover rounding.
static const float ROUNDING = 0.05F, ROUNDING_PER_PX = 1e-6F;

// Lengths are in grid units, from the start. Along x they count in the direction of the cast.
typedef struct corridor {
    cell start;
    vec direction;
    float slope;
    uint32_t mask;
    int32_t heading; // 1 or -1

    // In the level that it is crossing.
    float reach;        // to each side, with the level's largest radius
    uint32_t column;    // the next
    int32_t home;       // the key of the one that it starts in
    float near, pitch;  // to the near edge of that one, less `reach`; and from one key to the next
    float limit;        // to its best hit so far
    float upper, lower; // the ends of its stretch of a column, from its line at the near edge
    float top, bottom;  // of all of it up to its best hit
    float width;        // `reach` without that radius
    vec move;
} corridor;

// The stretch of a column that a corridor passes.
typedef struct probe {
    corridor *corridor;
    int32_t top, bottom;
    uint32_t first, end;
    uint32_t unsure; // of the bodies from `first` on, how many may be above the top
    uint32_t lanes;
} probe;

typedef struct volley {
    const bodies *bodies;
    const body_set *set;
    body_cast *casts;
    corridor corridors[MAX_CASTS];
    probe probes[MAX_CASTS], sightings[MAX_CASTS];
} volley;

LANE_FUNCTION bool is_met(const bodies *bodies, const body_cast *cast, const body *other)
{
    if (other->flags & (BODY_REMOVED | BODY_SENSOR) || other->slot == cast->ignored)
        return false;
    return !cast->shot || (cast->shot->category & bodies->surfaces.at[other->slot].mask &&
                           bodies->cold.at[cast->shot->slot].shooter != bodies_id(bodies, other->slot));
}

LANE_FUNCTION void try_body(const bodies *bodies, body_cast *cast, const body *other)
{
    const segment *segment = &cast->segment;
    const silt_point center = position_to_point(other->at);
    silt_point to = {center.x - segment->from.x, center.y - segment->from.y}, move = segment->move;
    if (cast->shot && vec_dot(other->moved, other->moved) <= square(cast->slack)) {
        const silt_point moved = {(double)other->moved.x, (double)other->moved.y};
        to = (silt_point){to.x - moved.x, to.y - moved.y};
        move = (silt_point){move.x - moved.x, move.y - moved.y};
    }
    const double radii = (double)segment->radius + (double)other->radius;
    const double gap = to.x * to.x + to.y * to.y - radii * radii;
    const double closing = to.x * move.x + to.y * move.y, aside = to.x * move.y - to.y * move.x;
    const double discriminant = radii * radii * (move.x * move.x + move.y * move.y) - aside * aside;
    if (gap >= 0 && (closing <= 0 || discriminant < 0))
        return;
    const double fraction = gap < 0 ? 0 : gap / (closing + sqrt(discriminant));
    const bool sooner = fraction < cast->fraction ||
                        (fraction == cast->fraction && (!cast->hit || other->slot < cast->hit->slot));
    if (sooner && is_met(bodies, cast, other)) {
        cast->fraction = fraction;
        cast->hit = other;
        __builtin_prefetch(&bodies->cold.at[other->slot].generation); // for its id
    }
}

LANE_FUNCTION void end_at(corridor *corridor, double fraction)
{
    const float fall = corridor->move.y * (float)fraction;
    corridor->limit = corridor->move.x * (float)fraction;
    corridor->top = (fall - fabsf(fall)) / 2 - corridor->reach;
    corridor->bottom = (fall + fabsf(fall)) / 2 + corridor->reach;
}

LANE_FUNCTION void try_sighting(const volley *volley, const probe *seen)
{
    body_cast *cast = &volley->casts[seen->corridor - volley->corridors];
    EACH_BIT (lane, seen->lanes)
        try_body(volley->bodies, cast, &volley->set->bodies.at[seen->first + (uint32_t)lane]);
    end_at(seen->corridor, cast->fraction);
}

// How far a probe's first eight bodies are from its line.
LANE_FUNCTION f32x8 aside(const int32_t *xs, const int32_t *ys, const probe *probe)
{
    const corridor *corridor = probe->corridor;
    const f32x8 x = to_float(load8_i(xs + probe->first) - corridor->start.x);
    const f32x8 y = to_float(load8_i(ys + probe->first) - corridor->start.y);
    return abs8(x * corridor->direction.y - y * corridor->direction.x);
}

// Which of them would be in the corridor if they were the largest of their level.
LANE_FUNCTION uint32_t sight(const int32_t *xs, const int32_t *ys, const probe *probe)
{
    return lane_bits(less(aside(xs, ys, probe), splat(probe->corridor->reach)) &
                     less_i(load8_i(ys + probe->first), splat_i(probe->bottom)) &
                     less_i((i32x8){0, 1, 2, 3, 4, 5, 6, 7}, splat_i((int32_t)(probe->end - probe->first))));
}

// Which of those sighted really are, and pass the mask.
LANE_FUNCTION uint32_t confirm(const body_set *set, const probe *seen)
{
    const f32x8 reach = load8(set->radius.at + seen->first) / GRID_UNIT + seen->corridor->width;
    return seen->lanes & lane_bits(less(aside(set->x.at, set->y.at, seen), reach)) &
           ~lane_bits(is_zero_i(load8_i(set->category.at + seen->first) & (int32_t)seen->corridor->mask));
}

LANE_FUNCTION bool reaches_past(const int32_t *ys, const probe *probe)
{
    // One branch, which is seldom taken; the end of a column alone comes often.
    return only_if(probe->first + LANES < probe->end,
                   ys[probe->first + LANES - 1] < probe->bottom + (GRID_Y_SLACK << GRID_SHIFT));
}

// In a crowd, or for a steep cast, a stretch has more than eight bodies.
static __attribute__((noinline)) void try_the_rest(const volley *volley, probe *rest)
{
    const body_set *set = volley->set;
    do {
        rest->first += LANES;
        rest->lanes = sight(set->x.at, set->y.at, rest);
        rest->lanes = confirm(set, rest);
        try_sighting(volley, rest);
    } while (reaches_past(set->y.at, rest));
}

// Gives the new end of the queue.
LANE_FUNCTION probe *queue(probe *end, const probe *seen, uint32_t lanes)
{
    end->corridor = seen->corridor;
    end->first = seen->first;
    end->lanes = lanes;
    return end + (lanes != 0);
}

// Binary searches, all in step, until a few vectors hold what is left.
LANE_FUNCTION void seek_tops(const int32_t *ys, probe *probes, const probe *end, uint32_t longest)
{
    for (; longest > GRID_OVERRUN; longest -= longest / 2) {
        for (probe *probe = probes; probe < end; probe++) {
            const uint32_t half = probe->unsure / 2;
            probe->first +=
                only_if(ys[probe->first + half] < probe->top - (GRID_Y_SLACK << GRID_SHIFT), half);
            probe->unsure -= half;
        }
    }
    for (probe *probe = probes; probe < end; probe++) {
        uint64_t above = 0;
        for (uint32_t i = 0; i < GRID_OVERRUN; i += LANES)
            above |= (uint64_t)lane_bits(less_i(load8_i(ys + probe->first + i), splat_i(probe->top))) << i;
        probe->first = min_u(probe->first + (uint32_t)lowest_bit(~above), probe->end);
    }
}

LANE_FUNCTION void try_probes(volley *volley, const probe *end)
{
    const body_set *set = volley->set;
    const int32_t *xs = set->x.at, *ys = set->y.at;
    probe *sighted = volley->sightings, *confirmed = volley->sightings;
    for (probe *probe = volley->probes; probe < end; probe++) {
        sighted = queue(sighted, probe, sight(xs, ys, probe));
        if (__builtin_expect(reaches_past(ys, probe), 0))
            try_the_rest(volley, probe);
    }
    for (const probe *seen = volley->sightings; seen < sighted; seen++) {
        __builtin_prefetch(&set->bodies.at[seen->first + (uint32_t)lowest_bit(seen->lanes)]);
        confirmed = queue(confirmed, seen, confirm(set, seen));
    }
    for (const probe *seen = volley->sightings; seen < confirmed; seen++)
        try_sighting(volley, seen);
}

// Turns a probe to a corridor's next column. False if there is none, or nothing there could be hit sooner.
LANE_FUNCTION bool advance(corridor *corridor, const column *columns, span level, probe *probe)
{
    const uint32_t next = corridor->column;
    const column *own = &columns[min_u(next, level.end - 1)];
    const float near = corridor->near + (float)((int32_t)own->key - corridor->home) * corridor->pitch;
    const float line = near * corridor->slope;
    corridor->column = next + (uint32_t)corridor->heading;
    probe->corridor = corridor;
    probe->top = (int32_t)(corridor->start.y + (int64_t)max_f(line + corridor->upper, corridor->top));
    probe->bottom = (int32_t)(corridor->start.y + (int64_t)min_f(line + corridor->lower, corridor->bottom));
    probe->first = own[0].first;
    probe->end = own[1].first;
    probe->unsure = probe->end - probe->first;
    return (next - level.first < level.end - level.first) & (near <= corridor->limit);
}

LANE_FUNCTION void enter_level(corridor *corridor, const body_set *set, uint32_t index)
{
    const level *level = &set->levels[index];
    const int32_t heading = corridor->heading, leftward = heading < 0;
    const float reach = corridor->reach = corridor->width + level->largest / GRID_UNIT;
    const uint32_t key = column_key(set, index, (corridor->start.x - heading * (int32_t)reach) >> GRID_SHIFT);
    const int32_t edge = column_left(set, (column){key, 0}) + leftward * level->width;
    const float fall = ((float)level->width / GRID_UNIT + 2 * reach) * corridor->slope;
    corridor->column = level->first_column;
    corridor->home = (int32_t)key;
    corridor->near = (float)((edge * (1 << GRID_SHIFT) - corridor->start.x) * heading) - reach;
    corridor->pitch = (float)(heading * level->width) / GRID_UNIT;
    corridor->upper = (fall - fabsf(fall)) / 2 - reach;
    corridor->lower = (fall + fabsf(fall)) / 2 + reach;
}

// Brings each corridor to the first column that is not behind it. These binary searches go in step too.
LANE_FUNCTION void seek_columns(volley *volley, span level, uint32_t count)
{
    const column *columns = volley->set->columns.at;
    corridor *const end = volley->corridors + count;
    for (uint32_t unsure = level.end - level.first; unsure > 1; unsure -= unsure / 2)
        for (corridor *each = volley->corridors; each < end; each++)
            each->column +=
                only_if((int32_t)columns[each->column + unsure / 2].key <= each->home, unsure / 2);
    for (corridor *each = volley->corridors; each < end; each++) {
        const bool behind = ((int32_t)columns[each->column].key - each->home) * each->heading < 0;
        each->column += only_if(behind, (uint32_t)each->heading);
    }
}

LANE_FUNCTION void cross_level(volley *volley, uint32_t level, uint32_t count)
{
    const body_set *set = volley->set;
    const span columns = {set->levels[level].first_column, set->levels[level].end_column};
    const column *all = set->columns.at;
    probe *end = volley->probes;
    for (uint32_t cast = 0; cast < count; cast++) {
        corridor *corridor = end->corridor = &volley->corridors[cast];
        enter_level(corridor, set, level);
        end_at(corridor, volley->casts[cast].fraction);
        end += corridor->mask != 0;
    }
    seek_columns(volley, columns, count);
    while (end > volley->probes) {
        probe *kept = volley->probes;
        uint32_t longest = 0;
        for (const probe *each = volley->probes; each < end; each++) {
            const bool goes_on = advance(each->corridor, all, columns, kept);
            longest = max_u(longest, kept->unsure);
            kept += goes_on;
        }
        end = kept;
        seek_tops(set->y.at, volley->probes, end, longest);
        try_probes(volley, end);
    }
}

LANE_FUNCTION void open_corridor(corridor *corridor, const body_cast *cast)
{
    const vec move = {(float)cast->segment.move.x, (float)cast->segment.move.y};
    corridor->start = grid_point(position_from_point(cast->segment.from));
    corridor->direction = vec_unit_or(move, (vec){1, 0});
    corridor->width =
        (cast->segment.radius + cast->slack + ROUNDING + ROUNDING_PER_PX * vec_length(move)) / GRID_UNIT;
    // The run is never 0, so that an upright cast has a slope too.
    corridor->move = (vec){fabsf(move.x) / GRID_UNIT + 1, move.y / GRID_UNIT};
    corridor->slope = corridor->move.y / corridor->move.x;
    corridor->mask = cast->mask;
    corridor->heading = 1 - 2 * (move.x < 0);
}

void KERNEL(sl_cast_bodies)(const bodies *bodies, body_cast *casts, uint32_t count)
{
    volley volley;
    volley.bodies = bodies;
    volley.casts = casts;
    for (uint32_t cast = 0; cast < count; cast++)
        open_corridor(&volley.corridors[cast], &casts[cast]);
    for (const body_set *set = bodies->sets; set < bodies->sets + SET_PROJECTILES; set++) {
        volley.set = set;
        for (uint32_t level = 0; level < set->level_count; level++)
            cross_level(&volley, level, count);
        for (uint32_t i = set->sorted; i < set->bodies.count; i++)
            for (uint32_t cast = 0; cast < count; cast++)
                if (set->bodies.at[i].category & casts[cast].mask)
                    try_body(bodies, &casts[cast], &set->bodies.at[i]);
    }
}
