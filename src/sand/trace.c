// Tracing a body of liquid, and finding where it can gain and lose pixels.
#include "sand/trace.h"

enum {
    MAX_ROWS = 65536,      // traced in one body: a larger one levels piece by piece
    MAX_LAYER_DEPTH = 1024 // px of lighter liquid that are weighed
};

traced_tile *sl_traced_tile(leveler *leveler, tile *tile)
{
    if (tile->search_index >= leveler->traced_tiles.count ||
        leveler->traced_tiles.at[tile->search_index].tile != tile) {
        tile->search_index = leveler->traced_tiles.count;
        if (!ARRAY_PUSH(leveler->terrain->heap, leveler->traced_tiles, (traced_tile){.tile = tile}))
            return NULL;
    }
    return &leveler->traced_tiles.at[tile->search_index];
}

bool sl_is_free(leveler *leveler, cell at)
{
    terrain *terrain = leveler->terrain;
    if (!box_holds(terrain->bounds, at))
        return false;
    // Gas goes where the liquid came from, and a flame must not cross a lake that way.
    const uint32_t material = terrain_pixel(terrain, at).material;
    const behavior *behavior = &leveler->automaton->behaviors.of[material];
    const bool displaceable =
        material == SILT_AIR || (behavior->planes >> PLANE_GAS & 1 && !behavior->starts_reactions);
    tile *tile = displaceable ? sl_terrain_make_tile(terrain, tile_of(at)) : NULL;
    traced_tile *record = tile ? sl_traced_tile(leveler, tile) : NULL;
    if (!record)
        return false;
    const cover_source cover = leveler->automaton->sand->cover;
    if (!record->has_cover)
        cover.mark(cover.context, tile->at, record->cover, record->cover);
    record->has_cover = true;
    return !(record->cover[at.y & (TILE - 1)] >> (at.x & (TILE - 1)) & 1);
}

uint64_t sl_resting_pixels(const page *page, int32_t y, uint32_t material)
{
    uint64_t others = 0;
    for (int32_t x = 0; x < TILE; x += SUBCELL) {
        subcell scratch;
        const subcell *cell = page_subcell(page, (y & ~7) + x / SUBCELL, &scratch);
        const int32_t first = subcell_offset(0, y);
        uint64_t different;
        memcpy(&different, &cell->material[first], sizeof different);
        different ^= material * UINT64_C(0x0101010101010101);
        const uint32_t resting =
            lane_bits(is_zero_i(load8_i(&cell->packed_color[first]) >> PACKED_STATE_SHIFT));
        others |= (uint64_t)(nonzero_bytes(different) | (~resting & 0xff)) << x;
    }
    return ~others;
}

static void add_site(leveler *leveler, sites *sites, site site)
{
    (void)ARRAY_PUSH(leveler->terrain->heap, *sites, site);
}

// Looks at what lies on a pixel of the body that has none of the body over it.
static void survey_surface(leveler *leveler, cell at)
{
    const materials *materials = &leveler->terrain->materials;
    const float density = materials->defs[leveler->material].density;
    float weight = 0;
    cell top = {at.x, at.y - 1};
    for (; terrain_has(leveler->terrain, MASK_LIQUID, top); top.y--) {
        const pixel over = terrain_pixel(leveler->terrain, top);
        if (materials->defs[over.material].density >= density || packed_state(over.packed_color) ||
            at.y - top.y > MAX_LAYER_DEPTH)
            return; // still sorting itself out
        weight += materials->defs[over.material].density;
    }
    leveler->work += (uint32_t)(at.y - top.y) / 4;
    const int32_t head = at.y * HEAD_ONE - (int32_t)(weight / density * HEAD_ONE);
    add_site(leveler, &leveler->sources, (site){at, top.y, head});
    if (weight > 0)
        add_site(leveler, &leveler->submerged, (site){at, top.y, at.y * HEAD_ONE});
    if (sl_is_free(leveler, top))
        add_site(leveler, &leveler->targets, (site){{at.x, at.y - 1}, top.y, head - HEAD_ONE});
}

