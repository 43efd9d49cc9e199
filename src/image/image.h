// A decoded image: its size, its pixels and its palette.
#pragma once

#include "base/array.h"
#include "image/bytes.h"

#include <silt/image.h>

enum {
    PALETTE_SIZE = 256,
    MAX_IMAGE_SIDE = 1 << 24, // px. This is stb_image's own default limit.
    RGBA_SIZE = 4,
    ALPHA_CHANNEL = 3,
    ALPHA_SHIFT = 24
};

// Red is in the low byte, as in a pixel's packed colour. Green, blue and alpha follow.
typedef uint32_t rgba;

static inline rgba rgba_of(uint32_t r, uint32_t g, uint32_t b, uint32_t alpha)
{
    return r | g << 8 | b << 16 | alpha << ALPHA_SHIFT;
}

struct silt_image {
    heap heap;
    int32_t width, height;
    bool indexed;    // If set, each pixel is a one-byte index into `palette`. Otherwise it is RGBA.
    uint8_t *pixels; // The rows from the top down, allocated with sl_sized_alloc.
    rgba palette[PALETTE_SIZE];
};

static inline size_t image_area(const silt_image *image)
{
    return (size_t)image->width * (size_t)image->height;
}

static inline size_t image_pixel_size(const silt_image *image)
{
    return image->indexed ? 1 : RGBA_SIZE;
}

// The colour of a pixel. `index` is y * width + x.
static inline rgba image_color(const silt_image *image, size_t index)
{
    return image->indexed ? image->palette[image->pixels[index]]
                          : read_le32(&image->pixels[index * RGBA_SIZE]);
}

// Makes an image that has no size and no pixels yet. `allocator` may be null.
silt_status sl_image_create(const silt_allocator *allocator, silt_image **image);
void sl_image_destroy(silt_image *image);

// Sets the size of a new image. Fails if the size is empty or beyond the limits.
silt_status sl_image_set_size(silt_image *image, int64_t width, int64_t height);

// Allocates the pixels of an image whose size and `indexed` are set.
silt_status sl_image_allocate_pixels(silt_image *image);

// Whether the alpha of every pixel is zero.
bool sl_image_is_invisible(const silt_image *image);
void sl_image_make_opaque(silt_image *image);

// Fills a new image with a copy of RGBA rows that are `pitch` bytes apart.
silt_status sl_image_copy_rows(silt_image *image, const uint8_t *rows, int32_t width, int32_t height,
                               size_t pitch);
