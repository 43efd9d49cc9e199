// BMP files. Those with a palette are unpacked here, since stb_image gives no indices and reads no run
// lengths. The others go to it under the one kind of header that it reads without fault.
#include "base/error.h"
#include "image/stb.h"

#include <string.h>

enum {
    FILE_HEADER_SIZE = 14,
    // The kinds of header that follow it, known by their size.
    CORE_HEADER = 12,
    INFO_HEADER = 40,
    ALPHA_HEADER = 56, // the first to hold the mask of alpha
    V4_HEADER = 108,
    // Places in the file.
    AT_PIXELS_START = 10,
    AT_HEADER_SIZE = 14,
    AT_WIDTH = 18,
    AT_CORE_HEIGHT = 20,
    AT_HEIGHT = 22,
    AT_CORE_BITS = 24,
    AT_PLANES = 26,
    AT_BITS = 28,
    AT_PACKING = 30,
    AT_MASKS = 54,
    MASK_SIZE = 4
};

enum {
    PACKING_NONE,
    PACKING_RUNS_8,
    PACKING_RUNS_4,
    PACKING_MASKS,
    PACKING_ALPHA_MASKS = 6
};

// After a zero count. Higher values count the literal pixels that follow.
enum {
    ESCAPE_NEXT_ROW,
    ESCAPE_END,
    ESCAPE_SKIP
};

typedef struct bitmap {
    bytes file, pixels;
    uint32_t header_size, bits, packing;
    bool top_down;
} bitmap;

static silt_status cut_short(void)
{
    return FAIL(SILT_ERROR_FORMAT, "the BMP is cut short");
}

static bool is_readable(uint32_t bits, uint32_t packing)
{
    switch (packing) {
    case PACKING_NONE:
        return bits == 1 || bits == 2 || bits == 4 || bits == 8 || bits == 16 || bits == 24 || bits == 32;
    case PACKING_RUNS_8:
        return bits == 8;
    case PACKING_RUNS_4:
        return bits == 4;
    case PACKING_MASKS:
    case PACKING_ALPHA_MASKS:
        return bits == 16 || bits == 32;
    default:
        return false;
    }
}

static silt_status read_header(silt_image *image, bytes file, bitmap *bmp)
{
    if (file.size < FILE_HEADER_SIZE + CORE_HEADER)
        return cut_short();
    const size_t start = little_32(file.at + AT_PIXELS_START);
    const uint32_t header_size = little_32(file.at + AT_HEADER_SIZE);
    if (start > file.size)
        return cut_short();
    const bool core = header_size == CORE_HEADER;
    if ((!core && header_size < INFO_HEADER) || start < FILE_HEADER_SIZE + (size_t)header_size)
        return FAIL(SILT_ERROR_FORMAT, "the BMP is damaged: its header has a wrong size");

    const int64_t width =
        core ? (int64_t)little_16(file.at + AT_WIDTH) : (int32_t)little_32(file.at + AT_WIDTH);
    const int64_t height =
        core ? (int64_t)little_16(file.at + AT_CORE_HEIGHT) : (int32_t)little_32(file.at + AT_HEIGHT);
    *bmp = (bitmap){.file = file,
                    .pixels = {file.at + start, file.size - start},
                    .header_size = header_size,
                    .bits = little_16(file.at + (core ? AT_CORE_BITS : AT_BITS)),
                    .packing = core ? PACKING_NONE : little_32(file.at + AT_PACKING),
                    .top_down = height < 0};
    if (!is_readable(bmp->bits, bmp->packing))
        return FAIL(SILT_ERROR_FORMAT, "Silt reads no BMP of %u bits with compression %u: save it as a PNG",
                    bmp->bits, bmp->packing);
    return sl_image_set_size(image, width, height < 0 ? -height : height);
}

static size_t row_pitch(const silt_image *image, const bitmap *bmp)
{
    return ((size_t)image->width * bmp->bits + 31) / 32 * 4;
}

// Some programs leave the last row unpadded.
static bool has_all_rows(const silt_image *image, const bitmap *bmp)
{
    const size_t last_row = ((size_t)image->width * bmp->bits + 7) / 8;
    return bmp->pixels.size >= row_pitch(image, bmp) * (size_t)(image->height - 1) + last_row;
}

// `row` counts in the file's order.
static uint8_t *index_row(const silt_image *image, const bitmap *bmp, size_t row)
{
    return image->pixels + (bmp->top_down ? row : (size_t)image->height - 1 - row) * (size_t)image->width;
}

static uint8_t packed_index(const uint8_t *packed, size_t place, uint32_t bits)
{
    const size_t bit = place * bits;
    return (uint8_t)(packed[bit / 8] >> (8 - bits - bit % 8) & ((1U << bits) - 1));
}

typedef struct pen {
    silt_image *image; // null for a dry run
    const bitmap *bmp;
    size_t x, row;
} pen;

