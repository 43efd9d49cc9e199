/// Decoding map images, and stamping (copying) them into the terrain.
#ifndef SILT_IMAGE_H
#define SILT_IMAGE_H

#include "core.h"

SILT_BEGIN_DECLS

enum {
    /// The most pixels in one image, whatever its aspect ratio. The limit for a 16-bit PNG is half of this.
    /// For a larger map, stamp several images.
    SILT_MAX_IMAGE_AREA = 16384 * 16384,
    SILT_AIR_COLOR_NONE = 0x1000000, ///< As a stamp's `air_color`, it means that no colour is treated as air.
    /// As a stamp's `air_color`, it treats magenta as air. If the image then has no air at all, and its
    /// top-left pixel is pure black or pure white, that colour is treated as air.
    SILT_AIR_COLOR_GUESS = 0x1000001
};

/// A decoded image. It does not belong to a world, and can be stamped any number of times. Only
/// silt_image_destroy changes it, so several threads may stamp it into different worlds at once.
typedef struct silt_image silt_image;

/// Maps one colour or one palette index to a material.
typedef struct silt_stamp_rule {
    uint32_t key;      ///< A colour as 0xRRGGBB, or a palette index from 0 to 255.
    uint32_t material; ///< A material id.
} silt_stamp_rule;

/// How an image is converted to terrain. Each pixel takes its colour from the image. Its material is decided
/// by the first of these rules that applies:
///  1. It is air if there is a mask, and the mask's alpha there is below `alpha_threshold`.
///  2. It has the material that `indices` gives for its palette index, or that `colors` or `palette` gives
///     for its colour. The index and colour are read from the mask if there is one, and otherwise from the
///     image.
///  3. It is air if the image's alpha there is below `alpha_threshold`, or its colour is `air_color`.
///  4. It is `material`.
typedef struct silt_stamp {
    uint32_t struct_size;
    int32_t x, y;             ///< The world position of the image's top-left pixel.
    uint32_t alpha_threshold; ///< 0 to 255. Default: 128.
    uint32_t air_color;       ///< 0xRRGGBB or a SILT_AIR_COLOR_ value. Default: SILT_AIR_COLOR_GUESS.
    uint32_t material;        ///< The material of pixels that no other rule covers. Default: SILT_DIRT.
    uint32_t palette;         ///< 1 maps each built-in material's colour to that material. Default: 0.
    uint32_t erase;           ///< 1 lets air in the image erase terrain, and 0 keeps it. Default: 0.
    uint32_t color_count, index_count; ///< The lengths of `colors` and `indices`.
    const silt_stamp_rule *colors;     ///< Rules that map colours to materials.
    const silt_stamp_rule *indices;    ///< Rules that map palette indices to materials.
    const silt_image *mask;            ///< An optional image of the same size that selects the materials.
} silt_stamp;

/// What SILT_AIR_COLOR_GUESS decided, so that you can tell the user.
enum {
    SILT_STAMP_PLAIN,        ///< No guess was needed.
    SILT_STAMP_BLACK_IS_AIR, ///< The image had no air, so its black background was treated as air.
    SILT_STAMP_WHITE_IS_AIR, ///< The image had no air, so its white background was treated as air.
    SILT_STAMP_NO_AIR        ///< The image had neither air nor such a background, so it fills its whole area.
};

/// Decodes a PNG of any kind, a BMP or a TGA from `size` bytes of memory. Free the result with
/// silt_image_destroy. 16-bit samples are reduced to their high byte, and gamma is ignored. Pass a null
/// `allocator` to use the C library's. Fails with SILT_ERROR_FORMAT if the data is truncated, has a wrong
/// checksum or is in another format, and with SILT_ERROR_LIMIT if the image is too large.
/// Threads: any thread.
SILT_API silt_status silt_image_decode(const void *bytes, size_t size, const silt_allocator *allocator,
                                       silt_image **image);

/// Reads a file and decodes it as silt_image_decode does. Fails with SILT_ERROR_IO if the file cannot be
/// read. The error message starts with `path`.
/// Threads: any thread.
SILT_API silt_status silt_image_load(const char *path, const silt_allocator *allocator, silt_image **image);

/// Creates an image from a copy of `rgba`, which has four bytes per pixel in the order R, G, B, A, and
/// `pitch` bytes from one row to the next. Free the result with silt_image_destroy. `allocator` may be null.
/// Fails with SILT_ERROR_LIMIT if the image is too large.
/// Threads: any thread.
SILT_API silt_status silt_image_from_rgba(const uint8_t *rgba, int32_t width, int32_t height, size_t pitch,
                                          const silt_allocator *allocator, silt_image **image);

/// Returns the width in pixels, or 0 if `image` is null.
/// Threads: shared access to the image.
SILT_API int32_t silt_image_width(const silt_image *image);

/// Returns the height in pixels, or 0 if `image` is null.
/// Threads: shared access to the image.
SILT_API int32_t silt_image_height(const silt_image *image);

/// Frees an image. Terrain that was stamped from it is not affected. Does nothing if `image` is null.
/// Threads: exclusive access to the image.
SILT_API void silt_image_destroy(silt_image *image);

/// Fills `stamp` with the defaults.
/// Threads: any thread.
SILT_API void silt_stamp_init(silt_stamp *stamp, size_t size);

/// Copies an image into the terrain, and stores a SILT_STAMP_ value in `notice` unless that is null. Fails
/// with SILT_ERROR_ARGUMENT if the mask has a different size, or if `indices` is used without a palette
/// image.
/// Threads: exclusive access, and shared access to the image and the mask.
SILT_API silt_status silt_terrain_stamp(silt_world *world, const silt_image *image, const silt_stamp *stamp,
                                        uint32_t *notice);

SILT_END_DECLS

#endif
