// Finding the bodies of a set near a box of pixels, eight at a time. Each user gets its own copy of the
// loops, with its visitor inlined.
#pragma once

#include "base/lanes.h"
#include "bodies/store/set.h"

enum {
    MAX_UNSOUGHT = 32 // columns with no more bodies than this in all are tested from end to end
};

// Takes some of the eight bodies from `first` on. They may be marked BODY_REMOVED. Returns false to end the
// search, as the functions below then do.
typedef bool lane_visitor(void *context, const body *first, uint32_t lanes);

// Returns a bit for each of eight sorted bodies whose box, as box_around gives it, touches some pixels.
LANE_FUNCTION uint32_t touching_bits(const body_set *set, uint32_t first, box pixels)
{
    const i32x8 x = load8_i(&set->x.at[first]) >> GRID_SHIFT, y = load8_i(&set->y.at[first]) >> GRID_SHIFT;
    const i32x8 reach = to_int(load8(&set->radius.at[first])) + 1;
    // A difference is negative where a body lies beyond that side.
    return ~lane_bits((x + reach - pixels.x0) | (y + reach - pixels.y0) | (pixels.x1 - 1 - x + reach) |
                      (pixels.y1 - 1 - y + reach));
}

LANE_FUNCTION bool search_level(const body_set *set, uint32_t level, box pixels, box centers,
                                lane_visitor *visit, void *context)
{
    const span numbers = sl_set_columns(set, level, centers.x0, centers.x1 - 1);
    const column *columns = set->columns.at;
    if (numbers.first == numbers.end)
        return true;
    const bool at_once = columns[numbers.end].first - columns[numbers.first].first <= MAX_UNSOUGHT;
    const int32_t above = (centers.y0 - GRID_Y_SLACK) * (1 << GRID_SHIFT),
                  below = at_once ? INT32_MAX : (centers.y1 + GRID_Y_SLACK) * (1 << GRID_SHIFT);
    for (uint32_t i = numbers.first, next; i < numbers.end; i = next) {
        next = at_once ? numbers.end : i + 1;
        const span own = {columns[i].first, columns[next].first};
        for (uint32_t first = at_once ? own.first : seek_y(set->y.at, own, above, 2);
             first < own.end && set->y.at[first] < below; first += LANES) {
            const uint32_t live = (1U << min_u(own.end - first, LANES)) - 1;
            if (!visit(context, &set->bodies.at[first], touching_bits(set, first, pixels) & live))
                return false;
        }
    }
    return true;
}

// Visits the bodies whose boxes, as box_around gives them, touch a box of pixels that is not empty.
LANE_FUNCTION bool search_set(const body_set *set, box pixels, lane_visitor *visit, void *context)
{
    const box grid = {-GRID_OUTSIDE, -GRID_OUTSIDE, SILT_MAX_WORLD_SIZE + GRID_OUTSIDE,
                      SILT_MAX_WORLD_SIZE + GRID_OUTSIDE};
    for (uint32_t level = 0; level < set->level_count; level++) {
        const box centers = box_intersect(box_grow(pixels, (int32_t)set->levels[level].largest + 1), grid);
        if (!box_is_empty(centers) && !search_level(set, level, pixels, centers, visit, context))
            return false;
    }
    for (uint32_t i = set->sorted; i < set->bodies.count; i++) {
        const body *body = &set->bodies.at[i];
        if (!box_is_empty(box_intersect(pixels, box_around(body->at, body->radius))) &&
            !visit(context, body, 1))
            return false;
    }
    return true;
}

// Visits each living body whose bounding square may touch a box of pixels, until the visitor returns false.
// Bodies that have any of the flags in `skipped` are left out.
bool sl_set_visit(const body_set *set, uint32_t skipped, box pixels, body_visitor *visit, void *context);
