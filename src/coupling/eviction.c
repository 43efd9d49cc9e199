#include "coupling/eviction.h"

#include "coupling/flood.h"

enum {
    MAX_CLIMB = 4096,  // px through loose pixels
    SEARCH_REACH = 24, // px over and under the exit that are searched if the climb meets a dead end
    MAX_OVERLAP = 4    // px of other bodies' cover that an exit may cross, in the crease where two overlap
};

static const terrain *terrain_of(const cover_reader *reader)
{
    return reader->cover->bodies->terrain;
}

static bool can_make_room(const eviction *plan, part_handle part)
{
    return part.tile && (!plan->full || handle_part(part)->lake != plan->full);
}

static bool has_room(cover_reader *reader, const eviction *plan, cell at)
{
    const terrain *terrain = terrain_of(reader);
    const uint32_t kind = kind_at(terrain, at);
    const bool yields = kind == SILT_KIND_AIR || (kind == SILT_KIND_GAS && plan->kind != SILT_KIND_GAS) ||
                        (kind == SILT_KIND_LIQUID && can_make_room(plan, part_at(terrain, at)));
    return yields && !is_covered(reader, at, plan->kind == SILT_KIND_POWDER);
}

static bool is_passable(cover_reader *reader, cell at)
{
    const terrain *terrain = terrain_of(reader);
    return (terrain_has(terrain, MASK_LOOSE, at) || kind_at(terrain, at) != SILT_KIND_SOLID) &&
           !is_covered(reader, at, false);
}

// Returns at least those pixels of a page's row that make way. Gas makes no way for gas.
static uint64_t yielding_pixels(const page *page, int32_t y, const eviction *plan)
{
    const uint64_t gas_or_grains = page->masks[MASK_LOOSE][y] & ~page->masks[MASK_LIQUID][y];
    return ~(page->masks[MASK_SOLID][y] | (plan->kind == SILT_KIND_GAS ? gas_or_grains : 0));
}

// A quick test of a pixel and the two beside it. False means that none of them has room.
static bool may_have_room(cover_reader *reader, const eviction *plan, cell at)
{
    const int32_t x = at.x & (TILE - 1), y = at.y & (TILE - 1);
    if (x == 0 || x == TILE - 1)
        return true;
    const cell tile = tile_of(at);
    const cover_tile *cover = cover_read(reader, tile);
    const uint64_t free = yielding_pixels(terrain_page(terrain_of(reader), tile.x, tile.y), y, plan) &
                          ~(plan->kind == SILT_KIND_POWDER ? cover->skin : cover->cover)[y];
    return free >> (x - 1) & 7;
}

// Grains that arrive together spread to both sides, or they would build a spike.
static bool take_room_around(cover_reader *reader, eviction *plan, cell at)
{
    const cell places[] = {at, {at.x + plan->side, at.y}, {at.x - plan->side, at.y}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (has_room(reader, plan, places[i])) {
            plan->to = places[i];
            return true;
        }
    }
    return false;
}

// Goes up and aside by turns, or whichever way is open, in steps that share an edge.
static bool climb(cover_reader *reader, eviction *plan)
{
    cell at = plan->to;
    for (int32_t steps = 0; steps < MAX_CLIMB; steps++) {
        if (may_have_room(reader, plan, at) && take_room_around(reader, plan, at))
            return true;
        const cell up = {at.x, at.y - 1}, aside = {at.x + plan->side, at.y};
        const cell first = (at.x + at.y) & 1 ? aside : up, second = (at.x + at.y) & 1 ? up : aside;
        if (is_passable(reader, first))
            at = first;
        else if (is_passable(reader, second))
            at = second;
        else
            return false;
    }
    return false;
}

static flood_row read_nearby_row(const flood *flood, const page *page, int32_t y)
{
    return (flood_row){.passable = ~page->masks[MASK_SOLID][y] | page->masks[MASK_LOOSE][y],
                       .goals = yielding_pixels(page, y, flood->context)};
}

static bool suits_eviction(const flood *flood, cell at)
{
    return has_room(flood->reader, flood->context, at);
}

// Finds the nearest room in any direction, such as the wake of a body under a roof.
static bool search_nearby(cover_reader *reader, eviction *plan)
{
    const flood nearby = {.reader = reader,
                          .context = plan,
                          .above = SEARCH_REACH,
                          .below = SEARCH_REACH + 1,
                          .side = plan->side,
                          .for_powder = plan->kind == SILT_KIND_POWDER,
                          .read_row = read_nearby_row,
                          .suits = suits_eviction};
    cell room;
    if (!sl_flood(&nearby, plan->to, &room))
        return false;
    plan->to = room;
    return true;
}

static bool find_room(cover_reader *reader, eviction *plan, bool may_search)
{
    if (climb(reader, plan))
        return true;
    plan->side = -plan->side;
    return (may_search && search_nearby(reader, plan)) || climb(reader, plan);
}

bool sl_resume_eviction(cover_reader *reader, eviction *plan)
{
    return find_room(reader, plan, !plan->can_wait);
}

// Follows a straight line to the first pixel that no body covers.
static bool find_exit(cover_reader *reader, const footprint *body, vec direction, eviction *plan)
{
    const float across = fabsf(direction.x), down = fabsf(direction.y);
    cell at = plan->from;
    for (int32_t x = 0, y = 0, beyond = 0; is_covered(reader, at, false);) {
        if ((float)(2 * x + 1) * down < (float)(2 * y + 1) * across) {
            x++;
            at.x += direction.x < 0 ? -1 : 1;
        } else {
            y++;
            at.y += direction.y < 0 ? -1 : 1;
        }
        beyond += !footprint_holds(body, LAYER_SKIN, at);
        if (beyond > MAX_OVERLAP || kind_at(terrain_of(reader), at) == SILT_KIND_SOLID)
            return false;
    }
    plan->to = at;
    return true;
}

bool sl_plan_eviction(cover_reader *reader, const footprint *body, cell from, const lake *full,
                      eviction *plan)
{
    // The side that the pixel was on is the one that it faced before the body moved.
    const footprint before = footprint_before(body);
    const vec normal = footprint_normal(&before, from);
    *plan = (eviction){.from = from,
                       .normal = normal,
                       .full = full,
                       .can_wait = body_is_pebble(reader->cover->bodies, body->body),
                       .side = normal.x < 0 ? -1 : 1,
                       .kind = kind_at(terrain_of(reader), from)};
    // A pixel that is pinched against a wall is squeezed out along it.
    const vec ways[] = {normal, {(float)plan->side, 0}, {0, normal.y < 0 ? -1 : 1}};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        if (find_exit(reader, body, ways[i], plan))
            return find_room(reader, plan, true);
    return false;
}
