// Making and freeing images, and telling the formats apart.
#include "base/error.h"
#include "image/stb.h"
#include "platform/system.h"

#include <string.h>

// stb_image counts bytes in an int.
static const size_t MAX_FILE_SIZE = INT32_MAX;

// Formats that people bring, and Silt does not read, have no decoder.
static const struct format {
    const char *name, *signature;
    silt_status (*decode)(silt_image *image, bytes file);
} FORMATS[] = {
    {"PNG", "\x89PNG\r\n\x1a\n", sl_png_decode},
    {"BMP", "BM", sl_bmp_decode},
    {"JPEG", "\xff\xd8\xff", NULL},
    {"GIF", "GIF8", NULL},
    {"WebP", "RIFF", NULL},
    {"TIFF", "II*", NULL},
    {"Photoshop", "8BPS", NULL},
    {"GIMP", "gimp xcf", NULL},
};

static bool starts_with(bytes file, const char *signature)
{
    return file.size >= strlen(signature) && memcmp(file.at, signature, strlen(signature)) == 0;
}

static silt_status decode(silt_image *image, bytes file)
{
    if (file.size == 0)
        return FAIL(SILT_ERROR_FORMAT, "the file is empty");
    if (file.size > MAX_FILE_SIZE)
        return FAIL(SILT_ERROR_LIMIT, "an image file may have at most %zu bytes", MAX_FILE_SIZE);
    for (const struct format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
        if (!starts_with(file, format->signature))
            continue;
        if (format->decode)
            return format->decode(image, file);
        return FAIL(SILT_ERROR_FORMAT,
                    "this is a %s file, and Silt reads PNG, BMP and TGA: export it as a PNG", format->name);
    }
    if (sl_tga_is_plausible(file))
        return sl_tga_decode(image, file);
    return FAIL(SILT_ERROR_FORMAT, "this is not a PNG, BMP or TGA image, or its first bytes are damaged");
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

static silt_status create(const silt_allocator *allocator, silt_image **image)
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

// Gives the caller the image if it was filled, and else frees it.
static silt_status hand_over(silt_status filled, silt_image *made, silt_image **image)
{
    if (filled == SILT_OK)
        *image = made;
    else
        silt_image_destroy(made);
    return filled;
}

silt_status silt_image_decode(const void *bytes, size_t size, const silt_allocator *allocator,
                              silt_image **image)
{
    REQUIRE(bytes);
    REQUIRE(image);
    silt_image *made;
    TRY(create(allocator, &made));
    return hand_over(decode(made, (struct bytes){bytes, size}), made, image);
}

static silt_status load(const char *path, const silt_allocator *allocator, silt_image **image)
{
    silt_image *made;
    TRY(create(allocator, &made));
    byte_array file = {0};
    silt_status status = sl_read_file(&made->heap, path, MAX_FILE_SIZE, &file);
    if (status == SILT_OK)
        status = decode(made, (bytes){file.at, file.count});
    ARRAY_FREE(&made->heap, file);
    return hand_over(status, made, image);
}

silt_status silt_image_load(const char *path, const silt_allocator *allocator, silt_image **image)
{
    REQUIRE(path);
    REQUIRE(image);
    const silt_status status = load(path, allocator, image);
    return status == SILT_OK ? SILT_OK : FAIL(status, "%s: %s", path, silt_error_message());
}

static silt_status copy_rows(silt_image *image, const uint8_t *rows, int32_t width, int32_t height,
                             size_t pitch)
{
    TRY(sl_image_set_size(image, width, height));
    const size_t row_size = (size_t)width * RGBA_SIZE;
    if (pitch < row_size)
        return FAIL(SILT_ERROR_ARGUMENT, "pitch is %zu, and a row has %zu bytes", pitch, row_size);
    image->pixels = sl_sized_alloc(&image->heap, row_size * (size_t)height);
    if (!image->pixels)
        return FAIL_MEMORY();
    for (size_t y = 0; y < (size_t)height; y++)
        memcpy(image->pixels + y * row_size, rows + y * pitch, row_size);
    return SILT_OK;
}

silt_status silt_image_from_rgba(const uint8_t *rgba, int32_t width, int32_t height, size_t pitch,
                                 const silt_allocator *allocator, silt_image **image)
{
    REQUIRE(rgba);
    REQUIRE(image);
    TRY(sl_check_range("width", width, 1, INT32_MAX));
    TRY(sl_check_range("height", height, 1, INT32_MAX));
    silt_image *made;
    TRY(create(allocator, &made));
    return hand_over(copy_rows(made, rgba, width, height, pitch), made, image);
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
    if (!image)
        return;
    heap heap = image->heap;
    sl_sized_free(&heap, image->pixels);
    sl_free(&heap, image, sizeof *image);
}
