// The kernels that derive a tile's bit planes from its page, and write them back.
#include "sand/planes.h"

#include "sand/pixels.h"

// The page's masks give most planes. The rest take one comparison for each material in the row.
static void derive_row(const behaviors *behaviors, sand_tile *tile, int32_t y)
{
    const pixel_row pixels = pixel_row_of(tile, y);
    const bytes64 materials = row_materials(pixels);
    sand_row *row = &tile->rows[y];
    *row = (sand_row){0};
    for (int mask = 0; mask < MASK_COUNT; mask++)
        row->planes[mask] = tile->tile->page->masks[mask][y];
    for (uint64_t rest = ~bytes_equal_to(materials, SILT_AIR); rest;) {
        const uint32_t material = *material_on(pixels, lowest_bit(rest));
        const uint64_t alike = bytes_equal_to(materials, material), planes = behaviors->of[material].planes;
        for (int plane = MASK_COUNT; plane < PLANE_COUNT; plane++)
            row->planes[plane] |= alike & -(planes >> plane & 1);
        rest &= ~alike;
    }
    // A faller that is in the solid mask is at rest.
    const uint64_t unsure = row_fallers(row) & ~row->planes[PLANE_SOLID];
    const uint64_t falling = unsure ^ pixels_with(pixels, unsure, ~(uint32_t)PACKED_STATELESS, 0);
    row->planes[PLANE_FALLING] = falling;
    row->planes[PLANE_SOLID] |= pixels_with(pixels, falling, PACKED_SOLID, PACKED_SOLID);
}

// Brings the tile's masks of rows up to date with those rows that have changed.
LANE_FUNCTION void classify_rows(sand_tile *tile, uint64_t changed)
{
    uint64_t fallers = 0, gas = 0, reactive = 0, filled = 0;
    EACH_BIT (y, changed) {
        const sand_row *row = &tile->rows[y];
        fallers |= (uint64_t)(row_fallers(row) != 0) << y;
        gas |= (uint64_t)(row->planes[PLANE_GAS] != 0) << y;
        reactive |= (uint64_t)(row->planes[PLANE_REACTIVE] != 0) << y;
        filled |= (uint64_t)(row->planes[PLANE_FILLED] != 0) << y;
    }
    tile->faller_rows = (tile->faller_rows & ~changed) | fallers;
    tile->gas_rows = (tile->gas_rows & ~changed) | gas;
    tile->reactive_rows = (tile->reactive_rows & ~changed) | reactive;
    tile->filled_rows = (tile->filled_rows & ~changed) | filled;
}

static void clear_marks(sand_tile *tile)
{
    memset(tile->moved, 0, sizeof tile->moved);
    memset(tile->written, 0, sizeof tile->written);
    memset(tile->row_is_written, 0, sizeof tile->row_is_written);
}

static bool is_inside(const terrain *terrain, cell at)
{
    return box_contains(terrain->bounds, tile_pixels(at));
}

static void add_walls(const terrain *terrain, cell at, uint64_t cover[TILE])
{
    const box room = box_in_tile(terrain->enclosure, at);
    const uint64_t columns = ~bit_span(room.x0, room.x1), rows = ~bit_span(room.y0, room.y1);
    for (int32_t y = 0; y < TILE; y++)
        cover[y] |= columns | -(rows >> y & 1);
}

// Marks the tiles around an awake one that its pixels could reach. The two beside it always count,
// because liquid can be pressed out a long way.
static void mark_reachable(const automaton *automaton, const sand_tile *tile)
{
    const uint64_t active_rows = tile->faller_rows | tile->gas_rows | tile->reactive_rows;
    const bool blown = is_windy(automaton) && tile->gas_rows | tile->reactive_rows;
    const bool up = blown || (tile->gas_rows | tile->reactive_rows) & 1;
    bool down = blown || active_rows >> (TILE - MAX_FALL);
    EACH_BIT (y, down ? 0 : tile->faller_rows >> (TILE - MAX_SLIDE_REACH) << (TILE - MAX_SLIDE_REACH))
        down |= (row_fallers(&tile->rows[y]) & ~tile->rows[y].planes[PLANE_LIQUID]) != 0;
    for (int row = up ? 0 : 1; row < (down ? 3 : 2); row++)
        for (int column = 0; column < 3; column++)
            if (!tile->neighbors[row][column]->awake)
                atomic_store_explicit(&tile->neighbors[row][column]->reachable, true, memory_order_relaxed);
}

