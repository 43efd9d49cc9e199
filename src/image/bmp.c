// Decodes BMP files. An image with a palette keeps its indices.
#include "image/bmp.h"

#include "base/error.h"

#include <string.h>

enum {
    FILE_HEADER_SIZE = 14,
    // The kinds of header that can follow the file header. Each is identified by its size.
    CORE_HEADER = 12,
    SHORT_HEADER = 16, // OS/2 may end the header here, before the compression.
    ALPHA_HEADER = 56, // This is the first kind that holds an alpha mask.
    // Byte offsets in the file.
    AT_PIXELS_START = 10,
    AT_HEADER_SIZE = 14,
    AT_WIDTH = 18,
    AT_CORE_HEIGHT = 20,
    AT_HEIGHT = 22,
    AT_CORE_BITS = 24,
    AT_BITS = 28,
    AT_COMPRESSION = 30,
    AT_MASKS = 54,
    AT_ALPHA_MASK = 66,
    MASK_SIZE = 4
};

enum {
    COMPRESSION_NONE,
    COMPRESSION_RLE8,
    COMPRESSION_RLE4,
    COMPRESSION_BITFIELDS,
    COMPRESSION_ALPHA_BITFIELDS = 6
};

// The codes that follow a run length of zero. A higher code is the number of literal pixels that follow.
enum {
    ESCAPE_NEXT_ROW,
    ESCAPE_END,
    ESCAPE_SKIP
};

typedef struct bitmap {
    bytes file, pixels;
    uint32_t header_size, bits, compression;
    bool top_down;
} bitmap;

static silt_status cut_short(void)
{
    return FAIL(SILT_ERROR_FORMAT, "the BMP is cut short");
}

static bool is_readable(uint32_t bits, uint32_t compression)
{
    switch (compression) {
    case COMPRESSION_NONE:
        return bits == 1 || bits == 2 || bits == 4 || bits == 8 || bits == 16 || bits == 24 || bits == 32;
    case COMPRESSION_RLE8:
        return bits == 8;
    case COMPRESSION_RLE4:
        return bits == 4;
    case COMPRESSION_BITFIELDS:
    case COMPRESSION_ALPHA_BITFIELDS:
        return bits == 16 || bits == 32;
    default:
        return false;
    }
}

static silt_status read_header(silt_image *image, bytes file, bitmap *bmp)
{
    if (file.size < FILE_HEADER_SIZE + CORE_HEADER)
        return cut_short();
    const size_t start = read_le32(file.at + AT_PIXELS_START);
    const uint32_t header_size = read_le32(file.at + AT_HEADER_SIZE);
    if (start > file.size)
        return cut_short();
    const bool core = header_size == CORE_HEADER;
    if ((!core && header_size < SHORT_HEADER) || start < FILE_HEADER_SIZE + (size_t)header_size)
        return FAIL(SILT_ERROR_FORMAT, "the BMP is damaged: its header has a wrong size");

    const int64_t width =
        core ? (int64_t)read_le16(file.at + AT_WIDTH) : (int32_t)read_le32(file.at + AT_WIDTH);
    const int64_t height =
        core ? (int64_t)read_le16(file.at + AT_CORE_HEIGHT) : (int32_t)read_le32(file.at + AT_HEIGHT);
    *bmp = (bitmap){.file = file,
                    .pixels = {file.at + start, file.size - start},
                    .header_size = header_size,
                    .bits = read_le16(file.at + (core ? AT_CORE_BITS : AT_BITS)),
                    .compression = FILE_HEADER_SIZE + (size_t)header_size < AT_COMPRESSION + 4
                                       ? COMPRESSION_NONE
                                       : read_le32(file.at + AT_COMPRESSION),
                    .top_down = height < 0};
    if (!is_readable(bmp->bits, bmp->compression))
        return FAIL(SILT_ERROR_FORMAT, "Silt reads no BMP of %u bits with compression %u: save it as a PNG",
                    bmp->bits, bmp->compression);
    return sl_image_set_size(image, width, height < 0 ? -height : height);
}

// Rows are padded to a whole number of 32-bit words.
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

