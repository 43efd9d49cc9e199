// Decodes TGA files. It checks that all the pixels are there, and honours two header fields that stb_image
// ignores.
#include "image/tga.h"

#include "base/error.h"
#include "image/stb.h"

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
    PACKET_REPEATS = 0x80
};

static bool is_pixel_size(uint32_t bits)
{
    return bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

bool sl_tga_is_plausible(bytes file)
{
    if (file.size < HEADER_SIZE)
        return false;
    const uint32_t type = file.at[AT_TYPE] & ~(uint32_t)TYPE_RLE;
    return type >= TYPE_PALETTE && type <= TYPE_GREY && file.at[AT_HAS_PALETTE] == (type == TYPE_PALETTE) &&
           is_pixel_size(file.at[AT_BITS]);
}

static size_t whole_bytes(uint32_t bits)
{
    return (bits + 7) / 8;
}

static bool has_all_pixels(bytes file, size_t area)
{
    const size_t pixel_size = whole_bytes(file.at[AT_BITS]);
    size_t at = HEADER_SIZE + (size_t)file.at[AT_ID_SIZE];
    if (file.at[AT_HAS_PALETTE])
        at += read_le16(file.at + AT_PALETTE_COUNT) * whole_bytes(file.at[AT_PALETTE_BITS]);
    if (!(file.at[AT_TYPE] & TYPE_RLE))
        return at + area * pixel_size <= file.size;
    size_t covered = 0;
    while (covered < area && at < file.size) {
        const size_t count = (size_t)file.at[at] % PACKET_REPEATS + 1;
        const size_t stored_pixels = file.at[at] & PACKET_REPEATS ? 1 : count;
        at += 1 + stored_pixels * pixel_size;
        covered += count;
    }
    return covered >= area && at <= file.size;
}

static void mirror(silt_image *image)
{
    const size_t pitch = (size_t)image->width * RGBA_SIZE;
    for (uint8_t *row = image->pixels; row < image->pixels + pitch * (size_t)image->height; row += pitch)
        for (size_t left = 0, right = pitch - RGBA_SIZE; left < right; left += RGBA_SIZE, right -= RGBA_SIZE)
            for (size_t i = 0; i < RGBA_SIZE; i++)
                SWAP(row[left + i], row[right + i]);
}

// Makes the image opaque if its alpha is zero everywhere, because the fourth byte is then only padding.
static void make_opaque_if_alpha_unused(silt_image *image)
{
    const size_t size = image_area(image) * RGBA_SIZE;
    for (size_t alpha = RGBA_SIZE - 1; alpha < size; alpha += RGBA_SIZE)
        if (image->pixels[alpha])
            return;
    for (size_t alpha = RGBA_SIZE - 1; alpha < size; alpha += RGBA_SIZE)
        image->pixels[alpha] = UINT8_MAX;
}

silt_status sl_tga_decode(silt_image *image, bytes file)
{
    TRY(sl_image_set_size(image, read_le16(file.at + AT_WIDTH), read_le16(file.at + AT_HEIGHT)));
    if (!has_all_pixels(file, image_area(image)))
        return FAIL(SILT_ERROR_FORMAT, "the TGA is cut short");
    if (file.at[AT_HAS_PALETTE] && read_le16(file.at + AT_PALETTE_COUNT) == 0)
        return FAIL(SILT_ERROR_FORMAT, "the TGA is damaged: its palette is empty");
    // stb_image takes this for a count of bytes to skip, and would give wrong colours.
    if (file.at[AT_HAS_PALETTE] && read_le16(file.at + AT_PALETTE_FIRST) != 0)
        return FAIL(SILT_ERROR_FORMAT, "the TGA's palette does not start at index 0: save it as a PNG");
    TRY(stb_decode_unlimited(image, file, (bytes){0}));
    if (file.at[AT_DESCRIPTOR] & DESCRIPTOR_RIGHT_TO_LEFT)
        mirror(image);
    if (!(file.at[AT_DESCRIPTOR] & DESCRIPTOR_ALPHA_BITS))
        make_opaque_if_alpha_unused(image);
    return SILT_OK;
}
