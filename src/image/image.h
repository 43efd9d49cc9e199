// A decoded image, and what the readers of its formats share.
//
// stb_image does the decoding, but it trusts its input: it checks no CRC, reads a cut file as black and
// believes any size. So each format's reader first proves that the file is whole.
#pragma once

#include "base/heap.h"

#include <silt/image.h>

enum {
    PALETTE_SIZE = 256,
    MAX_IMAGE_SIDE = 1 << 24,
    RGBA_SIZE = 4,
    ALPHA_SHIFT = 24
};

// R in the low byte, as in a pixel's look, then G, B and alpha.
typedef uint32_t rgba;

static inline rgba rgba_of(uint32_t r, uint32_t g, uint32_t b, uint32_t alpha)
{
    return r | g << 8 | b << 16 | alpha << ALPHA_SHIFT;
}

struct silt_image {
    heap heap;
    int32_t width, height;
    bool indexed;    // a pixel is one byte, a place in `palette`, and not four
    uint8_t *pixels; // a sized block, of rows from the top down
    rgba palette[PALETTE_SIZE];
};

static inline size_t image_area(const silt_image *image)
{
    return (size_t)image->width * (size_t)image->height;
}

typedef struct bytes {
    const uint8_t *at;
    size_t size;
} bytes;

static inline uint32_t little_16(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8;
}

static inline uint32_t little_32(const uint8_t *at)
{
    return little_16(at) | little_16(at + 2) << 16;
}

// Pixel `place` of an image, counted along its rows.
static inline rgba image_color(const silt_image *image, size_t place)
{
    return image->indexed ? image->palette[image->pixels[place]]
                          : little_32(&image->pixels[place * RGBA_SIZE]);
}

// Refuses a size beyond the limits.
silt_status sl_image_set_size(silt_image *image, int64_t width, int64_t height);

// Each fills an image that has only its heap.
silt_status sl_png_decode(silt_image *image, bytes file);
silt_status sl_bmp_decode(silt_image *image, bytes file);
silt_status sl_tga_decode(silt_image *image, bytes file);

// TGA has no signature, so this asks whether the header makes sense.
bool sl_tga_is_plausible(bytes file);
