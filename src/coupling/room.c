#include "coupling/room.h"

#include "coupling/flood.h"

#include <stdlib.h>

enum {
    MAX_DIG = 16384,     // px straight up
    ESCAPE_REACH = 16,   // px
    SIFTING_SPREAD = 16, // a grain that sifts takes one in this many of the places that it passes
    SEEP_BELOW = 32      // px; the rest of the window of a flood lies above
};

static const terrain *terrain_of(const cover_reader *reader)
{
    return reader->cover->bodies->terrain;
}

static bool is_porous(const terrain *terrain, cell at)
{
    if (kind_at(terrain, at) != SILT_KIND_SOLID)
        return true;
    const pixel found = terrain_pixel(terrain, at);
    return packed_state(found.packed_color) == RUBBLE &&
           terrain->materials.defs[found.material].lifetime == 0;
}

bool sl_way_is_clear(cover_reader *reader, cell from, cell to, uint32_t excepted)
{
    const terrain *terrain = terrain_of(reader);
    const int32_t across = abs(to.x - from.x), down = abs(to.y - from.y);
    for (int32_t x = 0, y = 0; x + y < across + down;) {
        if ((2 * x + 1) * down < (2 * y + 1) * across)
            x++;
        else
            y++;
        const cell at = {from.x + (to.x < from.x ? -x : x), from.y + (to.y < from.y ? -y : y)};
        if (kind_at(terrain, at) != SILT_KIND_SOLID ? is_covered(reader, at, false)
                                                    : terrain_surface(terrain, at) != excepted)
            return false;
    }
    return true;
}

// Leaves a wall through its own material only, so that a steel floor under painted dirt still holds.
static bool leave_wall(cover_reader *reader, cell from, cell *open)
{
    const terrain *terrain = terrain_of(reader);
    const uint32_t material = terrain_pixel(terrain, from).material;
    for (int32_t distance = 1; distance <= ESCAPE_REACH; distance++) {
        for (int32_t y = -distance; y <= distance; y++) {
            for (int32_t side = -1; side <= 1; side += 2) {
                *open = (cell){from.x + side * (distance - abs(y)), from.y + y};
                if (box_holds(terrain->bounds, *open) && !terrain_has(terrain, MASK_SOLID, *open) &&
                    sl_way_is_clear(reader, from, *open, material))
                    return true;
            }
        }
    }
    return false;
}

bool sl_dig_out(cover_reader *reader, cell from, cell *open)
{
    const terrain *terrain = terrain_of(reader);
    if (!is_porous(terrain, from))
        return leave_wall(reader, from, open);
    for (*open = from; from.y - open->y < MAX_DIG; open->y--) {
        if (!is_porous(terrain, *open) || is_covered(reader, *open, false))
            return false;
        if (!terrain_has(terrain, MASK_SOLID, *open))
            return true;
    }
    return false;
}

// Solid pixels are looked at when they are reached, since they may be rubble.
static flood_row read_seep_row(const flood *flood, const page *page, int32_t y)
{
    const uint64_t loose = page->masks[MASK_LOOSE][y];
    const uint64_t filled = page->masks[MASK_SOLID][y] | page->masks[MASK_OPAQUE][y] | loose;
    return (flood_row){.passable = loose | ~filled,
                       .doubtful = filled & ~loose,
                       .goals = ~filled | (flood->for_powder ? page->masks[MASK_LIQUID][y] : 0)};
}

static bool seeps_through(const flood *flood, cell at)
{
    return is_porous(terrain_of(flood->reader), at);
}

static bool seep(flood seeping, cell from, cell *room)
{
    seeping.above = MAX_FLOOD_ROWS - SEEP_BELOW;
    seeping.below = SEEP_BELOW;
    seeping.side = -1;
    seeping.read_row = read_seep_row;
    seeping.may_pass = seeps_through;
    return sl_flood(&seeping, from, room);
}

bool sl_seep(cover_reader *reader, cell from, cell *air)
{
    return seep((flood){.reader = reader}, from, air);
}

static bool is_picked(const flood *flood, cell at)
{
    return random_at(*(const uint64_t *)flood->context, at.x, at.y) % SIFTING_SPREAD == 0;
}

bool sl_sift(cover_reader *reader, cell from, uint64_t key, cell *room)
{
    return seep((flood){.reader = reader, .context = &key, .for_powder = true, .suits = is_picked}, from,
                room);
}

bool sl_find_air(cover_reader *reader, cell from, uint64_t random, cell *air)
{
    static const cell SIDES[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const terrain *terrain = reader->cover->bodies->terrain;
    *air = from;
    for (uint64_t turn = 0; kind_at(terrain, *air) != SILT_KIND_AIR || is_covered(reader, *air, false);
         turn++) {
        if (turn == COUNT_OF(SIDES))
            return false;
        const cell side = SIDES[(random + turn) % COUNT_OF(SIDES)];
        *air = (cell){from.x + side.x, from.y + side.y};
    }
    return true;
}
