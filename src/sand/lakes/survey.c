#include "sand/lakes/survey.h"

#include "base/radix_sort.h"
#include "base/random.h"

#include <stdlib.h>

enum {
    MAX_LAYER_DEPTH = 1024, // px of lighter liquid that are looked through
    SPARE_OPENINGS = 4, // that a row gives beyond those that are wanted, since a few may prove to be taken
    PART_WORK = 8       // reading a part costs as much as this many sites
};

void sl_surveyor_reset(surveyor *surveyor, const terrain *terrain, barrier_source source,
                       barrier_lookup *known)
{
    surveyor->terrain = terrain;
    surveyor->source = source;
    surveyor->known = known;
    surveyor->sites.count = 0;
    surveyor->failed = false;
    sl_cell_map_clear(&surveyor->tiles);
}

void sl_surveyor_free(surveyor *surveyor, heap *heap)
{
    sl_cell_map_free(&surveyor->tiles, heap);
    ARRAY_FREE(heap, surveyor->barriers);
    ARRAY_FREE(heap, surveyor->sites);
    ARRAY_FREE(heap, surveyor->unranked);
    ARRAY_FREE(heap, surveyor->order);
    ARRAY_FREE(heap, surveyor->scratch);
}

const barriers *sl_barriers_of(surveyor *surveyor, cell tile)
{
    const struct tile *held = surveyor->known ? terrain_tile(surveyor->terrain, tile.x, tile.y) : NULL;
    const barriers *known = held ? surveyor->known(held) : NULL;
    if (known)
        return known;
    uint32_t number = cell_map_find(&surveyor->tiles, tile);
    if (number != NOT_IN_MAP)
        return &surveyor->barriers.at[number];
    heap *heap = surveyor->terrain->heap;
    if (!ARRAY_RESERVE(heap, surveyor->barriers, surveyor->tiles.cells.count + 1) ||
        (number = sl_cell_map_add(&surveyor->tiles, heap, tile)) == NOT_IN_MAP) {
        surveyor->failed = true;
        return NULL;
    }
    surveyor->source.find(surveyor->source.context, tile, &surveyor->barriers.at[number]);
    return &surveyor->barriers.at[number];
}

vacancy sl_vacancy(surveyor *surveyor, cell at)
{
    const terrain *terrain = surveyor->terrain;
    if (!box_holds(terrain->bounds, at))
        return VACANCY_NONE;
    const uint32_t kind = terrain->materials.kinds[terrain_pixel(terrain, at).material];
    const barriers *barriers =
        kind == SILT_KIND_AIR || kind == SILT_KIND_GAS ? sl_barriers_of(surveyor, tile_of(at)) : NULL;
    const int32_t x = at.x & (TILE - 1), y = at.y & (TILE - 1);
    if (!barriers || barriers->cover[y] >> x & 1)
        return VACANCY_NONE;
    return barriers->wet[y] >> x & 1 ? VACANCY_WET : VACANCY_DRY;
}

bool sl_climb_lighter_liquid(const terrain *terrain, cell at, float density, cell *top, float *weight)
{
    *weight = 0;
    for (*top = at; terrain_has(terrain, MASK_LIQUID, *top); top->y--) {
        const pixel over = terrain_pixel(terrain, *top);
        const float own = terrain->materials.defs[over.material].density;
        if (own >= density || packed_state(over.packed_color) || at.y - top->y >= MAX_LAYER_DEPTH)
            return false;
        *weight += own;
    }
    return true;
}

// One survey.
typedef struct search {
    surveyor *surveyor;
    const site_query *query;
    int32_t sign; // heads times this are smallest for the best sites
    float density;
} search;

static void add_site(const search *search, site site)
{
    surveyor *surveyor = search->surveyor;
    ++*search->query->work;
    if (search->sign * site.head <= search->sign * search->query->last_head)
        surveyor->failed |= !ARRAY_PUSH(surveyor->terrain->heap, surveyor->unranked, site);
}

