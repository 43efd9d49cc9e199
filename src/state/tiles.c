// Writing and reading the stream of tiles, which is the same in both versions of the format.
#include "state/tiles.h"

#include "base/check.h"
#include "base/error.h"
#include "terrain/hash.h"
#include "terrain/layers.h"
#include "terrain/read.h"

#include <string.h>

enum {
    CACHE_SLOTS = 256
};

typedef enum tile_tag {
    TAG_END,
    TAG_PIXELS, // The pixels follow, and also go into the cache slot.
    TAG_REPEAT  // The pixels are those in the cache slot.
} tile_tag;

typedef struct tile_header {
    uint8_t tag, slot;
    uint16_t x, y;
} tile_header;

_Static_assert(sizeof(tile_header) == 6, "no padding");
_Static_assert(sizeof(pixel) == 8 && offsetof(pixel, material) == 4, "a palette is stored as it is");

typedef struct tile_writer {
    writer *writer;
    const terrain *terrain;
    cell corner;
    const page *cache[CACHE_SLOTS];
    uint64_t hashes[CACHE_SLOTS];
} tile_writer;

static bool same_pixels(const page *a, const page *b)
{
    subcell cells_a[TILE], cells_b[TILE];
    return a == b || memcmp(sl_page_cells(a, cells_a), sl_page_cells(b, cells_b), PAGE_PIXEL_BYTES) == 0;
}

// A palette is transposed, as a section's records are.
static void write_palette(writer *writer, const layers *layers)
{
    for (size_t byte = 0; byte < sizeof(pixel); byte++) {
        uint8_t column[MAX_COLORS];
        for (uint32_t i = 0; i < layers->colors; i++)
            column[i] = ((const uint8_t *)&layers->palette[i])[byte];
        sl_write(writer, column, layers->colors);
    }
}

static void write_pixels(writer *writer, const page *page)
{
    subcell scratch[TILE];
    layers layers;
    sl_layers_split(&layers, sl_page_cells(page, scratch));
    sl_write(writer, &layers.colors, sizeof layers.colors);
    write_palette(writer, &layers);
    sl_write(writer, layers.bytes, layer_count(layers.colors) * sizeof *layers.bytes);
}

static void write_page(tile_writer *job, cell at, const page *page, uint64_t hash)
{
    // The slot follows from the pixels, so that equal worlds give equal files.
    const uint8_t slot = hash % CACHE_SLOTS;
    const bool repeats = job->cache[slot] && job->hashes[slot] == hash && same_pixels(job->cache[slot], page);
    const tile_header header = {repeats ? TAG_REPEAT : TAG_PIXELS, slot, (uint16_t)(at.x - job->corner.x),
                                (uint16_t)(at.y - job->corner.y)};
    sl_write(job->writer, &header, sizeof header);
    if (!repeats)
        write_pixels(job->writer, page);
    job->cache[slot] = page;
    job->hashes[slot] = hash;
}

static void write_tile(void *context, tile *tile)
{
    tile_writer *job = context;
    if (job->writer->frame.status == SILT_OK && !terrain_is_air(job->terrain, tile->page))
        write_page(job, tile->at, tile->page, tile->page->hash);
}

void sl_write_held_tiles(writer *writer, const held_tile *tiles, uint32_t count)
{
    tile_writer job = {.writer = writer};
    for (uint32_t i = 0; i < count && writer->frame.status == SILT_OK; i++)
        if (!sl_page_is_air(tiles[i].page))
            write_page(&job, tiles[i].at, tiles[i].page,
                       tiles[i].hashed ? tiles[i].hash : sl_page_digest(tiles[i].page));
    sl_write(writer, &(tile_header){.tag = TAG_END}, sizeof(tile_header));
}

void sl_write_tiles(writer *writer, terrain *terrain, box pixels)
{
    sl_terrain_hash(terrain);
    tile_writer job = {.writer = writer, .terrain = terrain, .corner = tile_of((cell){pixels.x0, pixels.y0})};
    sl_terrain_visit(terrain, tiles_of(pixels), write_tile, &job);
    sl_write(writer, &(tile_header){.tag = TAG_END}, sizeof(tile_header));
}

static silt_status read_palette(reader *reader, layers *layers)
{
    for (size_t byte = 0; byte < sizeof(pixel); byte++) {
        uint8_t column[MAX_COLORS];
        TRY(sl_read(reader, column, layers->colors));
        for (uint32_t i = 0; i < layers->colors; i++)
            ((uint8_t *)&layers->palette[i])[byte] = column[i];
    }
    for (uint32_t i = 0; i < layers->colors; i++)
        TRY(sl_check_range("a palette's material", layers->palette[i].material, 0, SILT_MAX_MATERIALS - 1));
    return SILT_OK;
}

static silt_status read_layers(reader *reader, layers *layers)
{
    TRY(sl_read(reader, &layers->colors, sizeof layers->colors));
    TRY(sl_check_range("the size of a palette", layers->colors, 0, MAX_COLORS));
    TRY(read_palette(reader, layers));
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

static silt_status read_page(reader *reader, const tile_sink *sink, page **slot)
{
    page_store *store = &sink->terrain->pages;
    layers layers;
    TRY(read_layers(reader, &layers));
    sl_page_release(store, *slot);
    page *page = *slot = sl_page_create(store);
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

static silt_status read_all(reader *reader, const tile_sink *sink, page *cache[CACHE_SLOTS])
{
    const box bounds = {0, 0, sink->size.x, sink->size.y};
    for (;;) {
        tile_header header;
        TRY(sl_read(reader, &header, sizeof header));
        TRY(sl_check_range("a tile's tag", header.tag, TAG_END, TAG_REPEAT));
        if (header.tag == TAG_END)
            return SILT_OK;
        if (header.tag == TAG_PIXELS)
            TRY(read_page(reader, sink, &cache[header.slot]));
        page *page = cache[header.slot];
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
    page *cache[CACHE_SLOTS] = {0};
    const silt_status status = read_all(reader, sink, cache);
    for (int i = 0; i < CACHE_SLOTS; i++)
        sl_page_release(&sink->terrain->pages, cache[i]);
    return status;
}
