// Creating, sizing and freeing images.
#include "image/image.h"

#include "base/error.h"
#include "image/sized_block.h"

#include <string.h>

silt_status sl_image_create(const silt_allocator *allocator, silt_image **image)
{
    heap heap;
    TRY(sl_heap_init(&heap, allocator));
    *image = sl_alloc_zeroed(&heap, sizeof **image);
    if (!*image)
        return FAIL_MEMORY();
    (*image)->heap = heap;
    // An index beyond the file's palette shows as black, as it does in other programs.
    for (size_t i = 0; i < PALETTE_SIZE; i++)
        (*image)->palette[i] = rgba_of(0, 0, 0, UINT8_MAX);
    return SILT_OK;
}

void sl_image_destroy(silt_image *image)
{
    heap heap = image->heap;
    sl_sized_free(&heap, image->pixels);
    sl_free(&heap, image, sizeof *image);
}

silt_status sl_image_set_size(silt_image *image, int64_t width, int64_t height)
{
    if (width < 1 || height < 1)
        return FAIL(SILT_ERROR_FORMAT, "the image is %lld x %lld, so it has no pixels", (long long)width,
                    (long long)height);
    if (width > MAX_IMAGE_SIDE || height > MAX_IMAGE_SIDE || width * height > SILT_MAX_IMAGE_AREA)
        return FAIL(SILT_ERROR_LIMIT, "the image is %lld x %lld, over the limit of %d pixels, or %d a side",
                    (long long)width, (long long)height, SILT_MAX_IMAGE_AREA, MAX_IMAGE_SIDE);
    image->width = (int32_t)width;
    image->height = (int32_t)height;
    return SILT_OK;
}

silt_status sl_image_allocate_pixels(silt_image *image)
{
    image->pixels = sl_sized_alloc(&image->heap, image_area(image) * image_pixel_size(image));
    return image->pixels ? SILT_OK : FAIL_MEMORY();
}

bool sl_image_is_invisible(const silt_image *image)
{
    for (size_t i = 0; i < image_area(image); i++)
        if (image_color(image, i) >> ALPHA_SHIFT)
            return false;
    return true;
}

void sl_image_make_opaque(silt_image *image)
{
    for (size_t i = 0; i < PALETTE_SIZE; i++)
        image->palette[i] |= rgba_of(0, 0, 0, UINT8_MAX);
    for (size_t i = 0; i < image_area(image) && !image->indexed; i++)
        image->pixels[i * RGBA_SIZE + ALPHA_CHANNEL] = UINT8_MAX;
}

silt_status sl_image_copy_rows(silt_image *image, const uint8_t *rows, int32_t width, int32_t height,
                               size_t pitch)
{
    TRY(sl_image_set_size(image, width, height));
    const size_t row_size = (size_t)width * RGBA_SIZE;
    if (pitch < row_size)
        return FAIL(SILT_ERROR_ARGUMENT, "pitch is %zu, and a row has %zu bytes", pitch, row_size);
    TRY(sl_image_allocate_pixels(image));
    for (size_t y = 0; y < (size_t)height; y++)
        memcpy(image->pixels + y * row_size, rows + y * pitch, row_size);
    return SILT_OK;
}
