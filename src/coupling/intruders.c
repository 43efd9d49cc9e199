#include "coupling/intruders.h"

#include "bodies/solver/lingering.h"
#include "coupling/wet_reader.h"

#include <string.h>

enum {
    // A search that finds no room is a long one, so a body gives up for this step after so many.
    MAX_FAILURES = 8
};

void sl_intruders_free(intruders *found, heap *heap)
{
    ARRAY_FREE(heap, found->in_lakes);
    ARRAY_FREE(heap, found->loose);
    ARRAY_FREE(heap, found->holes);
    ARRAY_FREE(heap, found->uncovered);
}

// The search of one body.
typedef struct search {
    const coupling *coupling;
    cover_reader *reader;
    wet_reader *wet;
    footprint now, before;
    row_cache *caches;             // one for each of those
    bool still;                    // the two are the same
    footprint_layer resting_limit; // powder at rest is driven out of this layer
    intruders *found;
    int32_t failures;
} search;

static void add_intruder(search *search, cell at)
{
    const coupling *coupling = search->coupling;
    intruders *found = search->found;
    const uint32_t slot = search->now.body->slot;
    const part_handle part = part_at(coupling->terrain, at);
    eviction plan;
    if (part.tile)
        found->failed |= !ARRAY_PUSH(coupling->heap, found->in_lakes, (lake_intruder){part, at, slot});
    else if (search->failures < MAX_FAILURES &&
             sl_plan_eviction(search->reader, &search->now, at, NULL, &plan))
        found->failed |= !ARRAY_PUSH(coupling->heap, found->loose, (loose_intruder){plan, slot});
    else
        search->failures++;
}

// Liquid that a shape has just covered lies ahead of its wall, and the hole lies behind it.
static part_handle part_behind_wall(const search *search, cell at)
{
    if (!terrain_has(search->coupling->terrain, MASK_LIQUID, at))
        return (part_handle){0};
    const part_handle part = part_at(search->coupling->terrain, at);
    return part.tile && body_has_corners(search->now.body) && is_covered(search->reader, at, false)
               ? (part_handle){0}
               : part;
}

// Finds the lake that a hole in a body's wake opens onto: next to it, or straight behind it.
static part_handle lake_behind(const search *search, cell hole)
{
    static const cell STEPS[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
    const body *body = search->now.body;
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        const part_handle part = part_behind_wall(search, (cell){hole.x + STEPS[i].x, hole.y + STEPS[i].y});
        if (part.tile)
            return part;
    }
    // The way out of the old footprint leads to what was lying against it.
    vec out = footprint_normal(&search->before, hole);
    if (body_has_corners(body) && vec_dot(out, body_surface_velocity(body, hole)) > 0)
        out = vec_scale(out, -1);
    cell at = hole;
    for (int32_t x = 0, y = 0; footprint_holds(&search->before, LAYER_HALO, at);) {
        if ((float)(2 * x + 1) * fabsf(out.y) < (float)(2 * y + 1) * fabsf(out.x)) {
            x++;
            at.x += out.x < 0 ? -1 : 1;
        } else {
            y++;
            at.y += out.y < 0 ? -1 : 1;
        }
        if (kind_at(search->coupling->terrain, at) != SILT_KIND_AIR || is_covered(search->reader, at, false))
            return part_behind_wall(search, at);
    }
    return (part_handle){0};
}

static void add_holes(const search *search, int32_t left, int32_t y, uint64_t holes)
{
    const coupling *coupling = search->coupling;
    EACH_BIT (x, holes) {
        // Particles fill their own share of the wake.
        if (is_wet(search->wet, (cell){left + x, y}))
            continue;
        const lake_hole hole = {.part = lake_behind(search, (cell){left + x, y}), .at = {left + x, y}};
        if (hole.part.tile)
            search->found->failed |= !ARRAY_PUSH(coupling->heap, search->found->holes, hole);
    }
}

// The pixels among some of a row that are powder. The masks cannot tell falling powder from gas.
static uint64_t powder_among(const terrain *terrain, const page *page, int32_t y, uint64_t pixels)
{
    uint64_t powder = 0;
    EACH_BIT (x, pixels)
        powder |= (uint64_t)(terrain->materials.kinds[page_pixel(page, x, y).material] == SILT_KIND_POWDER)
                  << x;
    return powder;
}

