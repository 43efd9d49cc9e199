// Decodes TGA files. An image with indices of 8 bits keeps them.
#include "image/tga.h"

#include "base/error.h"

#include <string.h>

enum {
    HEADER_SIZE = 18,
    // Byte offsets in the header.
    AT_ID_SIZE = 0,
    AT_HAS_PALETTE = 1,
    AT_TYPE = 2,
    AT_PALETTE_FIRST = 3,
    AT_PALETTE_COUNT = 5,
    AT_PALETTE_BITS = 7,
    AT_WIDTH = 12,
    AT_HEIGHT = 14,
    AT_BITS = 16,
    AT_DESCRIPTOR = 17,

    TYPE_PALETTE = 1,
    TYPE_GREY = 3,
    TYPE_RLE = 8, // This bit is added to the other types for run-length encoding.
    DESCRIPTOR_ALPHA_BITS = 0x0f,
    DESCRIPTOR_RIGHT_TO_LEFT = 0x10,
    DESCRIPTOR_TOP_DOWN = 0x20,
    DESCRIPTOR_INTERLEAVED = 0xc0,
    PACKET_REPEATS = 0x80,

    // A file of version 2 ends in a footer, which may point to an extension that says what the alpha bits
    // mean.
    FOOTER_SIZE = 26,
    AT_FOOTER_SIGNATURE = 8,
    EXTENSION_SIZE = 495,
    AT_EXTENSION_ALPHA_KIND = 494,
    FIRST_USEFUL_ALPHA_KIND = 3
};

typedef struct targa {
    const uint8_t *header, *palette;
    bytes pixels;
    uint32_t type; // This is without TYPE_RLE.
    uint32_t bits, palette_bits, palette_first, palette_count;
} targa;

static uint32_t plain_type(const uint8_t *header)
{
    return header[AT_TYPE] & ~(uint32_t)TYPE_RLE;
}