static void load_tile(const automaton *automaton, sand_tile *tile)
{
    if (tile->is_new) {
        clear_marks(tile);
        tile->faller_rows = tile->gas_rows = tile->reactive_rows = tile->filled_rows = 0;
        tile->is_new = tile->is_sealed = false;
    }
    page *page = tile->tile->page;
    const page_store *store = &automaton->sand->terrain->pages;
    tile->cells = page->cells;
    tile->shares_page = page->refs > 1;
    if (!tile->shares_page && !has_budget(store))
        page->needed_until = store->step + 1;
    const uint64_t edited = tile->tile->edited_rows;
    if (edited) {
        EACH_BIT (y, edited)
            derive_row(&automaton->behaviors, tile, y);
        classify_rows(tile, edited);
        tile->tile->edited_rows = 0;
    }
    tile->blast_radius = 0;
    tile->aged = false;
    tile->stays_awake = false;
    tile->reactive = tile->awake && tile->reactive_rows;
    if (tile->awake)
        mark_reachable(automaton, tile);
}

void KERNEL(sl_load_tiles)(void *context, uint32_t block)
{
    const automaton *automaton = context;
    const span own = block_span(block, OPEN_TILES_PER_BLOCK, automaton->open.count);
    for (uint32_t i = own.first; i < own.end; i++)
        load_tile(automaton, automaton->open.at[i]);
}

static void load_barriers(const sand *sand, sand_tile *tile)
{
    const bool reachable = atomic_load_explicit(&tile->reachable, memory_order_relaxed);
    const cell at = tile->tile->at;
    if (reachable) {
        sand->mover.source.find(sand->mover.source.context, at, &tile->barriers);
        if (sand->terrain->walled && !is_inside(sand->terrain, at))
            add_walls(sand->terrain, at, tile->barriers.cover);
    } else if (!tile->is_sealed) {
        memset(&tile->barriers, UINT8_MAX, sizeof tile->barriers);
    }
    tile->is_sealed = !reachable;
}

void KERNEL(sl_load_barriers)(void *context, uint32_t block)
{
    const automaton *automaton = context;
    const span own = block_span(block, OPEN_TILES_PER_BLOCK, automaton->open.count);
    for (uint32_t i = own.first; i < own.end; i++)
        load_barriers(automaton->sand, automaton->open.at[i]);
}

// What has left by an open edge is gone.
static void erase_outside(const terrain *terrain, sand_tile *tile)
{
    const cell at = tile->tile->at;
    const uint64_t rows = written_rows(tile);
    EACH_BIT (y, rows) {
        const uint64_t gone = tile->written[y] & terrain_outside(terrain, at.x, at.y * TILE + y);
        EACH_BIT (x, gone)
            store_pixel(tile->cells, x, y, (pixel){0, SILT_AIR});
        for (int plane = 0; plane < PLANE_COUNT; plane++)
            tile->rows[y].planes[plane] &= ~gone;
        tile->written[y] &= ~gone;
        tile->moved[y] = 0;
        tile->row_is_written[y] = tile->written[y] != 0;
    }
    classify_rows(tile, rows);
}