// The site of a pixel of the surface, with the weight of the lighter liquid on it. False if it has none.
static bool weigh_surface(const search *search, cell at, site *site)
{
    cell top;
    float weight;
    if (!sl_climb_lighter_liquid(search->surveyor->terrain, (cell){at.x, at.y - 1}, search->density, &top,
                                 &weight))
        return false;
    *site = (struct site){.at = at,
                          .head = at.y * HEAD_ONE - (int32_t)(weight / search->density * HEAD_ONE),
                          .cover = at.y - 1 - top.y};
    *search->query->work += (uint32_t)site->cover / 4;
    return true;
}

static void add_vacant(const search *search, cell at, int32_t side)
{
    const vacancy vacancy = sl_vacancy(search->surveyor, at);
    if (vacancy == VACANCY_DRY || (vacancy == VACANCY_WET && !search->query->leveling))
        add_site(search, (site){.at = at,
                                .head = (at.y - (vacancy == VACANCY_WET ? WET_PENALTY : 0)) * HEAD_ONE,
                                .side = side});
}

// Liquid over the surface is an opening if it is lighter and can be lifted.
static void add_under_liquid(const search *search, cell surface)
{
    const cell over = {surface.x, surface.y - 1};
    site site = {.at = over, .head = surface.y * HEAD_ONE};
    if (search->query->leveling &&
        !(weigh_surface(search, surface, &site) &&
          sl_vacancy(search->surveyor, (cell){over.x, over.y - site.cover}) == VACANCY_DRY))
        return;
    site.at = over;
    site.head -= HEAD_ONE;
    add_site(search, site);
}

static void add_beside(const search *search, cell at, int32_t side)
{
    const terrain *terrain = search->surveyor->terrain;
    if (!terrain_has(terrain, MASK_LIQUID, at))
        add_vacant(search, at, side);
    else if (search->query->leveling && packed_state(terrain_pixel(terrain, at).packed_color))
        add_site(search, (site){.at = at, .head = at.y * HEAD_ONE, .side = side, .blocked = true});
}

// The pixels along one side of a part's tile that have its own liquid beyond them.
static uint64_t joined_edge(const terrain *terrain, part_handle handle, tile_side side)
{
    const cell next = tile_toward(handle.tile->at, side);
    uint64_t joined = 0;
    EACH_BIT (index, handle_part(handle)->links[side])
        joined |= terrain_tile(terrain, next.x, next.y)->labels->parts[index].edges[side ^ 1];
    return joined;
}

// The pixels of the row over row `y` of a part that belong to its lake.
static uint64_t row_above(const terrain *terrain, part_handle handle, int32_t y)
{
    return y > 0 ? part_row(handle_part(handle), y - 1) : joined_edge(terrain, handle, TILE_ABOVE);
}

// Adds the opening over a pixel of a tile, which has no solid or cover on it. Returns true if that is dry
// air.
static bool add_over(const search *search, const tile *tile, cell local, uint64_t dry)
{
    const cell over = {tile->at.x * TILE + local.x, tile->at.y * TILE + local.y - 1};
    if (dry >> local.x & 1 && page_pixel(tile->page, local.x, local.y - 1).material == SILT_AIR) {
        add_site(search, (site){.at = over, .head = over.y * HEAD_ONE});
        return true;
    }
    if (terrain_has(search->surveyor->terrain, MASK_LIQUID, over))
        add_under_liquid(search, (cell){over.x, over.y + 1});
    else
        add_vacant(search, over, 0);
    return false;
}

// The same for some pixels of a row. `dry` has the columns in which the row above is known to be free of
// particle liquid. Ties go to the nearest, so it works outward on each side until it has enough.
static void add_over_row(const search *search, const tile *tile, int32_t y, uint64_t pixels, uint64_t dry)
{
    const site_query *query = search->query;
    const uint32_t enough = query->leveling ? TILE : min_u(query->wanted, TILE) + SPARE_OPENINGS;
    const uint64_t on_left = query->leveling ? 0 : bit_span(0, query->near_x - tile->at.x * TILE);
    for (int side = 0; side < 2; side++) {
        uint64_t rest = pixels & (side == 0 ? on_left : ~on_left);
        for (uint32_t found = 0; rest && found < enough;) {
            const int32_t x = side == 0 ? highest_bit(rest) : lowest_bit(rest);
            rest ^= bit(x);
            found += add_over(search, tile, (cell){x, y}, dry);
        }
    }
}

