// The public functions of image.h.
#include "api/arguments.h"
#include "image/decode.h"
#include "image/stamp.h"

// Hands a new image to the caller if `status` says that it was filled, and frees it otherwise.
static silt_status return_image(silt_status status, silt_image *created, silt_image **image)
{
    if (status == SILT_OK)
        *image = created;
    else
        sl_image_destroy(created);
    return status;
}

silt_status silt_image_decode(const void *bytes, size_t size, const silt_allocator *allocator,
                              silt_image **image)
{
    REQUIRE(bytes);
    REQUIRE(image);
    silt_image *created;
    TRY(sl_image_create(allocator, &created));
    return return_image(sl_image_decode(created, (struct bytes){bytes, size}), created, image);
}

silt_status silt_image_load(const char *path, const silt_allocator *allocator, silt_image **image)
{
    REQUIRE(path);
    REQUIRE(image);
    silt_image *created;
    silt_status status = sl_image_create(allocator, &created);
    if (status == SILT_OK)
        status = return_image(sl_image_decode_file(created, path), created, image);
    return status == SILT_OK ? SILT_OK : FAIL(status, "%s: %s", path, silt_error_message());
}

silt_status silt_image_from_rgba(const uint8_t *rgba, int32_t width, int32_t height, size_t pitch,
                                 const silt_allocator *allocator, silt_image **image)
{
    REQUIRE(rgba);
    REQUIRE(image);
    TRY(sl_check_range("width", width, 1, INT32_MAX));
    TRY(sl_check_range("height", height, 1, INT32_MAX));
    silt_image *created;
    TRY(sl_image_create(allocator, &created));
    return return_image(sl_image_copy_rows(created, rgba, width, height, pitch), created, image);
}

int32_t silt_image_width(const silt_image *image)
{
    return image ? image->width : 0;
}

int32_t silt_image_height(const silt_image *image)
{
    return image ? image->height : 0;
}

void silt_image_destroy(silt_image *image)
{
    if (image)
        sl_image_destroy(image);
}

void silt_stamp_init(silt_stamp *stamp, size_t size)
{
    sl_struct_out(stamp, size, &sl_default_stamp, sizeof sl_default_stamp);
}

silt_status silt_terrain_stamp(silt_world *world, const silt_image *image, const silt_stamp *stamp,
                               uint32_t *notice)
{
    REQUIRE(world);
    REQUIRE(image);
    silt_stamp whole;
    TRY(sl_read_stamp(&world->terrain.materials, image, stamp, &whole));
    TRY(sl_image_stamp(&world->terrain, &world->heap, image, &whole, notice));
    sl_world_after_edit(world);
    return SILT_OK;
}