// Sums up the eight rows from `top` on, which make one row of sub-cells.
LANE_FUNCTION void summarize_band(page *page, int32_t top)
{
    for (int mask = 0; mask < MASK_COUNT; mask++) {
        uint64_t any = 0;
        for (int32_t y = 0; y < SUBCELL; y++)
            any |= page->masks[mask][top + y];
        page->summary[mask] = (page->summary[mask] & ~(UINT64_C(0xff) << top)) | (uint64_t)nonzero_bytes(any)
                                                                                     << top;
    }
}

// In a large step, a tile has left the cache since its pixels moved.
LANE_FUNCTION void prefetch_bands(const sand_tile *tile, uint64_t rows)
{
    EACH_BIT (band, nonzero_bytes(rows)) {
        const int32_t top = band * SUBCELL;
        __builtin_prefetch(&tile->moved[top], 1);
        __builtin_prefetch(&tile->written[top], 1);
        for (int mask = 0; mask < MASK_COUNT; mask++)
            __builtin_prefetch(&tile->tile->page->masks[mask][top], 1);
        for (int32_t y = top; y < top + SUBCELL; y++)
            __builtin_prefetch(&tile->rows[y]);
    }
}

// Copies the planes of the rows that were written to the page's masks, and clears their marks.
static tile_change publish_rows(sand_tile *tile, uint64_t rows)
{
    page *page = tile->tile->page;
    uint64_t(*masks)[TILE] = page->masks;
    tile_change change = {.rows = rows};
    uint64_t written_liquid = 0;
    prefetch_bands(tile, rows);
    EACH_BIT (band, nonzero_bytes(rows)) {
        const int32_t top = band * SUBCELL;
        uint64_t bearing = 0;
        EACH_BIT (y, rows & UINT64_C(0xff) << top) {
            const uint64_t *planes = tile->rows[y].planes;
            const uint64_t solid = planes[PLANE_SOLID] & ~planes[PLANE_FALLING];
            bearing |= (masks[MASK_SOLID][y] ^ solid) | (masks[MASK_LIQUID][y] ^ planes[PLANE_LIQUID]);
            written_liquid |= tile->written[y] & planes[PLANE_LIQUID];
            change.columns |= tile->written[y];
            masks[MASK_SOLID][y] = solid;
            for (int mask = MASK_SOLID + 1; mask < MASK_COUNT; mask++)
                masks[mask][y] = planes[mask];
            tile->moved[y] = tile->written[y] = 0;
        }
        change.disturbed |= (uint64_t)nonzero_bytes(bearing) << top;
    }
    EACH_BIT (band, nonzero_bytes(rows))
        summarize_band(page, band * SUBCELL);
    memset(tile->row_is_written, 0, sizeof tile->row_is_written);
    change.needs_leveling = change.disturbed || written_liquid;
    return change;
}

static void publish_tile(const terrain *terrain, sand_tile *tile)
{
    if (terrain->leaky && !is_inside(terrain, tile->tile->at))
        erase_outside(terrain, tile);
    const uint64_t rows = written_rows(tile);
    // Gas can be held in place without being written.
    EACH_BIT (y, tile->awake ? tile->gas_rows & ~rows : 0)
        tile->moved[y] = 0;
    tile->change = rows ? publish_rows(tile, rows) : (tile_change){0};
    classify_rows(tile, rows);
    // Aging changes nothing that a neighbour can see, so it is reported as a change in the middle.
    if (tile->aged) {
        tile->change.rows |= bit(TILE / 2);
        tile->change.columns |= bit(TILE / 2);
    }
    if (tile->change.rows)
        page_note_change(tile->tile->page);
    tile->filled = tile->filled_rows != 0;
    tile->has_liquid = tile->tile->page->summary[MASK_LIQUID] != 0;
}

void KERNEL(sl_publish_tiles)(void *context, uint32_t block)
{
    const automaton *automaton = context;
    const span own = block_span(block, OPEN_TILES_PER_BLOCK, automaton->open.count);
    for (uint32_t i = own.first; i < own.end; i++)
        publish_tile(automaton->sand->terrain, automaton->open.at[i]);
}
