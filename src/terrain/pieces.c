// Flooding tiles of masks in turn, and keeping the floods and their families in disjoint sets.
#include "terrain/pieces.h"

#include "terrain/terrain.h"

#define NO_PART UINT32_MAX

enum {
    // A flood that has spread over this many parts of tiles is taken to be held. This bounds the search in a
    // thin web, which has few pixels for its extent. The largest shape has 256 tiles.
    MAX_FLOOD_PARTS = 4096
};

typedef enum part_kind {
    PART_GROUND,
    PART_REMOVED,
    PART_KINDS
} part_kind;

typedef struct search_tile {
    uint64_t unclaimed[PART_KINDS][TILE]; // pixels that are in no part yet
    uint64_t made[TILE];
    uint32_t first_part;
} search_tile;

typedef enum flood_state {
    FLOOD_OPEN,
    FLOOD_HELD,
    FLOOD_SPENT // it has run out without being held
} flood_state;

typedef struct flood {
    uint32_t parent; // a part; the other members hold only where this is the part itself
    flood_state state;
    uint32_t pixel_count, part_count;
    uint32_t first_waiting, last_waiting; // the queue of its parts whose neighbours are not yet known
    bool has_old_pixels;
} flood;

typedef struct family {
    uint32_t parent; // as in a flood
    uint32_t open_floods;
    uint32_t largest; // the spent flood with old pixels that has the most pixels, or NO_PART
    bool has_held;
} family;

// The connected pixels of one kind within a tile. Each part starts as a flood and a family of its own.
typedef struct search_part {
    uint32_t tile;
    part_kind kind;
    int32_t top, bottom; // its rows within the tile
    uint32_t first_row;  // in the search's `rows`
    uint32_t next_in_tile, next_waiting;
    uint32_t next_in_flood; // a ring
    flood flood;
    family family;
} search_part;

// Disjoint sets

static uint32_t flood_root(const piece_search *search, uint32_t part)
{
    search_part *parts = search->parts.at;
    while (parts[part].flood.parent != part) {
        parts[part].flood.parent = parts[parts[part].flood.parent].flood.parent; // path halving
        part = parts[part].flood.parent;
    }
    return part;
}

static flood *flood_of(const piece_search *search, uint32_t part)
{
    return &search->parts.at[flood_root(search, part)].flood;
}

static family *family_of(const piece_search *search, uint32_t part)
{
    search_part *parts = search->parts.at;
    while (parts[part].family.parent != part) {
        parts[part].family.parent = parts[parts[part].family.parent].family.parent;
        part = parts[part].family.parent;
    }
    return &parts[part].family;
}

static uint32_t size_of(const piece_search *search, uint32_t spent)
{
    return spent == NO_PART ? 0 : search->parts.at[spent].flood.pixel_count;
}

static void join_families(const piece_search *search, uint32_t first, uint32_t second)
{
    family *a = family_of(search, first), *b = family_of(search, second);
    if (a == b)
        return;
    if (b->parent < a->parent)
        SWAP(a, b);
    b->parent = a->parent;
    a->open_floods += b->open_floods;
    a->has_held |= b->has_held;
    if (size_of(search, b->largest) > size_of(search, a->largest))
        a->largest = b->largest;
}

static void hold(const piece_search *search, uint32_t part)
{
    flood *flood = flood_of(search, part);
    family_of(search, part)->open_floods -= flood->state == FLOOD_OPEN;
    family_of(search, part)->has_held = true;
    flood->state = FLOOD_HELD;
}

// Neither flood is spent, because a spent one has already met all that it touches.
static void join_floods(const piece_search *search, uint32_t first, uint32_t second)
{
    flood *a = flood_of(search, first), *b = flood_of(search, second);
    if (a == b)
        return;
    if (b->parent < a->parent)
        SWAP(a, b);
    search_part *parts = search->parts.at;
    const bool held = b->state == FLOOD_HELD;
    family_of(search, first)->open_floods -= !held;
    SWAP(parts[a->parent].next_in_flood, parts[b->parent].next_in_flood);
    b->parent = a->parent;
    a->pixel_count += b->pixel_count;
    a->part_count += b->part_count;
    a->has_old_pixels |= b->has_old_pixels;
    if (a->first_waiting == NO_PART)
        a->first_waiting = b->first_waiting;
    else if (b->first_waiting != NO_PART)
        parts[a->last_waiting].next_waiting = b->first_waiting;
    if (b->first_waiting != NO_PART)
        a->last_waiting = b->last_waiting;
    if (held || a->pixel_count > search->source.max_pixels || a->part_count > MAX_FLOOD_PARTS)
        hold(search, first);
}

// Parts

