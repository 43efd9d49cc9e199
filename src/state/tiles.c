#include "state/tiles.h"

#include "state/schema.h"
#include "terrain/hash.h"
#include "terrain/layers.h"
#include "terrain/read.h"

enum {
    PLACES = 256
};

typedef enum tile_tag {
    TAG_END,
    TAG_PIXELS, // they follow, and take the place
    TAG_REPEAT  // of those in the place
} tile_tag;

typedef struct tile_header {
    uint8_t tag, place;
    uint16_t x, y;
} tile_header;

_Static_assert(sizeof(tile_header) == 6, "no padding");

typedef struct tile_writer {
    writer *writer;
    const terrain *terrain;
    cell corner;
    const page *places[PLACES];
} tile_writer;

static bool same_pixels(const page *a, const page *b)
{
    subcell cells_a[TILE], cells_b[TILE];
    return a == b || (a->hash == b->hash &&
                      memcmp(sl_page_cells(a, cells_a), sl_page_cells(b, cells_b), PAGE_PIXEL_BYTES) == 0);
}

static void write_pixels(writer *writer, const page *page)
{
    subcell scratch[TILE];
    layers layers;
    sl_layers_split(&layers, sl_page_cells(page, scratch));
    sl_write(writer, &layers.colors, sizeof layers.colors);
    sl_write_records(writer, sl_layout(RECORD_COLOR), layers.palette, layers.colors);
    sl_write(writer, layers.bytes, layer_count(layers.colors) * sizeof *layers.bytes);
}

static void write_tile(void *context, tile *tile)
{
    tile_writer *job = context;
    if (job->writer->frame.status != SILT_OK || terrain_is_air(job->terrain, tile->page))
        return;
    // The place follows from the pixels, so that equal worlds give equal files.
    const uint8_t place = tile->page->hash % PLACES;
    const bool repeats = job->places[place] && same_pixels(job->places[place], tile->page);
    const tile_header header = {repeats ? TAG_REPEAT : TAG_PIXELS, place,
                                (uint16_t)(tile->at.x - job->corner.x),
                                (uint16_t)(tile->at.y - job->corner.y)};
    sl_write(job->writer, &header, sizeof header);
    if (!repeats)
        write_pixels(job->writer, tile->page);
    job->places[place] = tile->page;
}

void sl_write_tiles(writer *writer, terrain *terrain, box pixels)
{
    sl_terrain_hash(terrain);
    tile_writer job = {.writer = writer, .terrain = terrain, .corner = tile_of((cell){pixels.x0, pixels.y0})};
    sl_terrain_visit(terrain, tiles_of(pixels), write_tile, &job);
    sl_write(writer, &(tile_header){.tag = TAG_END}, sizeof(tile_header));
}

static silt_status read_layers(reader *reader, layers *layers)
{
    TRY(sl_read(reader, &layers->colors, sizeof layers->colors));
    TRY(sl_check_range("the size of a palette", layers->colors, 0, MAX_COLORS));
    TRY(sl_read_records(reader, sl_layout(RECORD_COLOR), layers->palette, layers->colors));
    TRY(sl_read(reader, layers->bytes, layer_count(layers->colors) * sizeof *layers->bytes));
    uint8_t highest = 0;
    for (int32_t i = 0; i < TILE_AREA; i++)
        highest = layers->bytes[0][i] > highest ? layers->bytes[0][i] : highest;
    if (layers->colors > 0 && highest >= layers->colors)
        return FAIL(SILT_ERROR_FORMAT, "a pixel is not in its palette");
    return SILT_OK;
}

static silt_status adopt_materials(const tile_sink *sink, subcell *cell)
{
    bool wrong = false;
    for (size_t i = 0; i < sizeof cell->material; i++)
        wrong |= (cell->material[i] >= sink->material_count) |
                 ((cell->material[i] == SILT_AIR) & (cell->packed_color[i] != 0));
    if (wrong)
        return FAIL(SILT_ERROR_FORMAT, "a pixel has no material");
    return sink->translate ? sink->translate(sink->context, cell->material, sizeof cell->material) : SILT_OK;
}

static silt_status read_page(reader *reader, const tile_sink *sink, page **place)
{
    page_store *store = &sink->terrain->pages;
    layers layers;
    TRY(read_layers(reader, &layers));
    sl_page_release(store, *place);
    page *page = *place = sl_page_create(store);
    if (!page)
        return FAIL_MEMORY();
    sl_layers_join(&layers, page->cells);
    for (int32_t i = 0; i < TILE; i++)
        TRY(adopt_materials(sink, &page->cells[i]));
    for (int32_t y = 0; y < TILE; y++)
        sl_page_derive_row(page, y, sink->terrain->materials.kinds);
    sl_page_summarize(page);
    sl_page_store_trim(store);
    return SILT_OK;
}

static bool stays_within(const page *page, box local)
{
    for (int32_t y = 0; y < TILE; y++)
        for (int32_t x = y < local.y1 ? local.x1 : 0; x < TILE; x++)
            if (page_pixel(page, x, y).material != SILT_AIR)
                return false;
    return true;
}

static silt_status read_all(reader *reader, const tile_sink *sink, page *places[PLACES])
{
    const box bounds = {0, 0, sink->size.x, sink->size.y};
    for (;;) {
        tile_header header;
        TRY(sl_read(reader, &header, sizeof header));
        TRY(sl_check_range("a tile's tag", header.tag, TAG_END, TAG_REPEAT));
        if (header.tag == TAG_END)
            return SILT_OK;
        if (header.tag == TAG_PIXELS)
            TRY(read_page(reader, sink, &places[header.place]));
        page *page = places[header.place];
        const cell at = {header.x, header.y};
        if (!page)
            return FAIL(SILT_ERROR_FORMAT, "a tile repeats one that is not there");
        if (!box_holds(tiles_of(bounds), at) || !stays_within(page, box_in_tile(bounds, at)))
            return FAIL(SILT_ERROR_FORMAT, "there are pixels beyond its edge");
        if (!sink->take(sink->context, at, page))
            return FAIL_MEMORY();
    }
}

silt_status sl_read_tiles(reader *reader, const tile_sink *sink)
{
    page *places[PLACES] = {0};
    const silt_status status = read_all(reader, sink, places);
    for (int i = 0; i < PLACES; i++)
        sl_page_release(&sink->terrain->pages, places[i]);
    return status;
}
