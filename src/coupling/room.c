#include "coupling/room.h"

#include <stdlib.h>

enum {
    MAX_DIG = 16384,   // px straight up
    ESCAPE_REACH = 16, // px
    // Seeping stays in a window that is one word wide, and reaches this many px up and down.
    SEEP_ABOVE = 160,
    SEEP_BELOW = 32,
    SEEP_ROWS = SEEP_ABOVE + SEEP_BELOW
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

// The 64 pixels from (x, y) rightward that lie under a body or beyond the world.
static uint64_t barred_bits(cover_reader *reader, int32_t x, int32_t y)
{
    const int32_t shift = x & (TILE - 1);
    uint64_t words[2];
    for (int32_t i = 0; i < 2; i++) {
        const cell tile = tile_of((cell){x + i * TILE, y});
        words[i] =
            cover_read(reader, tile)->cover[y & (TILE - 1)] | terrain_outside(terrain_of(reader), tile.x, y);
    }
    return shift ? words[0] >> shift | words[1] << (TILE - shift) : words[0];
}

// One row of the window in which a particle seeps.
typedef struct seep_row {
    uint64_t air, passable;
    uint64_t untested; // solid pixels, which are looked at when they are reached, since they may be rubble
    uint64_t reached;
} seep_row;

static seep_row read_seep_row(cover_reader *reader, int32_t x, int32_t y)
{
    const terrain *terrain = terrain_of(reader);
    const uint64_t free = ~barred_bits(reader, x, y), loose = terrain_bits(terrain, MASK_LOOSE, x, y);
    const uint64_t filled =
        terrain_bits(terrain, MASK_SOLID, x, y) | terrain_bits(terrain, MASK_OPAQUE, x, y) | loose;
    return (seep_row){
        .air = free & ~filled, .passable = free & (loose | ~filled), .untested = free & filled & ~loose};
}

// The flood grows by one pixel in each round, a word at a time.
bool sl_seep(cover_reader *reader, cell from, cell *air)
{
    const cell corner = {from.x - TILE / 2, from.y - SEEP_ABOVE};
    seep_row rows[SEEP_ROWS + 1] = {0};
    int32_t top = SEEP_ABOVE, bottom = SEEP_ABOVE;
    rows[top] = read_seep_row(reader, corner.x, from.y);
    rows[top].reached = bit(TILE / 2);
    for (bool grew = true; grew;) {
        if (top > 0 && rows[top].reached) {
            top--;
            rows[top] = read_seep_row(reader, corner.x, corner.y + top);
        }
        if (bottom < SEEP_ROWS - 1 && rows[bottom].reached) {
            bottom++;
            rows[bottom] = read_seep_row(reader, corner.x, corner.y + bottom);
        }
        grew = false;
        uint64_t above = 0;
        for (int32_t y = top; y <= bottom; y++) {
            seep_row *row = &rows[y];
            const uint64_t old = row->reached, touched = above | old << 1 | old >> 1 | row[1].reached;
            EACH_BIT (x, touched & row->untested)
                if (is_porous(terrain_of(reader), (cell){corner.x + x, corner.y + y}))
                    row->passable |= bit(x);
            row->untested &= ~touched;
            row->reached |= touched & row->passable;
            if (row->reached & ~old & row->air) {
                *air = (cell){corner.x + lowest_bit(row->reached & ~old & row->air), corner.y + y};
                return true;
            }
            grew |= row->reached != old;
            above = old;
        }
    }
    return false;
}
