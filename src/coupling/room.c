// Finding room for a pixel that has none where it is.  No search here crosses a wall that it did not start
// in.
#include "coupling/exchange.h"
#include "terrain/overlap.h"
#include "terrain/read.h"

#include <stdlib.h>

enum {
    LONGEST_CLIMB = 16384, // px: how far through liquid the surface is sought
    ESCAPE_REACH = 16,     // px
    SEEP_WINDOW = 256,     // px: the side of the square, centred on its start, that seeping stays in
    COVERED_COST = 8       // a pixel under a body takes as long to look at as this many others
};

typedef struct probe {
    cell at;
    cover_search *search;
} probe;

static bool misses_pixel(void *context, const body *body)
{
    const probe *probe = context;
    if (!body_covers(body, probe->at, probe->search->skin))
        return true;
    probe->search->last = body;
    return false;
}

bool sl_is_uncovered(const coupling *coupling, cover_search *search, cell at)
{
    return !(search->last && body_covers(search->last, at, search->skin)) &&
           sl_bodies_visit(coupling->bodies, box_grow(cell_box(at), 1), misses_pixel, &(probe){at, search});
}

bool sl_has_room(const coupling *coupling, cell at)
{
    return is_vacant(coupling->terrain, at) && sl_is_uncovered(coupling, &(cover_search){0}, at);
}

bool sl_way_is_clear(const terrain *terrain, cell from, cell to, uint32_t excepted)
{
    const int32_t across = abs(to.x - from.x), down = abs(to.y - from.y);
    for (int32_t x = 0, y = 0; x + y < across + down;) {
        *((2 * x + 1) * down < (2 * y + 1) * across ? &x : &y) += 1;
        const cell at = {from.x + (to.x < from.x ? -x : x), from.y + (to.y < from.y ? -y : y)};
        if (kind_at(terrain, at) == SILT_KIND_SOLID &&
            (excepted == SILT_AIR || terrain_pixel(terrain, at).material != excepted))
            return false;
    }
    return true;
}

static bool can_rise(const terrain *terrain, cell from)
{
    return is_fluid(terrain, (cell){from.x, from.y - 1});
}

// Moves `at` to the nearest pixel of its row, through fluid, that has room or a way up.
static bool find_way_up(const coupling *coupling, cell *at, int32_t *budget)
{
    bool open[2] = {true, true};
    for (int32_t distance = 1; (open[0] || open[1]) && (*budget)-- > 0; distance++) {
        for (int side = 0; side < 2; side++) {
            const cell next = {at->x + (side ? distance : -distance), at->y};
            open[side] = open[side] && is_fluid(coupling->terrain, next);
            if (open[side] && (can_rise(coupling->terrain, next) || sl_has_room(coupling, next))) {
                *at = next;
                return true;
            }
        }
    }
    return false;
}

bool sl_find_surface(const coupling *coupling, cell from, cell *room)
{
    cover_search search = {0};
    cell at = from;
    for (int32_t budget = LONGEST_CLIMB; budget > 0; budget--) {
        if (is_vacant(coupling->terrain, at) && sl_is_uncovered(coupling, &search, at)) {
            *room = at;
            return true;
        }
        if (can_rise(coupling->terrain, at))
            at.y--;
        else if (!find_way_up(coupling, &at, &budget))
            return false;
    }
    return false;
}

static bool is_porous(const terrain *terrain, cell at)
{
    const pixel found = terrain_pixel(terrain, at);
    return kind_at(terrain, at) != SILT_KIND_SOLID || (packed_state(found.packed_color) == RUBBLE &&
                                                       terrain->materials.defs[found.material].lifetime == 0);
}

bool sl_dig_out(const terrain *terrain, cell from, cell *open)
{
    if (!is_porous(terrain, from))
        return sl_terrain_nearest_open(terrain, from, ESCAPE_REACH, open) &&
               box_holds(terrain->bounds, *open);
    for (*open = from; from.y - open->y < LONGEST_CLIMB && is_porous(terrain, *open); open->y--)
        if (!terrain_has(terrain, MASK_SOLID, *open))
            return true;
    return false;
}

bool sl_seep(coupling *coupling, cell from, int32_t *budget, cell *room)
{
    static const cell STEPS[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
    const box window = {from.x - SEEP_WINDOW / 2, from.y - SEEP_WINDOW / 2, from.x + SEEP_WINDOW / 2,
                        from.y + SEEP_WINDOW / 2};
    uint64_t seen[SEEP_WINDOW][SEEP_WINDOW / TILE] = {0};
    ARRAY(cell) queue = {0};
    bool found = false, going = ARRAY_PUSH(coupling->heap, queue, from);
    for (uint32_t next = 0; going && !found && next < queue.count; next++) {
        *room = queue.at[next];
        found = sl_has_room(coupling, *room);
        *budget -= is_vacant(coupling->terrain, *room) ? COVERED_COST : 1;
        for (size_t i = 0; i < COUNT_OF(STEPS) && going; i++) {
            const cell at = {room->x + STEPS[i].x, room->y + STEPS[i].y};
            if (!box_holds(window, at))
                continue;
            uint64_t *word = &seen[at.y - window.y0][(at.x - window.x0) / TILE];
            const uint64_t own = bit((at.x - window.x0) % TILE);
            if (!(*word & own) && is_porous(coupling->terrain, at))
                going = ARRAY_PUSH(coupling->heap, queue, at);
            *word |= own;
        }
    }
    ARRAY_FREE(coupling->heap, queue);
    return found;
}