static void push_seed(leveler *leveler, int32_t tile_x, int32_t y, uint64_t pixels)
{
    const tile *tile = pixels ? terrain_tile(leveler->terrain, tile_x, y >> TILE_SHIFT) : NULL;
    if (!tile)
        return;
    pixels &= tile->page->masks[MASK_LIQUID][y & (TILE - 1)];
    if (tile->search_index < leveler->traced_tiles.count &&
        leveler->traced_tiles.at[tile->search_index].tile == tile)
        pixels &= ~leveler->traced_tiles.at[tile->search_index].traced[y & (TILE - 1)];
    if (pixels)
        (void)ARRAY_PUSH(leveler->terrain->heap, leveler->seeds, (seed){tile_x, y, pixels});
}

static void survey_side(leveler *leveler, cell end, int32_t side)
{
    const cell at = {end.x + side, end.y};
    const bool free = !terrain_has(leveler->terrain, MASK_LIQUID, at) && sl_is_free(leveler, at);
    if (free || is_falling_liquid(leveler->terrain, at))
        (void)ARRAY_PUSH(leveler->terrain->heap, leveler->outlets, (outlet){at, side, 0});
    if (free && !terrain_has(leveler->terrain, MASK_LIQUID, (cell){at.x, at.y + 1}))
        add_site(leveler, &leveler->targets, (site){at, at.y, at.y * HEAD_ONE});
}

static void trace_row(leveler *leveler, seed seed)
{
    tile *tile = terrain_tile(leveler->terrain, seed.tile_x, seed.y >> TILE_SHIFT);
    traced_tile *record = sl_traced_tile(leveler, tile);
    const int32_t row = seed.y & (TILE - 1), left = seed.tile_x * TILE;
    if (!record || !(seed.pixels & ~record->traced[row]))
        return;
    const uint64_t run = runs_touching(seed.pixels, sl_resting_pixels(tile->page, row, leveler->material) &
                                                        ~record->traced[row]);
    const uint64_t others = seed.pixels & ~record->traced[row] & ~run;
    if (others)
        (void)ARRAY_PUSH(leveler->terrain->heap, leveler->neighbours,
                         ((cell){left + lowest_bit(others), seed.y}));
    if (!run)
        return;
    record->traced[row] |= run;
    const uint64_t traced_above = row > 0 ? record->traced[row - 1] : 0;
    leveler->work++;

    const page *above = terrain_page(leveler->terrain, seed.tile_x, (seed.y - 1) >> TILE_SHIFT);
    uint64_t surface = run;
    if (run & above->masks[MASK_LIQUID][(seed.y - 1) & (TILE - 1)])
        surface &= ~sl_resting_pixels(above, (seed.y - 1) & (TILE - 1), leveler->material);
    EACH_BIT (x, surface)
        survey_surface(leveler, (cell){left + x, seed.y});
    EACH_BIT (x, run & ~(run << 1))
        survey_side(leveler, (cell){left + x, seed.y}, -1);
    EACH_BIT (x, run & ~(run >> 1))
        survey_side(leveler, (cell){left + x, seed.y}, 1);

    push_seed(leveler, seed.tile_x, seed.y - 1, run & ~surface & ~traced_above);
    push_seed(leveler, seed.tile_x, seed.y + 1, run);
    push_seed(leveler, seed.tile_x - 1, seed.y, run << (TILE - 1));
    push_seed(leveler, seed.tile_x + 1, seed.y, run >> (TILE - 1));
}

void sl_trace_liquid(leveler *leveler, cell start)
{
    const seed first = {start.x >> TILE_SHIFT, start.y, bit(start.x & (TILE - 1))};
    leveler->material = terrain_pixel(leveler->terrain, start).material;
    leveler->seeds.count = leveler->outlets.count = 0;
    leveler->sources.count = leveler->targets.count = leveler->submerged.count = 0;
    const uint32_t work_before = leveler->work;
    trace_row(leveler, first);
    for (uint32_t next = 0; next < leveler->seeds.count && leveler->work - work_before < MAX_ROWS; next++)
        trace_row(leveler, leveler->seeds.at[next]);
}