// Returns a tile's number, and reads it if it is new. NOT_IN_MAP means no memory.
static uint32_t open_tile(piece_search *search, cell at)
{
    uint32_t number = cell_map_find(&search->index, at);
    if (number != NOT_IN_MAP)
        return number;
    if (ARRAY_RESERVE(search->heap, search->tiles, search->tiles.count + 1))
        number = sl_cell_map_add(&search->index, search->heap, at);
    search->failed |= number == NOT_IN_MAP;
    if (number == NOT_IN_MAP)
        return number;
    search_tile *tile = &search->tiles.at[search->tiles.count++];
    *tile = (search_tile){.first_part = NO_PART};
    search->source.read(search->source.context, at, tile->unclaimed[PART_GROUND]);
    return number;
}

static uint64_t widen(uint64_t row)
{
    return row | row << 1 | row >> 1;
}

// Moves the pixels that are connected to one seed from `unclaimed` to `taken`, and returns a bit for each of
// their rows.
static uint64_t take_connected(uint64_t unclaimed[TILE], cell seed, uint64_t taken[TILE])
{
    taken[seed.y] = runs_touching(bit(seed.x), unclaimed[seed.y]);
    unclaimed[seed.y] &= ~taken[seed.y];
    uint64_t used = bit(seed.y);
    for (uint64_t grown = used; grown;) {
        const int32_t from = lowest_bit(grown);
        grown ^= bit(from);
        for (int32_t y = from - 1; y <= from + 1; y += 2) {
            const uint64_t seeds = y >= 0 && y < TILE ? widen(taken[from]) & unclaimed[y] : 0;
            if (!seeds)
                continue;
            const uint64_t reached = seeds == unclaimed[y] ? seeds : runs_touching(seeds, unclaimed[y]);
            taken[y] |= reached;
            unclaimed[y] &= ~reached;
            grown |= bit(y);
        }
        used |= grown;
    }
    return used;
}

static const uint64_t *rows_of(const piece_search *search, const search_part *part)
{
    return search->rows.at + part->first_row;
}

static box part_bounds(const piece_search *search, const search_part *part)
{
    const box tile = tile_pixels(search->index.cells.at[part->tile]);
    uint64_t columns = 0;
    for (int32_t y = 0; y < part->bottom - part->top; y++)
        columns |= rows_of(search, part)[y];
    return (box){tile.x0 + lowest_bit(columns), tile.y0 + part->top, tile.x0 + highest_bit(columns) + 1,
                 tile.y0 + part->bottom};
}

// Makes a part of the unclaimed pixels that are connected to a seed. NO_PART means no memory.
static uint32_t claim(piece_search *search, uint32_t tile_number, part_kind kind, cell seed)
{
    if (!ARRAY_RESERVE(search->heap, search->parts, search->parts.count + 1) ||
        !ARRAY_RESERVE(search->heap, search->rows, (size_t)search->rows.count + TILE) ||
        !ARRAY_RESERVE(search->heap, search->open, search->open.count + 1)) {
        search->failed = true;
        return NO_PART;
    }
    search_tile *tile = &search->tiles.at[tile_number];
    uint64_t taken[TILE] = {0};
    const uint64_t used = take_connected(tile->unclaimed[kind], seed, taken);
    const uint32_t number = search->parts.count++;
    search_part *part = &search->parts.at[number];
    *part = (search_part){
        .tile = tile_number,
        .kind = kind,
        .top = lowest_bit(used),
        .bottom = highest_bit(used) + 1,
        .first_row = search->rows.count,
        .next_in_tile = tile->first_part,
        .next_waiting = NO_PART,
        .next_in_flood = number,
        .flood = {.parent = number,
                  .state = kind == PART_GROUND ? FLOOD_OPEN : FLOOD_HELD,
                  .part_count = 1,
                  .first_waiting = number,
                  .last_waiting = number},
        .family = {.parent = number, .open_floods = kind == PART_GROUND, .largest = NO_PART},
    };
    tile->first_part = number;
    for (int32_t y = part->top; y < part->bottom; y++) {
        search->rows.at[search->rows.count++] = taken[y];
        part->flood.pixel_count += (uint32_t)count_bits(taken[y]);
        part->flood.has_old_pixels |= (taken[y] & ~tile->made[y]) != 0;
    }
    // Removed pixels at the edge count too, or a pillar that has lost its foot would stay as the largest.
    const box frame = search->source.frame;
    if ((!box_is_empty(frame) && !box_contains(box_grow(frame, -1), part_bounds(search, part))) ||
        (kind == PART_GROUND && part->flood.pixel_count > search->source.max_pixels))
        hold(search, number);
    if (part->flood.state == FLOOD_OPEN)
        search->open.at[search->open.count++] = number;
    return number;
}

