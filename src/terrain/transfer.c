// Converts between the terrain's pixels and the public pixel formats.
#include "terrain/transfer.h"

#include "base/error.h"
#include "terrain/edit.h"
#include "terrain/read.h"

#include <string.h>

enum {
    PIXELS_PER_READ = 1024, // A row is read in pieces of this length, which fit on the stack.
    RGBA_SIZE = 4
};

// Converts `count` pixels to one of the public formats.
typedef void row_converter(const pixel *row, int32_t count, uint8_t *out);

static void convert_to_pixels(const pixel *row, int32_t count, uint8_t *out)
{
    for (int32_t i = 0; i < count; i++, out += sizeof(silt_pixel)) {
        memcpy(out, &row[i].packed_color, sizeof row[i].packed_color);
        out[offsetof(silt_pixel, material)] = (uint8_t)row[i].material;
    }
}

static void convert_to_rgba(const pixel *row, int32_t count, uint8_t *out)
{
    for (int32_t i = 0; i < count; i++, out += RGBA_SIZE) {
        const uint32_t color = row[i].material == SILT_AIR ? 0 : row[i].packed_color | ~(uint32_t)PACKED_RGB;
        memcpy(out, &color, sizeof color);
    }
}

static void read_area(const terrain *terrain, box area, uint8_t *out, size_t pitch, size_t pixel_size,
                      row_converter *convert)
{
    for (int32_t y = area.y0; y < area.y1; y++) {
        uint8_t *out_row = out + (size_t)(y - area.y0) * pitch;
        for (int32_t x = area.x0; x < area.x1; x += PIXELS_PER_READ) {
            pixel row[PIXELS_PER_READ];
            const int32_t count = min_i(area.x1 - x, PIXELS_PER_READ);
            sl_terrain_read_row(terrain, (cell){x, y}, count, row);
            convert(row, count, out_row + (size_t)(x - area.x0) * pixel_size);
        }
    }
}

void sl_terrain_read_pixels(const terrain *terrain, box area, silt_pixel *pixels, size_t pitch)
{
    read_area(terrain, area, (uint8_t *)pixels, pitch, sizeof *pixels, convert_to_pixels);
}

void sl_terrain_read_rgba(const terrain *terrain, box area, uint8_t *rgba, size_t pitch)
{
    read_area(terrain, area, rgba, pitch, RGBA_SIZE, convert_to_rgba);
}

typedef struct picture {
    box area;
    const silt_pixel *pixels;
    size_t pitch;
} picture;

static const silt_pixel *picture_at(const picture *picture, cell at)
{
    return (const silt_pixel *)((const char *)picture->pixels +
                                (size_t)(at.y - picture->area.y0) * picture->pitch) +
           (at.x - picture->area.x0);
}

static void write_row(const void *picture, cell first, int32_t count, pixel *row)
{
    const silt_pixel *given = picture_at(picture, first);
    for (int32_t i = 0; i < count; i++) {
        row[i] = (pixel){0, given[i].material};
        if (given[i].material != SILT_AIR)
            memcpy(&row[i].packed_color, &given[i], sizeof row[i].packed_color);
    }
}

silt_status sl_terrain_write_pixels(terrain *terrain, box area, const silt_pixel *pixels, size_t pitch)
{
    const picture picture = {area, pixels, pitch};
    const box bounds = box_intersect(area, terrain->bounds);
    for (int32_t y = bounds.y0; y < bounds.y1; y++)
        for (int32_t x = bounds.x0; x < bounds.x1; x++)
            if (picture_at(&picture, (cell){x, y})->material >= terrain->materials.count)
                return FAIL(SILT_ERROR_ARGUMENT,
                            "the pixel at (%d, %d) has material %d, and there are only %u", x, y,
                            picture_at(&picture, (cell){x, y})->material, terrain->materials.count);
    TRY(sl_terrain_edit(terrain, &(edit){.bounds = bounds, .context = &picture, .rewrite = write_row}));
    return SILT_OK;
}