static void read_openings(const search *search, part_handle handle)
{
    const terrain *terrain = search->surveyor->terrain;
    const lake_part *part = handle_part(handle);
    const cell tile = handle.tile->at;
    // No opening of a row is lower than the row.
    const int32_t first = max_i(search->query->last_head / HEAD_ONE - tile.y * TILE, part->first_row),
                  end = part->end_row;
    const barriers *barriers = first < end ? sl_barriers_of(search->surveyor, tile) : NULL;
    if (!barriers)
        return;
    // Most of the boundary is wall or body, and the masks rule that out without a look at any pixel.
    uint64_t(*masks)[TILE] = handle.tile->page->masks;
    uint64_t closed[TILE], dry[TILE];
    for (int32_t y = max_i(first - 1, 0); y < end; y++) {
        closed[y] = masks[MASK_SOLID][y] | barriers->cover[y];
        dry[y] = ~barriers->wet[y];
    }
    const uint64_t joined_left = joined_edge(terrain, handle, TILE_LEFT),
                   joined_right = joined_edge(terrain, handle, TILE_RIGHT);
    uint64_t taken_above = row_above(terrain, handle, first) | (first > 0 ? closed[first - 1] : 0);
    for (int32_t y = first; y < end; y++) {
        // A pixel that has been withdrawn since the labelling may lie at the far side of a thin wall by now.
        const uint64_t own = part->rows[y - part->first_row], row = own & masks[MASK_LIQUID][y],
                       taken = own | closed[y];
        const uint64_t over = row & ~taken_above, left = row & ~(taken << 1 | (joined_left >> y & 1)),
                       right = row & ~(taken >> 1 | joined_right >> y << (TILE - 1));
        taken_above = taken;
        if (!(over | left | right))
            continue;
        add_over_row(search, handle.tile, y, over, y > 0 ? dry[y - 1] : 0);
        EACH_BIT (x, left)
            add_beside(search, (cell){tile.x * TILE + x - 1, tile.y * TILE + y}, -1);
        EACH_BIT (x, right)
            add_beside(search, (cell){tile.x * TILE + x + 1, tile.y * TILE + y}, 1);
    }
}

static void read_surface(const search *search, part_handle handle)
{
    const lake_part *part = handle_part(handle);
    // Without lighter liquid on it, a pixel's head is its height.
    const int32_t last_useful =
        part->boundary.layered ? TILE : search->query->last_head / HEAD_ONE - handle.tile->at.y * TILE;
    for (int32_t y = part->first_row; y < part->end_row && y <= last_useful; y++) {
        EACH_BIT (x, part_row(part, y) & ~row_above(search->surveyor->terrain, handle, y)) {
            const cell at = {handle.tile->at.x * TILE + x, handle.tile->at.y * TILE + y};
            site site = {.at = at, .head = at.y * HEAD_ONE};
            if (!search->query->leveling || weigh_surface(search, at, &site))
                add_site(search, site);
        }
    }
}

// The best head that any site of a part can have, times the search's sign. INT32_MAX if it has no site.
static int32_t best_possible(const search *search, const part_boundary *boundary)
{
    if (search->sign < 0)
        return boundary->lowest_opening == NO_ROOM ? INT32_MAX : -boundary->lowest_opening * HEAD_ONE;
    if (boundary->top == NO_SURFACE)
        return INT32_MAX;
    // Only a look at the lighter liquid tells how much it adds to the head.
    return boundary->layered && search->query->leveling ? INT32_MIN : boundary->top * HEAD_ONE;
}

static uint64_t rank(const search *search, int32_t signed_head, cell at)
{
    const site_query *query = search->query;
    const uint32_t tie =
        query->leveling ? (uint16_t)random_at(query->key, at.x, at.y) : (uint32_t)abs(at.x - query->near_x);
    return (uint64_t)((uint32_t)signed_head ^ 0x80000000U) << 32 | tie;
}