// Lists those of some loose pixels of a tile's row that the body drives out.
static void add_intruders(search *search, const page *page, cell first, uint64_t suspects, uint64_t core)
{
    const coupling *coupling = search->coupling;
    const footprint *now = &search->now;
    const int32_t i = first.y & (TILE - 1);
    const footprint_row row = footprint_row_at(now, LAYER_DEEP, first.x, first.y);
    const uint64_t near = suspects & row.layers[LAYER_SKIN], solid = page->masks[MASK_SOLID][i];
    uint64_t falling = powder_among(coupling->terrain, page, i, near & ~solid & ~page->masks[MASK_LIQUID][i]);
    if (falling && sl_is_dozing(coupling->bodies, now->body, *coupling->step))
        falling &= row.layers[LAYER_DEEP];
    EACH_BIT (x, (near & solid & row.layers[search->resting_limit]) | falling |
                     (near & ~solid & row.layers[LAYER_CORE] & core))
        add_intruder(search, (cell){first.x + x, first.y});
}

// The part of a box that lies in one tile.
typedef struct tile_part {
    const page *page;
    const cover_tile *cover;
    cell corner;      // of the tile
    int32_t top, end; // its rows in the tile
    uint64_t columns;
} tile_part;

// The loose pixels of a row that some body may have to drive out. `bearing` is all ones if powder at rest may
// lie in the skin.
static uint64_t suspects_in(const tile_part *part, int32_t y, uint64_t bearing)
{
    uint64_t(*const masks)[TILE] = part->page->masks;
    const uint64_t tolerated = masks[MASK_LIQUID][y] | (masks[MASK_SOLID][y] & bearing);
    return part->columns & masks[MASK_LOOSE][y] &
           (part->cover->core[y] | (part->cover->skin[y] & ~tolerated));
}

// The cover of all the bodies rules out most rows before this one is drawn.
static void search_for_intruders(search *search, const tile_part *part)
{
    const uint64_t bearing = search->resting_limit == LAYER_DEEP ? UINT64_MAX : 0;
    uint64_t any = 0;
    for (int32_t y = part->top; y < part->end; y++)
        any |= suspects_in(part, y, bearing);
    for (int32_t y = part->top; y < part->end && any; y++) {
        const cell first = {part->corner.x, part->corner.y + y};
        const uint64_t suspects = suspects_in(part, y, bearing);
        if (suspects &&
            (search->now.pose.shape || suspects & circle_bits(&search->now, LAYER_SKIN, first.x, first.y)))
            add_intruders(search, part->page, first, suspects, part->cover->core[y]);
    }
}

static uint64_t open_in(const tile_part *part, int32_t y)
{
    return part->columns &
           ~(part->page->masks[MASK_LOOSE][y] | part->page->masks[MASK_SOLID][y] | part->cover->cover[y]);
}

static void search_shape_wake(const search *search, const tile_part *part)
{
    for (int32_t y = part->top; y < part->end; y++) {
        const cell first = {part->corner.x, part->corner.y + y};
        const uint64_t open = open_in(part, y);
        if (open)
            add_holes(search, first.x, first.y,
                      open & footprint_bits(&search->before, LAYER_EXACT, first.x, first.y));
    }
}

// The cover leaves channels in the rim of a pebble, which are no part of its wake.
static void search_circle_wake(const search *search, const tile_part *part)
{
    const cell first = {part->corner.x, part->corner.y + part->top};
    const int32_t count = part->end - part->top;
    uint64_t now[TILE], before[TILE];
    sl_circle_rows(&search->now, LAYER_EXACT, first, count, now);
    sl_circle_rows(&search->before, LAYER_EXACT, first, count, before);
    for (int32_t i = 0; i < count; i++) {
        const uint64_t holes = before[i] & ~now[i] & open_in(part, part->top + i);
        if (holes)
            add_holes(search, first.x, first.y + i, holes);
    }
}

// Searches a box within one tile.
static void search_tile(search *search, cell tile, box pixels, bool near_lake)
{
    const page *page = terrain_page(search->coupling->terrain, tile.x, tile.y);
    if (!near_lake && !page->summary[MASK_LOOSE])
        return;
    const cell corner = {tile.x * TILE, tile.y * TILE};
    const tile_part part = {page,
                            cover_read(search->reader, tile),
                            corner,
                            pixels.y0 - corner.y,
                            pixels.y1 - corner.y,
                            bit_span(pixels.x0 - corner.x, pixels.x1 - corner.x)};
    search_for_intruders(search, &part);
    if (!near_lake || search->still)
        return;
    if (search->now.pose.shape)
        search_shape_wake(search, &part);
    else
        search_circle_wake(search, &part);
}