// Gives the pixels of the tile `offset` tiles away that touch a part, and returns a bit for each of their
// rows.
static uint64_t halo_in(const piece_search *search, const search_part *part, cell offset, uint64_t halo[TILE])
{
    // The part's rows, counted from the top of that tile.
    const int32_t top = part->top - offset.y * TILE, bottom = part->bottom - offset.y * TILE;
    const uint64_t *rows = rows_of(search, part);
    uint64_t used = 0;
    for (int32_t y = max_i(top - 1, 0); y < min_i(bottom + 1, TILE); y++) {
        uint64_t near = 0;
        for (int32_t from = max_i(y - 1, top); from < min_i(y + 2, bottom); from++)
            near |= rows[from - top];
        halo[y] = offset.x == 0 ? widen(near) : offset.x < 0 ? near << (TILE - 1) : near >> (TILE - 1);
        used |= (uint64_t)(halo[y] != 0) << y;
    }
    return used;
}

static void link_parts(const piece_search *search, uint32_t part, uint32_t other)
{
    join_families(search, part, other);
    if (search->parts.at[part].kind == PART_GROUND && search->parts.at[other].kind == PART_GROUND)
        join_floods(search, part, other);
}

static void meet_in_tile(piece_search *search, uint32_t part, uint32_t tile, const uint64_t halo[TILE],
                         uint64_t used)
{
    for (uint32_t i = search->tiles.at[tile].first_part; i != NO_PART; i = search->parts.at[i].next_in_tile) {
        const search_part *other = &search->parts.at[i];
        uint64_t shared = 0;
        EACH_BIT (y, used & bit_span(other->top, other->bottom))
            shared |= halo[y] & rows_of(search, other)[y - other->top];
        if (shared)
            link_parts(search, part, i);
    }
    EACH_BIT (y, used) {
        for (uint64_t seeds;
             !search->failed && (seeds = halo[y] & search->tiles.at[tile].unclaimed[PART_GROUND][y]);) {
            const uint32_t other = claim(search, tile, PART_GROUND, (cell){lowest_bit(seeds), y});
            if (other != NO_PART)
                link_parts(search, part, other);
        }
    }
}

// Links a part with all that it touches. Ground cannot touch other ground within its own tile.
static void meet_neighbors(piece_search *search, uint32_t part)
{
    const cell at = search->index.cells.at[search->parts.at[part].tile];
    for (int32_t i = 0; i < 9; i++) {
        const cell offset = {i % 3 - 1, i / 3 - 1};
        if (offset.x == 0 && offset.y == 0 && search->parts.at[part].kind == PART_GROUND)
            continue;
        uint64_t halo[TILE];
        const uint64_t used = halo_in(search, &search->parts.at[part], offset, halo);
        const uint32_t tile = used ? open_tile(search, (cell){at.x + offset.x, at.y + offset.y}) : NOT_IN_MAP;
        if (tile != NOT_IN_MAP)
            meet_in_tile(search, part, tile, halo, used);
    }
}

// Floods

static void add_part_to(const piece_search *search, const search_part *part, uint64_t rows[TILE])
{
    for (int32_t y = part->top; y < part->bottom; y++)
        rows[y] |= rows_of(search, part)[y - part->top];
}

// Anchors have no mask, so their pixels are read only for a flood that has run out.
static bool is_anchored(const piece_search *search, uint32_t root)
{
    if (!search->source.anchors)
        return false;
    uint32_t number = root;
    do {
        const search_part *part = &search->parts.at[number];
        uint64_t rows[TILE] = {0};
        add_part_to(search, part, rows);
        if (search->source.anchors(search->source.context, search->index.cells.at[part->tile], rows))
            return true;
        number = part->next_in_flood;
    } while (number != root);
    return false;
}

static void close_flood(const piece_search *search, uint32_t root)
{
    if (is_anchored(search, root)) {
        hold(search, root);
        return;
    }
    flood *flood = flood_of(search, root);
    family *family = family_of(search, root);
    flood->state = FLOOD_SPENT;
    family->open_floods--;
    if (flood->has_old_pixels && flood->pixel_count > size_of(search, family->largest))
        family->largest = root;
}

static bool must_go_on(const piece_search *search, uint32_t root)
{
    const flood *flood = flood_of(search, root);
    const family *family = family_of(search, root);
    return family->open_floods > 1 || family->has_held || !flood->has_old_pixels ||
           flood->pixel_count <= size_of(search, family->largest);
}

static void advance(piece_search *search, uint32_t root)
{
    flood *flood = flood_of(search, root);
    const uint32_t part = flood->first_waiting;
    if (part == NO_PART) {
        close_flood(search, root);
        return;
    }
    flood->first_waiting = search->parts.at[part].next_waiting;
    meet_neighbors(search, part);
}

