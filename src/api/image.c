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

static const silt_stamp DEFAULT_STAMP = {.struct_size = sizeof(silt_stamp),
                                         .alpha_threshold = 128,
                                         .air_color = SILT_AIR_COLOR_GUESS,
                                         .material = SILT_DIRT};

void silt_stamp_init(silt_stamp *stamp, size_t size)
{
    sl_struct_out(stamp, size, &DEFAULT_STAMP, sizeof DEFAULT_STAMP);
}

static silt_status check_rules(const materials *materials, const char *name, const silt_stamp_rule *rules,
                               uint32_t count, uint32_t largest_key)
{
    if (count > 0 && !rules)
        return FAIL(SILT_ERROR_ARGUMENT, "%s is null, and its count is %u", name, count);
    for (uint32_t i = 0; i < count; i++) {
        TRY(sl_check_range(name, rules[i].key, 0, largest_key));
        TRY(sl_materials_check_id(materials, name, rules[i].material));
    }
    return SILT_OK;
}

static silt_status check_stamp(const materials *materials, const silt_image *image, const silt_stamp *stamp)
{
    const silt_image *keys = stamp->mask ? stamp->mask : image;
    TRY(sl_check_point("the stamp's place", (silt_point){stamp->x, stamp->y}));
    TRY(sl_check_range("alpha_threshold", stamp->alpha_threshold, 0, UINT8_MAX));
    TRY(sl_check_range("air_color", stamp->air_color, 0, SILT_AIR_COLOR_GUESS));
    TRY(sl_check_range("palette", stamp->palette, 0, 1));
    TRY(sl_check_range("erase", stamp->erase, 0, 1));
    TRY(sl_materials_check_id(materials, "material", stamp->material));
    TRY(check_rules(materials, "colors", stamp->colors, stamp->color_count, 0xffffff));
    TRY(check_rules(materials, "indices", stamp->indices, stamp->index_count, PALETTE_SIZE - 1));
    if (keys->width != image->width || keys->height != image->height)
        return FAIL(SILT_ERROR_ARGUMENT, "the mask is %d x %d, and the image is %d x %d", keys->width,
                    keys->height, image->width, image->height);
    if (stamp->index_count > 0 && !keys->indexed)
        return FAIL(SILT_ERROR_ARGUMENT,
                    "indices needs an image with a palette, and the %s has none: use colors",
                    stamp->mask ? "mask" : "image");
    return SILT_OK;
}

silt_status silt_terrain_stamp(silt_world *world, const silt_image *image, const silt_stamp *stamp,
                               uint32_t *notice)
{
    REQUIRE(world);
    REQUIRE(image);
    silt_stamp whole = DEFAULT_STAMP;
    TRY(sl_struct_in("stamp", &whole, sizeof whole, stamp));
    TRY(check_stamp(&world->terrain.materials, image, &whole));
    TRY(sl_image_stamp(&world->terrain, &world->heap, image, &whole, notice));
    sl_world_after_edit(world);
    return SILT_OK;
}