static bool has_mask_changed(const search *search, int32_t left, box pixels)
{
    for (int32_t y = pixels.y0; y < pixels.y1; y++) {
        const footprint_row row = footprint_row_at(&search->now, LAYER_PORE, left, y),
                            old = footprint_row_at(&search->before, LAYER_PORE, left, y);
        if (memcmp(&row, &old, sizeof row) != 0)
            return true;
    }
    return false;
}

// A body that only trembles must let a tile sleep. One that is awake anyway is not worth a close look.
static void note_if_uncovered(const search *search, cell at, box pixels)
{
    const terrain *terrain = search->coupling->terrain;
    const tile *tile = terrain_tile(terrain, at.x, at.y);
    intruders *found = search->found;
    if (!tile || (tile->page == terrain->air && !(tile->listed >> LIST_AWAKE & 1)) ||
        is_noted_lately(&found->uncovered, at))
        return;
    const bool moved = search->now.moved.x != 0 || search->now.moved.y != 0;
    if ((moved && tile->listed >> LIST_AWAKE & 1) || has_mask_changed(search, at.x * TILE, pixels))
        found->failed |= !ARRAY_PUSH(terrain->heap, found->uncovered, at);
}

// The lower half may touch powder without being in it, since that is how it rests there.
static bool overlaps_powder(const terrain *terrain, const footprint *body)
{
    const box bounds = box_intersect(footprint_bounds(body), terrain->bounds);
    const int32_t middle = position_pixel(body->pose.at).y;
    for (int32_t y = bounds.y0; y < bounds.y1; y++)
        for (int32_t x = bounds.x0; x < bounds.x1; x += TILE)
            if (terrain_bits(terrain, MASK_LOOSE, x, y) & terrain_bits(terrain, MASK_SOLID, x, y) &
                footprint_bits(body, y <= middle ? LAYER_SKIN : LAYER_EXACT, x, y))
                return true;
    return false;
}

// Powder at rest bears a dynamic body, and a little overlap is how it does so. A body that is put into
// powder, and not just onto it, is given a clean cavity.
static footprint_layer resting_limit(const terrain *terrain, const footprint *body, bool arrived)
{
    if (arrived && overlaps_powder(terrain, body))
        return LAYER_SKIN;
    return body->body->inverse_mass > 0 ? LAYER_DEEP : LAYER_EXACT;
}

static void search_box(search *search, box pixels)
{
    const terrain *terrain = search->coupling->terrain;
    pixels = box_intersect(pixels, terrain->bounds);
    if (box_is_empty(pixels))
        return;
    const bool near_lake = sl_terrain_may_have(terrain, 1 << MASK_LIQUID, pixels);
    const box tiles = tiles_of(pixels);
    for (cell tile = {tiles.x0, tiles.y0}; tile.y < tiles.y1; tile.y++) {
        for (tile.x = tiles.x0; tile.x < tiles.x1; tile.x++) {
            const box own = box_intersect(pixels, tile_pixels(tile));
            search_tile(search, tile, own, near_lake);
            if (!search->still)
                note_if_uncovered(search, tile, own);
        }
    }
}

static void search_body(search *search, const body *body, bool arrived)
{
    const coupling *coupling = search->coupling;
    search->now = arrived ? footprint_placed(coupling->bodies, body) : footprint_of(coupling->bodies, body);
    search->before = footprint_before(&search->now);
    footprint_use_cache(&search->now, &search->caches[0]);
    footprint_use_cache(&search->before, &search->caches[1]);
    search->still = search->now.moved.x == 0 && search->now.moved.y == 0 && search->now.turned.y == 0;
    search->resting_limit = resting_limit(coupling->terrain, &search->now, arrived);
    search->failures = 0;
    const box now = footprint_bounds(&search->now), before = footprint_bounds(&search->before);
    // A fast body's two footprints lie apart, and nothing between them has changed.
    const bool apart = box_is_empty(box_intersect(box_grow(now, TILE), before));
    search_box(search, apart ? now : box_union(now, before));
    if (apart)
        search_box(search, before);
}

void sl_find_intruders(const coupling *coupling, const uint32_t *slots, uint32_t count, bool arrived,
                       intruders *found)
{
    found->in_lakes.count = found->loose.count = found->holes.count = found->uncovered.count = 0;
    found->failed = false;
    cover_reader reader;
    cover_reader_init(&reader, &coupling->cover);
    wet_reader wet = make_wet_reader(coupling->particles);
    row_cache caches[2];
    search search = {.coupling = coupling, .caches = caches, .reader = &reader, .wet = &wet, .found = found};
    for (uint32_t i = 0; i < count; i++)
        search_body(&search, bodies_at(coupling->bodies, slots[i]), arrived);
}
