#include "bodies/footprint/nearby.h"

#include "base/lanes.h"

enum {
    MAX_UNSOUGHT = 32, // columns with no more bodies than this in all are tested from end to end
    GROUP_SIZE = 64    // a group is handed over once it has this many bodies
};

typedef struct search {
    box pixels;
    group_visitor *visit;
    void *context;
    body_group group;
    const body *found[GROUP_SIZE + LANES];
} search;

static bool hand_over(search *search)
{
    const body_group group = search->group;
    search->group.count = 0;
    return group.count == 0 || search->visit(search->context, group);
}

static void add_body(search *search, const body *body)
{
    search->found[search->group.count] = body;
    search->group.count += !(body->flags & (BODY_REMOVED | BODY_INTANGIBLE));
}

// Returns a bit for each of eight sorted bodies whose box, as box_around gives it, touches some pixels.
static uint32_t touching_bits(const body_set *set, uint32_t first, box pixels)
{
    const i32x8 x = load8_i(&set->x.at[first]) >> GRID_SHIFT, y = load8_i(&set->y.at[first]) >> GRID_SHIFT;
    const i32x8 reach = to_int(load8(&set->radius.at[first])) + 1;
    // A difference is negative where a body lies beyond that side.
    return ~lane_bits((x + reach - pixels.x0) | (y + reach - pixels.y0) | (pixels.x1 - 1 - x + reach) |
                      (pixels.y1 - 1 - y + reach));
}

// Tests the sorted bodies in a range, up to the first that lies `below` a y in grid units.
static bool search_range(search *search, const body_set *set, span range, int32_t below)
{
    for (uint32_t first = range.first; first < range.end && set->y.at[first] < below; first += LANES) {
        const uint32_t live = (1U << min_u(range.end - first, LANES)) - 1;
        EACH_BIT (lane, touching_bits(set, first, search->pixels) & live)
            add_body(search, &set->bodies.at[first + (uint32_t)lane]);
        if (search->group.count >= GROUP_SIZE && !hand_over(search))
            return false;
    }
    return true;
}

static bool search_level(search *search, const body_set *set, uint32_t level, box centers)
{
    const span numbers = sl_set_columns(set, level, centers.x0, centers.x1 - 1);
    const column *columns = set->columns.at;
    if (numbers.first == numbers.end)
        return true;
    const span all = {columns[numbers.first].first, columns[numbers.end].first};
    if (all.end - all.first <= MAX_UNSOUGHT)
        return search_range(search, set, all, INT32_MAX);
    const int32_t above = (centers.y0 - GRID_Y_SLACK) * (1 << GRID_SHIFT),
                  below = (centers.y1 + GRID_Y_SLACK) * (1 << GRID_SHIFT);
    for (uint32_t i = numbers.first; i < numbers.end; i++) {
        const span own = {columns[i].first, columns[i + 1].first};
        if (!search_range(search, set, (span){seek_y(set->y.at, own, above, 2), own.end}, below))
            return false;
    }
    return true;
}

static bool search_set(search *search, const body_set *set)
{
    const box grid = {-GRID_OUTSIDE, -GRID_OUTSIDE, SILT_MAX_WORLD_SIZE + GRID_OUTSIDE,
                      SILT_MAX_WORLD_SIZE + GRID_OUTSIDE};
    for (uint32_t level = 0; level < set->level_count; level++) {
        const box centers =
            box_intersect(box_grow(search->pixels, (int32_t)set->levels[level].largest + 1), grid);
        if (!box_is_empty(centers) && !search_level(search, set, level, centers))
            return false;
    }
    for (uint32_t i = set->sorted; i < set->bodies.count; i++) {
        const body *body = &set->bodies.at[i];
        if (!box_is_empty(box_intersect(search->pixels, box_around(body->at, body->radius))))
            add_body(search, body);
        if (search->group.count >= GROUP_SIZE && !hand_over(search))
            return false;
    }
    return hand_over(search);
}

bool sl_visit_nearby(const bodies *bodies, box pixels, group_visitor *visit, void *context)
{
    search search;
    search.pixels = pixels;
    search.visit = visit;
    search.context = context;
    for (set_name set = 0; set < SET_PROJECTILES; set++) {
        search.group = (body_group){search.found, 0, set};
        if (bodies->sets[set].living > 0 && !search_set(&search, &bodies->sets[set]))
            return false;
    }
    return true;
}
