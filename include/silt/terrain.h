/// Reading and editing the pixels.
///
/// Edits are clipped to the world, wake what they touch, and are seen by queries at once. One edit may
/// add matter to at most SILT_MAX_EDIT_AREA pixels. A `pitch` is the bytes from one row to the next.
#ifndef SILT_TERRAIN_H
#define SILT_TERRAIN_H

#include "core.h"

SILT_BEGIN_DECLS

#define SILT_MAX_EDIT_AREA (INT64_C(1) << 34)

enum {
    SILT_CHUNK_SIZE = 256,
    SILT_TILE_SIZE = 64 ///< The unit of waking and of changed rectangles.
};

/// Air is all zeros.
typedef struct silt_pixel {
    uint8_t r, g, b;
    uint8_t flags; ///< SILT_PIXEL_ flags. The high four bits are the simulation's: 0 in a new pixel.
    uint8_t material;
} silt_pixel;

/// What a paint call lays down.
typedef struct silt_brush {
    uint32_t struct_size;
    uint32_t material;
    float fill;           ///< 0 to 1: the share of the pixels painted, picked by the seed. Default: 1.
    uint32_t set_flags;   ///< SILT_PIXEL_ flags to set beyond the material's.
    uint32_t clear_flags; ///< SILT_PIXEL_ flags to clear.
    uint32_t only_air;    ///< 1 leaves what is there. Default: 0, which replaces it, steel too.
} silt_brush;

SILT_API void silt_brush_init(silt_brush *brush, size_t size, uint32_t material);

SILT_API silt_status silt_terrain_paint_rect(silt_world *world, silt_rect rect, const silt_brush *brush);

/// Paints the pixels whose centres lie within `radius` px of `center`.
SILT_API silt_status silt_terrain_paint_circle(silt_world *world, silt_point center, float radius,
                                               const silt_brush *brush);

/// Removes the destructible pixels within `radius` px of `center` and wakes what rested on them.
SILT_API silt_status silt_terrain_dig(silt_world *world, silt_point center, float radius);

/// Removes the specks that digging leaves: islands of fewer than `size` solid pixels, joined at edges or
/// corners, that lie wholly in `rect` and are wholly destructible. Powder is no part of an island. `rect` may
/// cover up to 2^28 pixels of the world. `removed`, which may be null, gets the number of pixels.
SILT_API silt_status silt_terrain_remove_islands(silt_world *world, silt_rect rect, uint32_t size,
                                                 uint32_t *removed);

/// Copies pixels out. Those beyond the world read as air.
SILT_API silt_status silt_terrain_read(const silt_world *world, silt_rect rect, silt_pixel *pixels,
                                       size_t pitch);

/// Copies pixels in. Fails if one names a material that does not exist.
SILT_API silt_status silt_terrain_write(silt_world *world, silt_rect rect, const silt_pixel *pixels,
                                        size_t pitch);

/// Copies the stored colours out as R, G, B, 255. Air is four zeros. To draw a view, see draw.h.
SILT_API silt_status silt_terrain_read_rgba(const silt_world *world, silt_rect rect, uint8_t *rgba,
                                            size_t pitch);

/// Takes up to `capacity` of the rectangles whose pixels changed since they were last taken, and gives
/// their `count`. The rest wait for the next call, so call until `count` is under `capacity`.
SILT_API silt_status silt_terrain_take_changes(silt_world *world, silt_rect *rects, uint32_t capacity,
                                               uint32_t *count);

/// Lists the tiles that the next step will visit, in no set order. Fails with SILT_ERROR_BUFFER, still giving
/// `count`, if that is over `capacity`.
SILT_API silt_status silt_terrain_get_awake_tiles(const silt_world *world, silt_rect *rects,
                                                  uint32_t capacity, uint32_t *count);

SILT_END_DECLS

#endif
