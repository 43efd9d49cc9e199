#include "coupling/intruders.h"

#include "bodies/solver/lingering.h"
#include "particles/pressure_cache.h"

enum {
    // A search that finds no room is a long one, so a body gives up for this step after so many.
    MAX_FAILURES = 8
};

void sl_intruders_free(intruders *found, heap *heap)
{
    ARRAY_FREE(heap, found->in_lakes);
    ARRAY_FREE(heap, found->loose);
    ARRAY_FREE(heap, found->holes);
    sl_cell_map_free(&found->uncovered, heap);
}

// The search of one body.
typedef struct search {
    const coupling *coupling;
    cover_reader *reader;
    footprint now, before;
    footprint_layer resting_limit; // powder at rest is driven out of this layer
    footprint_layer falling_limit; // and falling powder out of this one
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
    // Particles fill their own share of the wake.
    EACH_BIT (x, holes ? holes & ~sl_particles_wet_bits(coupling->particles, left, y) : 0) {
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

// Searches the body's rows within one tile, and returns true if its mask has changed there.
static bool search_tile(search *search, cell tile, box rows, bool near_lake)
{
    const terrain *terrain = search->coupling->terrain;
    const page *page = terrain_page(terrain, tile.x, tile.y);
    const int32_t left = tile.x * TILE;
    uint64_t changed = 0;
    for (int32_t y = rows.y0; y < rows.y1; y++) {
        const int32_t i = y & (TILE - 1);
        const uint64_t loose = page->masks[MASK_LOOSE][i], solid = page->masks[MASK_SOLID][i];
        if (changed && !loose && !near_lake)
            continue;
        const footprint_row row = footprint_row_at(&search->now, left, y),
                            old = footprint_row_at(&search->before, left, y);
        for (int layer = 0; layer < LAYER_COUNT; layer++)
            changed |= row.layers[layer] ^ old.layers[layer];
        const uint64_t near = loose & row.layers[LAYER_SKIN];
        const uint64_t left_behind = near_lake ? old.layers[LAYER_EXACT] & ~loose & ~solid : 0;
        if (!near && !left_behind)
            continue;
        const cover_tile *cover = cover_read(search->reader, tile);
        const uint64_t falling_powder =
            powder_among(terrain, page, i,
                         loose & row.layers[search->falling_limit] & ~solid & ~page->masks[MASK_LIQUID][i]);
        const uint64_t inside = (near & solid & row.layers[search->resting_limit]) | falling_powder |
                                (near & ~solid & row.layers[LAYER_CORE] & cover->core[i]);
        const uint64_t holes = left_behind & ~cover->cover[i] & ~terrain_outside(terrain, tile.x, y);
        EACH_BIT (x, inside)
            add_intruder(search, (cell){left + x, y});
        add_holes(search, left, y, holes);
    }
    return changed != 0;
}

// The lower half may touch powder without being in it, since that is how it rests there.
static bool overlaps_powder(const terrain *terrain, const footprint *body)
{
    const box bounds = box_intersect(footprint_bounds(body), terrain->bounds);
    const int32_t middle = position_pixel(body->pose.at).y;
    for (int32_t y = bounds.y0; y < bounds.y1; y++)
        for (int32_t x = bounds.x0; x < bounds.x1; x += TILE)
            if (terrain_bits(terrain, MASK_LOOSE, x, y) & terrain_bits(terrain, MASK_SOLID, x, y) &
                footprint_row_at(body, x, y).layers[y <= middle ? LAYER_SKIN : LAYER_EXACT])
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

void sl_find_intruders(const coupling *coupling, cover_reader *reader, const body *body, bool arrived,
                       intruders *found)
{
    const footprint now = (arrived ? footprint_placed : footprint_of)(coupling->bodies, body);
    search search = {.coupling = coupling,
                     .reader = reader,
                     .now = now,
                     .before = footprint_before(&now),
                     .resting_limit = resting_limit(coupling->terrain, &now, arrived),
                     .falling_limit =
                         sl_is_dozing(coupling->bodies, body, *coupling->step) ? LAYER_DEEP : LAYER_SKIN,
                     .found = found};
    const box ends[2] = {footprint_bounds(&search.now), footprint_bounds(&search.before)};
    // A fast body's two footprints lie apart, and nothing between them has changed.
    const bool apart = box_is_empty(box_intersect(box_grow(ends[0], TILE), ends[1]));
    for (int end = 0; end <= apart; end++) {
        const box pixels =
            box_intersect(apart ? ends[end] : box_union(ends[0], ends[1]), coupling->terrain->bounds);
        if (box_is_empty(pixels))
            continue;
        const bool near_lake = sl_terrain_may_have(coupling->terrain, 1 << MASK_LIQUID, pixels);
        const box tiles = tiles_of(pixels);
        for (cell tile = {tiles.x0, tiles.y0}; tile.y < tiles.y1; tile.y++)
            for (tile.x = tiles.x0; tile.x < tiles.x1; tile.x++)
                if (search_tile(&search, tile, box_intersect(pixels, tile_pixels(tile)), near_lake))
                    found->failed |= sl_cell_map_add(&found->uncovered, coupling->heap, tile) == NOT_IN_MAP;
    }
}
