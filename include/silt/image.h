/// Decoding map images and stamping them into the terrain.
#ifndef SILT_IMAGE_H
#define SILT_IMAGE_H

#include "core.h"

SILT_BEGIN_DECLS

enum {
    /// Pixels in one image, of any shape. A 16-bit PNG may have only half as many. Stamp several for more.
    SILT_MAX_IMAGE_AREA = 16384 * 16384,
    SILT_AIR_COLOR_NONE = 0x1000000, ///< No colour is air.
    /// Magenta is air. If that leaves no air at all and the top-left pixel is pure black or white, that
    /// colour is air.
    SILT_AIR_COLOR_GUESS = 0x1000001
};

/// A decoded picture. It belongs to no world, and can be stamped many times.
typedef struct silt_image silt_image;

/// Gives the pixels of one colour (0xRRGGBB), or of one palette index, a material.
typedef struct silt_stamp_rule {
    uint32_t key;
    uint32_t material;
} silt_stamp_rule;

/// How an image becomes terrain. The image gives each pixel its colour. Its material is the first that
/// applies:
///  1. air, if the mask is under `alpha_threshold` there;
///  2. that of its index in `indices`, or its colour in `colors` or the palette, read from the mask if there
///     is one and else from the image;
///  3. air, if the image is under `alpha_threshold` or has `air_color`;
///  4. `material`.
typedef struct silt_stamp {
    uint32_t struct_size;
    int32_t x, y;             ///< Where the top-left pixel goes.
    uint32_t alpha_threshold; ///< 0 to 255. Default: 128.
    uint32_t air_color;       ///< 0xRRGGBB or a SILT_AIR_COLOR_ value. Default: SILT_AIR_COLOR_GUESS.
    uint32_t material;        ///< Default: SILT_DIRT.
    uint32_t palette;         ///< 1: each built-in material's own colour means that material.
    uint32_t erase;           ///< 1: the image's air replaces terrain. Default: 0, which leaves it.
    uint32_t color_count, index_count;
    const silt_stamp_rule *colors;
    const silt_stamp_rule *indices;
    const silt_image *mask; ///< Null, or an image of the same size.
} silt_stamp;

/// What SILT_AIR_COLOR_GUESS found, for telling the user.
enum {
    SILT_STAMP_PLAIN,        ///< Nothing to tell.
    SILT_STAMP_BLACK_IS_AIR, ///< The image had no air, so its black background was taken as air.
    SILT_STAMP_WHITE_IS_AIR,
    SILT_STAMP_NO_AIR ///< The image had no air and no such background, so it is all matter.
};

/// Decodes a PNG of any kind, a BMP or a TGA from memory. Samples of 16 bits keep their high byte and gamma
/// is ignored. A wrong checksum or a cut file is SILT_ERROR_FORMAT. `allocator` may be null.
SILT_API silt_status silt_image_decode(const void *bytes, size_t size, const silt_allocator *allocator,
                                       silt_image **image);

/// As silt_image_decode, from a file. The message of a failure starts with `path`.
SILT_API silt_status silt_image_load(const char *path, const silt_allocator *allocator, silt_image **image);

/// Copies rows of R, G, B, A bytes, `pitch` bytes apart.
SILT_API silt_status silt_image_from_rgba(const uint8_t *rgba, int32_t width, int32_t height, size_t pitch,
                                          const silt_allocator *allocator, silt_image **image);

SILT_API int32_t silt_image_width(const silt_image *image);
SILT_API int32_t silt_image_height(const silt_image *image);

/// Null is ignored.
SILT_API void silt_image_destroy(silt_image *image);

SILT_API void silt_stamp_init(silt_stamp *stamp, size_t size);

/// Writes an image into the terrain. `notice`, which may be null, gets a SILT_STAMP_ value.
SILT_API silt_status silt_terrain_stamp(silt_world *world, const silt_image *image, const silt_stamp *stamp,
                                        uint32_t *notice);

SILT_END_DECLS

#endif