// Returns a row of the image. `row` is counted in the file's order, which is usually from the bottom up.
static uint8_t *image_row(const silt_image *image, const bitmap *bmp, size_t row)
{
    const size_t y = bmp->top_down ? row : (size_t)image->height - 1 - row;
    return image->pixels + y * (size_t)image->width * image_pixel_size(image);
}

// Reads the `index`th value of `bits` bits. Each byte is filled from its high end.
static uint8_t packed_index(const uint8_t *packed, size_t index, uint32_t bits)
{
    const size_t first_bit = index * bits;
    const size_t shift = 8 - bits - first_bit % 8;
    return (uint8_t)((packed[first_bit / 8] >> shift) & ((1U << bits) - 1));
}

// The position of the next pixel to be written.
typedef struct cursor {
    silt_image *image; // This is null while the data is only being validated.
    const bitmap *bmp;
    size_t x, row;
} cursor;

// Writes `count` pixels. If `repeats` is set, they cycle through the indices in the first byte of `packed`.
// Some encoders run on into a row's padding, and those pixels are dropped.
static void write_pixels(cursor *cursor, const uint8_t *packed, size_t count, bool repeats)
{
    const silt_image *image = cursor->image;
    const uint32_t bits = cursor->bmp->bits;
    if (image && cursor->row < (size_t)image->height) {
        uint8_t *row = image_row(image, cursor->bmp, cursor->row);
        for (size_t i = 0; i < count && cursor->x + i < (size_t)image->width; i++)
            row[cursor->x + i] = packed_index(packed, repeats ? i % (8 / bits) : i, bits);
    }
    cursor->x += count;
}

static silt_status unpack_runs(cursor cursor, size_t height)
{
    const bytes data = cursor.bmp->pixels;
    for (size_t at = 0; at + 2 <= data.size;) {
        const uint8_t run_length = data.at[at], code = data.at[at + 1];
        at += 2;
        if (run_length > 0) {
            write_pixels(&cursor, &code, run_length, true);
        } else if (code == ESCAPE_END) {
            return SILT_OK;
        } else if (code == ESCAPE_NEXT_ROW) {
            cursor.x = 0;
            cursor.row++;
        } else if (code == ESCAPE_SKIP) {
            if (at + 2 > data.size)
                break;
            cursor.x += data.at[at];
            cursor.row += data.at[at + 1];
            at += 2;
        } else {
            // Literal pixels are padded to a whole number of 16-bit words.
            const size_t literal_size = ((size_t)code * cursor.bmp->bits + 15) / 16 * 2;
            if (at + literal_size > data.size)
                break;
            write_pixels(&cursor, &data.at[at], code, false);
            at += literal_size;
        }
    }
    return cursor.row >= height ? SILT_OK : cut_short();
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
    // The runs are validated first, so that a truncated file with a huge size costs no memory.
    if (bmp->compression != COMPRESSION_NONE)
        TRY(unpack_runs((cursor){.bmp = bmp}, height));
    read_palette(image, bmp);
    image->indexed = true;
    TRY(sl_image_allocate_pixels(image));
    memset(image->pixels, 0, image_area(image));
    if (bmp->compression != COMPRESSION_NONE)
        return unpack_runs((cursor){.image = image, .bmp = bmp}, height);
    for (size_t row = 0; row < height; row++)
        write_pixels(&(cursor){image, bmp, 0, row}, bmp->pixels.at + row * row_pitch(image, bmp),
                     (size_t)image->width, false);
    return SILT_OK;
}

// Where a pixel keeps its red, green, blue or alpha, and the 8-bit level of each value there.
typedef struct channel {
    uint32_t shift, mask; // The mask applies after the shift, and has at most 8 bits.
    uint8_t levels[UINT8_MAX + 1];
} channel;