// Gives each open flood one turn. Returns false if none needed it.
static bool run_round(piece_search *search)
{
    bool advanced = false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < search->open.count && !search->failed; i++) {
        const uint32_t root = search->open.at[i];
        const flood *flood = &search->parts.at[root].flood;
        if (flood->parent != root || flood->state != FLOOD_OPEN)
            continue;
        search->open.at[kept++] = root;
        if (must_go_on(search, root)) {
            advance(search, root);
            advanced = true;
        }
    }
    search->open.count = kept;
    return advanced;
}

// Results

static void collect_piece(piece_search *search, uint32_t root)
{
    piece found = {.tiles = {search->piece_tiles.count, search->piece_tiles.count},
                   .pixel_count = search->parts.at[root].flood.pixel_count,
                   .bounds = part_bounds(search, &search->parts.at[root])};
    uint32_t number = root;
    do {
        const search_part *part = &search->parts.at[number];
        // The flooding is over, so a tile's `first_part` is free to say where its latest piece_tile is.
        uint32_t *place = &search->tiles.at[part->tile].first_part;
        if (*place == NO_PART || *place < found.tiles.first) {
            search->failed |= !ARRAY_PUSH(search->heap, search->piece_tiles,
                                          (piece_tile){.at = search->index.cells.at[part->tile]});
            if (search->failed)
                return;
            *place = found.tiles.end++;
        }
        add_part_to(search, part, search->piece_tiles.at[*place].rows);
        found.bounds = box_union(found.bounds, part_bounds(search, part));
        number = part->next_in_flood;
    } while (number != root);
    search->failed |= !ARRAY_PUSH(search->heap, search->pieces, found);
}

static void collect_pieces(piece_search *search)
{
    for (uint32_t i = 0; i < search->tiles.count; i++)
        search->tiles.at[i].first_part = NO_PART;
    for (uint32_t i = 0; i < search->parts.count && !search->failed; i++) {
        const flood *flood = &search->parts.at[i].flood;
        if (flood->parent != i || flood->state != FLOOD_SPENT)
            continue;
        const family *family = family_of(search, i);
        if (family->has_held || family->open_floods > 0 || family->largest != i)
            collect_piece(search, i);
    }
}

void sl_search_begin(piece_search *search, ground_source source)
{
    search->source = source;
    search->failed = false;
    sl_cell_map_clear(&search->index);
    search->tiles.count = search->parts.count = search->rows.count = search->open.count = 0;
    search->pieces.count = search->piece_tiles.count = 0;
}

void sl_search_seed(piece_search *search, cell tile, const uint64_t had[TILE], const uint64_t made[TILE])
{
    const uint32_t number = open_tile(search, tile);
    if (number == NOT_IN_MAP)
        return;
    search_tile *seeded = &search->tiles.at[number];
    for (int32_t y = 0; y < TILE; y++) {
        const uint64_t ground = seeded->unclaimed[PART_GROUND][y];
        seeded->unclaimed[PART_REMOVED][y] |= had ? had[y] & ~ground : 0;
        seeded->made[y] |= made ? made[y] & ground : 0;
    }
}

// Makes parts of a seeded tile's removed pixels, and of the ground that has new pixels.
static void claim_seeds(piece_search *search, uint32_t number)
{
    const search_tile *tile = &search->tiles.at[number];
    for (int32_t y = 0; y < TILE; y++) {
        for (uint64_t seeds; !search->failed && (seeds = tile->unclaimed[PART_REMOVED][y]);)
            claim(search, number, PART_REMOVED, (cell){lowest_bit(seeds), y});
        for (uint64_t seeds; !search->failed && (seeds = tile->unclaimed[PART_GROUND][y] & tile->made[y]);)
            claim(search, number, PART_GROUND, (cell){lowest_bit(seeds), y});
    }
}

bool sl_search_run(piece_search *search)
{
    for (uint32_t i = 0; i < search->tiles.count; i++)
        claim_seeds(search, i);
    const uint32_t seeded_parts = search->parts.count;
    for (uint32_t i = 0; i < seeded_parts && !search->failed; i++)
        if (search->parts.at[i].kind == PART_REMOVED)
            meet_neighbors(search, i);
    while (run_round(search))
        continue;
    collect_pieces(search);
    if (search->failed)
        search->pieces.count = 0;
    return !search->failed;
}

void sl_search_free(piece_search *search)
{
    sl_cell_map_free(&search->index, search->heap);
    ARRAY_FREE(search->heap, search->tiles);
    ARRAY_FREE(search->heap, search->parts);
    ARRAY_FREE(search->heap, search->rows);
    ARRAY_FREE(search->heap, search->open);
    ARRAY_FREE(search->heap, search->pieces);
    ARRAY_FREE(search->heap, search->piece_tiles);
}