static bool is_pixel_size(uint32_t bits)
{
    return bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

// An image that does not use a palette may still have one.
bool sl_tga_is_plausible(bytes file)
{
    if (file.size < HEADER_SIZE)
        return false;
    const uint32_t type = plain_type(file.at), has_palette = file.at[AT_HAS_PALETTE];
    return type >= TYPE_PALETTE && type <= TYPE_GREY && has_palette <= 1 && is_pixel_size(file.at[AT_BITS]) &&
           (type != TYPE_PALETTE ||
            (has_palette && file.at[AT_BITS] <= 16 && is_pixel_size(file.at[AT_PALETTE_BITS])));
}

static size_t whole_bytes(uint32_t bits)
{
    return (bits + 7) / 8;
}

static silt_status cut_short(void)
{
    return FAIL(SILT_ERROR_FORMAT, "the TGA is cut short");
}

static silt_status read_header(bytes file, targa *tga)
{
    *tga = (targa){.header = file.at,
                   .type = plain_type(file.at),
                   .bits = file.at[AT_BITS],
                   .palette_bits = file.at[AT_PALETTE_BITS],
                   .palette_first = read_le16(file.at + AT_PALETTE_FIRST),
                   .palette_count = file.at[AT_HAS_PALETTE] ? read_le16(file.at + AT_PALETTE_COUNT) : 0};
    const size_t palette_start = HEADER_SIZE + (size_t)file.at[AT_ID_SIZE];
    const size_t start = palette_start + tga->palette_count * whole_bytes(tga->palette_bits);
    if (start > file.size)
        return cut_short();
    if (tga->type == TYPE_PALETTE && tga->palette_count == 0)
        return FAIL(SILT_ERROR_FORMAT, "the TGA is damaged: its palette is empty");
    if (file.at[AT_DESCRIPTOR] & DESCRIPTOR_INTERLEAVED)
        return FAIL(SILT_ERROR_FORMAT, "Silt reads no TGA with interleaved rows: save it as a PNG");
    tga->palette = file.at + palette_start;
    tga->pixels = (bytes){file.at + start, file.size - start};
    return SILT_OK;
}

// Some pixels that follow each other in the file.
typedef struct packet {
    size_t count;
    size_t start,
        step; // The offset of the first one's value, and the bytes to the next, which are 0 in a run.
    size_t end;
} packet;

// An image without run-length encoding is one packet. `at` must lie within the data.
static packet packet_at(const targa *tga, size_t at, size_t area)
{
    const size_t size = whole_bytes(tga->bits);
    if (!(tga->header[AT_TYPE] & TYPE_RLE))
        return (packet){area, 0, size, area * size};
    const size_t count = (size_t)tga->pixels.at[at] % PACKET_REPEATS + 1;
    if (tga->pixels.at[at] & PACKET_REPEATS)
        return (packet){count, at + 1, 0, at + 1 + size};
    return (packet){count, at + 1, size, at + 1 + count * size};
}

static bool has_all_pixels(const targa *tga, size_t area)
{
    size_t covered = 0, at = 0;
    while (covered < area && at < tga->pixels.size) {
        const packet packet = packet_at(tga, at, area);
        covered += packet.count;
        at = packet.end;
    }
    return covered >= area && at <= tga->pixels.size;
}

static uint32_t widen_five_bits(uint32_t value)
{
    return (value & 31) * UINT8_MAX / 31;
}

static rgba color_of(const uint8_t *at, uint32_t bits, bool grey)
{
    if (bits == 8 || (bits == 16 && grey))
        return rgba_of(at[0], at[0], at[0], bits == 16 ? at[1] : UINT8_MAX);
    if (bits > 16)
        return rgba_of(at[2], at[1], at[0], bits == 32 ? at[3] : UINT8_MAX);
    const uint32_t value = read_le16(at);
    return rgba_of(widen_five_bits(value >> 10), widen_five_bits(value >> 5), widen_five_bits(value),
                   bits == 15 || value >> 15 ? UINT8_MAX : 0);
}

// Stores the pixel that is the `number`th in the file's order.
static silt_status store_pixel(silt_image *image, const targa *tga, size_t number, const uint8_t *value)
{
    const uint32_t width = (uint32_t)image->width, descriptor = tga->header[AT_DESCRIPTOR];
    const size_t column = (uint32_t)number % width, row = (uint32_t)number / width;
    const size_t x = descriptor & DESCRIPTOR_RIGHT_TO_LEFT ? width - 1 - column : column;
    const size_t y = descriptor & DESCRIPTOR_TOP_DOWN ? row : (size_t)image->height - 1 - row;
    uint8_t *pixel = image->pixels + (y * width + x) * image_pixel_size(image);
    if (tga->type != TYPE_PALETTE) {
        write_le32(pixel, color_of(value, tga->bits, tga->type == TYPE_GREY));
        return SILT_OK;
    }
    const uint32_t index = read_le(value, whole_bytes(tga->bits)), entry = index - tga->palette_first;
    if (entry >= tga->palette_count)
        return FAIL(SILT_ERROR_FORMAT, "the TGA is damaged: its palette has no index %u", index);
    const rgba color =
        color_of(tga->palette + entry * whole_bytes(tga->palette_bits), tga->palette_bits, false);
    if (image->indexed) {
        image->palette[index] = color;
        *pixel = (uint8_t)index;
    } else {
        write_le32(pixel, color);
    }
    return SILT_OK;
}

static silt_status unpack(silt_image *image, const targa *tga)
{
    const size_t area = image_area(image);
    for (size_t done = 0, at = 0; done < area;) {
        const packet packet = packet_at(tga, at, area);
        for (size_t i = 0; i < packet.count && done < area; i++)
            TRY(store_pixel(image, tga, done++, tga->pixels.at + packet.start + i * packet.step));
        at = packet.end;
    }
    return SILT_OK;
}

// Returns null if the file has no extension.
static const uint8_t *find_extension(bytes file)
{
    static const char SIGNATURE[] = "TRUEVISION-XFILE.";
    if (file.size < HEADER_SIZE + EXTENSION_SIZE + FOOTER_SIZE)
        return NULL;
    const uint8_t *footer = file.at + file.size - FOOTER_SIZE;
    const size_t start = read_le32(footer);
    const bool present = memcmp(footer + AT_FOOTER_SIGNATURE, SIGNATURE, sizeof SIGNATURE) == 0 &&
                         start >= HEADER_SIZE && start <= file.size - FOOTER_SIZE - EXTENSION_SIZE;
    return present ? file.at + start : NULL;
}

// The bits beside the colour are alpha only if the file says so, and may otherwise hold junk.
static bool has_alpha(const silt_image *image, const targa *tga, bytes file)
{
    const uint8_t *extension = find_extension(file);
    if (extension)
        return extension[AT_EXTENSION_ALPHA_KIND] >= FIRST_USEFUL_ALPHA_KIND;
    const uint32_t declared = tga->header[AT_DESCRIPTOR] & DESCRIPTOR_ALPHA_BITS;
    if (declared > 1)
        return true;
    // Some programs declare one bit and never set it, and some do not declare the alpha of a palette.
    return (declared == 1 || (tga->type == TYPE_PALETTE && tga->palette_bits == 32)) &&
           !sl_image_is_invisible(image);
}

silt_status sl_tga_decode(silt_image *image, bytes file)
{
    targa tga;
    TRY(sl_image_set_size(image, read_le16(file.at + AT_WIDTH), read_le16(file.at + AT_HEIGHT)));
    TRY(read_header(file, &tga));
    // This comes first, so that a truncated file with a huge size costs no memory.
    if (!has_all_pixels(&tga, image_area(image)))
        return cut_short();
    image->indexed = tga.type == TYPE_PALETTE && tga.bits == 8;
    TRY(sl_image_allocate_pixels(image));
    TRY(unpack(image, &tga));
    if (!has_alpha(image, &tga, file))
        sl_image_make_opaque(image);
    return SILT_OK;
}