static int32_t ranked_head(sort_entry entry)
{
    return (int32_t)((uint32_t)(entry.key >> 32) ^ 0x80000000U);
}

static bool reserve_order(surveyor *surveyor, uint32_t count)
{
    heap *heap = surveyor->terrain->heap;
    const bool reserved =
        ARRAY_RESERVE(heap, surveyor->order, count) && ARRAY_RESERVE(heap, surveyor->scratch, count);
    surveyor->failed |= !reserved;
    return reserved;
}

// Leaves the parts that may have a useful site in the surveyor's order, the most promising first.
static uint32_t rank_parts(const search *search)
{
    surveyor *surveyor = search->surveyor;
    const lake *lake = search->query->lake;
    uint32_t count = 0;
    if (!reserve_order(surveyor, lake->shore.count))
        return 0;
    for (uint32_t i = 0; i < lake->shore.count; i++) {
        const part_handle handle = lake->shore.at[i];
        const int32_t best = best_possible(search, &handle_part(handle)->boundary);
        const cell middle = {handle.tile->at.x * TILE + TILE / 2, handle.tile->at.y};
        if (best != INT32_MAX && best <= search->sign * search->query->last_head)
            surveyor->order.at[count++] = (sort_entry){rank(search, best, middle), i};
    }
    sl_radix_sort(surveyor->order.at, count, surveyor->scratch.at);
    return count;
}

// Counts the sites from `first` on that are at least as good as a signed head.
static uint32_t count_as_good(const search *search, uint32_t first, int32_t signed_head)
{
    uint32_t count = 0;
    for (uint32_t i = first; i < search->surveyor->unranked.count; i++)
        count += search->sign * search->surveyor->unranked.at[i].head <= signed_head;
    return count;
}

static void read_parts(const search *search, void (*read)(const struct search *, part_handle))
{
    const surveyor *surveyor = search->surveyor;
    const site_query *query = search->query;
    const uint32_t parts = rank_parts(search);
    // The sites that no part still unread could beat are counted afresh only when that bound moves.
    uint32_t certain = 0, counted = 0;
    for (uint32_t i = 0; i < parts; i++) {
        const int32_t bound = ranked_head(surveyor->order.at[i]);
        const bool required = search->sign < 0 && -bound > query->all_beyond;
        if (!required && surveyor->unranked.count >= query->wanted) {
            if (i == 0 || bound != ranked_head(surveyor->order.at[i - 1]))
                certain = counted = 0;
            certain += count_as_good(search, counted, bound);
            counted = surveyor->unranked.count;
            if (certain >= query->wanted)
                return;
        }
        *query->work += PART_WORK;
        read(search, query->lake->shore.at[surveyor->order.at[i].value]);
    }
}

static span find_sites(surveyor *surveyor, const site_query *query, int32_t sign,
                       void (*read)(const search *, part_handle))
{
    const search search = {surveyor, query, sign,
                           surveyor->terrain->materials.defs[query->lake->material].density};
    surveyor->unranked.count = 0;
    read_parts(&search, read);

    const uint32_t first = surveyor->sites.count, count = surveyor->unranked.count;
    if (!reserve_order(surveyor, count) ||
        !ARRAY_RESERVE(surveyor->terrain->heap, surveyor->sites, first + count)) {
        surveyor->failed = true;
        return (span){first, first};
    }
    const site *found = surveyor->unranked.at;
    for (uint32_t i = 0; i < count; i++)
        surveyor->order.at[i] = (sort_entry){rank(&search, sign * found[i].head, found[i].at), i};
    sl_radix_sort(surveyor->order.at, count, surveyor->scratch.at);
    for (uint32_t i = 0; i < count; i++)
        surveyor->sites.at[surveyor->sites.count++] = found[surveyor->order.at[i].value];
    return (span){first, first + count};
}

span sl_find_openings(surveyor *surveyor, const site_query *query)
{
    return find_sites(surveyor, query, -1, read_openings);
}

span sl_find_surface_pixels(surveyor *surveyor, const site_query *query)
{
    return find_sites(surveyor, query, 1, read_surface);
}