// A channel of over 8 bits is cut to its highest 8. One of fewer repeats its bits, so that its top is 255.
static silt_status make_channel(uint32_t mask, uint8_t level_if_absent, channel *channel)
{
    *channel = (struct channel){.levels = {level_if_absent}};
    if (mask == 0)
        return SILT_OK;
    const uint32_t lowest = (uint32_t)__builtin_ctz(mask), all_bits = (uint32_t)__builtin_popcount(mask);
    if (mask >> lowest != UINT32_MAX >> (32 - all_bits))
        return FAIL(SILT_ERROR_FORMAT, "the BMP is damaged: one of its colour masks has a gap");
    const uint32_t bits = all_bits < 8 ? all_bits : 8;
    channel->shift = lowest + all_bits - bits;
    channel->mask = mask >> channel->shift;
    for (uint32_t value = 0; value <= channel->mask; value++) {
        uint32_t level = value << (8 - bits);
        for (uint32_t filled = bits; filled < 8; filled *= 2)
            level |= level >> filled;
        channel->levels[value] = (uint8_t)level;
    }
    return SILT_OK;
}

// A pixel has alpha only if the header gives a mask for it. Any other spare bits may hold junk.
static silt_status read_masks(const bitmap *bmp, uint32_t masks[RGBA_SIZE])
{
    static const uint32_t PLAIN_16[RGBA_SIZE] = {0x7c00, 0x3e0, 0x1f},
                          PLAIN[RGBA_SIZE] = {0xff0000, 0xff00, 0xff};
    static const uint32_t FOURTH_BYTE = 0xff000000;
    const bool has_alpha =
        bmp->compression == COMPRESSION_ALPHA_BITFIELDS || bmp->header_size >= ALPHA_HEADER;
    memcpy(masks, bmp->bits == 16 ? PLAIN_16 : PLAIN, sizeof PLAIN);
    if (bmp->compression == COMPRESSION_NONE) {
        if (has_alpha && bmp->bits == 32 && read_le32(bmp->file.at + AT_ALPHA_MASK) == FOURTH_BYTE)
            masks[ALPHA_CHANNEL] = FOURTH_BYTE;
        return SILT_OK;
    }
    const size_t count = has_alpha ? RGBA_SIZE : RGBA_SIZE - 1;
    if ((size_t)(bmp->pixels.at - bmp->file.at) < AT_MASKS + count * MASK_SIZE)
        return FAIL(SILT_ERROR_FORMAT, "the BMP is damaged: its colour masks are missing");
    for (size_t i = 0; i < count; i++)
        masks[i] = read_le32(bmp->file.at + AT_MASKS + i * MASK_SIZE) & UINT32_MAX >> (32 - bmp->bits);
    if (!(masks[0] | masks[1] | masks[2]) || masks[0] & masks[1] || (masks[0] | masks[1]) & masks[2])
        return FAIL(SILT_ERROR_FORMAT, "the BMP is damaged: its colour masks are empty or overlap");
    return SILT_OK;
}

static silt_status decode_true_color(silt_image *image, const bitmap *bmp)
{
    uint32_t masks[RGBA_SIZE];
    channel channels[RGBA_SIZE];
    TRY(read_masks(bmp, masks));
    for (size_t i = 0; i < RGBA_SIZE; i++)
        TRY(make_channel(masks[i], i == ALPHA_CHANNEL ? UINT8_MAX : 0, &channels[i]));
    TRY(sl_image_allocate_pixels(image));

    const size_t pixel_size = bmp->bits / 8;
    for (size_t row = 0; row < (size_t)image->height; row++) {
        const uint8_t *from = bmp->pixels.at + row * row_pitch(image, bmp);
        uint8_t *to = image_row(image, bmp, row);
        for (int32_t x = 0; x < image->width; x++, from += pixel_size) {
            const uint32_t value = read_le(from, pixel_size);
            for (const channel *channel = channels; channel < channels + RGBA_SIZE; channel++)
                *to++ = channel->levels[value >> channel->shift & channel->mask];
        }
    }
    // Without masks in force, some programs declare alpha and never fill it in.
    if (bmp->compression == COMPRESSION_NONE && sl_image_is_invisible(image))
        sl_image_make_opaque(image);
    return SILT_OK;
}

silt_status sl_bmp_decode(silt_image *image, bytes file)
{
    bitmap bmp;
    TRY(read_header(image, file, &bmp));
    const bool has_runs = bmp.compression == COMPRESSION_RLE8 || bmp.compression == COMPRESSION_RLE4;
    if (!has_runs && !has_all_rows(image, &bmp))
        return cut_short();
    return bmp.bits <= 8 ? decode_indexed(image, &bmp) : decode_true_color(image, &bmp);
}