// A run repeats its one byte. Encoders may run on into a row's padding, which is dropped.
static void draw(pen *pen, const uint8_t *packed, size_t count, bool repeats)
{
    const silt_image *image = pen->image;
    const uint32_t bits = pen->bmp->bits;
    if (image && pen->row < (size_t)image->height) {
        uint8_t *row = index_row(image, pen->bmp, pen->row);
        for (size_t i = 0; i < count && pen->x + i < (size_t)image->width; i++)
            row[pen->x + i] = packed_index(packed, repeats ? i % (8 / bits) : i, bits);
    }
    pen->x += count;
}

static silt_status unpack_runs(pen pen, size_t height)
{
    const bytes data = pen.bmp->pixels;
    for (size_t at = 0; at + 2 <= data.size;) {
        const uint8_t count = data.at[at], code = data.at[at + 1], *extra = &data.at[at + 2];
        const bool literal = !count && code > ESCAPE_SKIP, skip = !count && code == ESCAPE_SKIP;
        at += 2 + (literal ? ((size_t)code * pen.bmp->bits + 15) / 16 * 2 : skip ? 2 : 0);
        if (at > data.size)
            break;
        if (count || literal) {
            draw(&pen, literal ? extra : &code, literal ? code : count, !literal);
        } else if (skip) {
            pen.x += extra[0];
            pen.row += extra[1];
        } else if (code == ESCAPE_NEXT_ROW) {
            pen.x = 0;
            pen.row++;
        } else {
            return SILT_OK;
        }
    }
    return pen.row >= height ? SILT_OK : cut_short();
}

static void read_palette(silt_image *image, const bitmap *bmp)
{
    const size_t entry_size = bmp->header_size == CORE_HEADER ? 3 : 4;
    const uint8_t *entry = bmp->file.at + FILE_HEADER_SIZE + bmp->header_size;
    for (size_t i = 0; i < PALETTE_SIZE && (size_t)(bmp->pixels.at - entry) >= entry_size;
         i++, entry += entry_size)
        image->palette[i] = rgba_of(entry[2], entry[1], entry[0], UINT8_MAX);
}

static silt_status decode_indexed(silt_image *image, const bitmap *bmp)
{
    const size_t height = (size_t)image->height;
    if (bmp->packing != PACKING_NONE)
        TRY(unpack_runs((pen){.bmp = bmp}, height));
    read_palette(image, bmp);
    image->indexed = true;
    image->pixels = sl_sized_alloc(&image->heap, image_area(image));
    if (!image->pixels)
        return FAIL_MEMORY();
    memset(image->pixels, 0, image_area(image));
    if (bmp->packing != PACKING_NONE)
        return unpack_runs((pen){.image = image, .bmp = bmp}, height);
    for (size_t row = 0; row < height; row++)
        draw(&(pen){image, bmp, 0, row}, bmp->pixels.at + row * row_pitch(image, bmp), (size_t)image->width,
             false);
    return SILT_OK;
}

static void put_32(uint8_t *at, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

static silt_status decode_direct(silt_image *image, const bitmap *bmp)
{
    uint8_t head[FILE_HEADER_SIZE + V4_HEADER] = {'B', 'M', [AT_HEADER_SIZE] = V4_HEADER, [AT_PLANES] = 1};
    put_32(head + AT_PIXELS_START, sizeof head);
    put_32(head + AT_WIDTH, (uint32_t)image->width);
    put_32(head + AT_HEIGHT, (uint32_t)(bmp->top_down ? -image->height : image->height));
    head[AT_BITS] = (uint8_t)bmp->bits;
    if (bmp->packing != PACKING_NONE) {
        const bool has_alpha = bmp->packing == PACKING_ALPHA_MASKS || bmp->header_size >= ALPHA_HEADER;
        const size_t masks_size = (size_t)(has_alpha ? 4 : 3) * MASK_SIZE;
        if ((size_t)(bmp->pixels.at - bmp->file.at) < AT_MASKS + masks_size)
            return FAIL(SILT_ERROR_FORMAT, "the BMP is damaged: its colour masks are missing");
        memcpy(head + AT_MASKS, bmp->file.at + AT_MASKS, masks_size);
        head[AT_PACKING] = PACKING_MASKS;
    }
    return stb_decode_plain(image, (bytes){head, sizeof head}, bmp->pixels);
}

silt_status sl_bmp_decode(silt_image *image, bytes file)
{
    bitmap bmp;
    TRY(read_header(image, file, &bmp));
    const bool has_runs = bmp.packing == PACKING_RUNS_8 || bmp.packing == PACKING_RUNS_4;
    if (!has_runs && !has_all_rows(image, &bmp))
        return cut_short();
    return bmp.bits <= 8 ? decode_indexed(image, &bmp) : decode_direct(image, &bmp);
}
