/// Reading and editing the terrain, which is the world's grid of pixels.
///
/// An edit is clipped to the world, wakes the pixels and bodies that it disturbs, and is visible to queries
/// immediately. An edit that would add matter to more than SILT_MAX_EDIT_AREA pixels fails with
/// SILT_ERROR_LIMIT. A `pitch` is the number of bytes from one row of your buffer to the next, and must be at
/// least the length of a row.
#ifndef SILT_TERRAIN_H
#define SILT_TERRAIN_H

#include "core.h"

SILT_BEGIN_DECLS

#define SILT_MAX_EDIT_AREA (INT64_C(1) << 34)

enum {
    SILT_CHUNK_SIZE = 256, ///< The terrain is stored in square chunks of this many px a side.
    SILT_TILE_SIZE = 64 ///< Pixels sleep, wake and are reported as changed in tiles of this many px a side.
};

/// One pixel of terrain. An air pixel is all zeros.
typedef struct silt_pixel {
    uint8_t r, g, b;
    /// SILT_PIXEL_ flags. The simulation uses the high four bits: set them to 0 in a new pixel.
    uint8_t flags;
    uint8_t material; ///< A material id.
} silt_pixel;

/// The settings for painting terrain.
typedef struct silt_brush {
    uint32_t struct_size;
    uint32_t material; ///< The id of the material to paint. SILT_AIR erases.
    /// The fraction of the pixels to paint, 0 to 1. They are picked at random, using the world's seed.
    /// Default: 1.
    float fill;
    uint32_t set_flags;   ///< SILT_PIXEL_ flags to set in addition to the material's.
    uint32_t clear_flags; ///< SILT_PIXEL_ flags to clear.
    /// 1 paints only over air, and does not paint liquid into particle liquid. Default: 0, which replaces
    /// everything, even indestructible pixels.
    uint32_t only_air;
} silt_brush;

/// Fills `brush` with the defaults, and with the given material.
/// Threads: any thread.
SILT_API void silt_brush_init(silt_brush *brush, size_t size, uint32_t material);

/// Paints the pixels in `rect`. Fails with SILT_ERROR_ARGUMENT if the brush's material does not exist.
/// Threads: exclusive access.
SILT_API silt_status silt_terrain_paint_rect(silt_world *world, silt_rect rect, const silt_brush *brush);

/// Paints the pixels whose centres are within `radius` px of `center`. Fails with SILT_ERROR_ARGUMENT if the
/// brush's material does not exist.
/// Threads: exclusive access.
SILT_API silt_status silt_terrain_paint_circle(silt_world *world, silt_point center, float radius,
                                               const silt_brush *brush);

/// Removes the destructible pixels within `radius` px of `center`, from the terrain and from shapes, and
/// wakes whatever rested on them. If memory runs out at a shape, that stays whole and the rest is still dug.
/// Threads: exclusive access.
SILT_API silt_status silt_terrain_dig(silt_world *world, silt_point center, float radius);

/// Removes the floating specks that digging leaves behind. An island is a group of solid pixels, not counting
/// powder, that are connected by edges or corners. It is removed if it has fewer than `size` pixels, lies
/// entirely inside `rect` and is entirely destructible. Stores the number of pixels removed in `removed`
/// unless that is null. Fails with SILT_ERROR_LIMIT if `rect` covers more than 2^28 pixels of the world.
/// Threads: exclusive access.
SILT_API silt_status silt_terrain_remove_islands(silt_world *world, silt_rect rect, uint32_t size,
                                                 uint32_t *removed);

/// Copies the pixels in `rect` into your buffer. Pixels outside the world read as air.
/// Threads: shared access.
SILT_API silt_status silt_terrain_read(const silt_world *world, silt_rect rect, silt_pixel *pixels,
                                       size_t pitch);

/// Replaces the pixels in `rect` with those in your buffer. Fails with SILT_ERROR_ARGUMENT if one of them has
/// a material that does not exist.
/// Threads: exclusive access.
SILT_API silt_status silt_terrain_write(silt_world *world, silt_rect rect, const silt_pixel *pixels,
                                        size_t pitch);

/// Copies the stored colours of the pixels in `rect` into your buffer, as the four bytes R, G, B, 255. Air is
/// four zeros. To draw a complete view with bodies and particles, see draw.h.
/// Threads: shared access.
SILT_API silt_status silt_terrain_read_rgba(const silt_world *world, silt_rect rect, uint8_t *rgba,
                                            size_t pitch);

/// Takes up to `capacity` dirty rectangles, whose pixels have changed since they were last taken, and stores
/// the number taken in `count`. Any others stay queued, so call it again until `count` is less than
/// `capacity`.
/// Threads: exclusive access, because it removes the rectangles from a queue.
SILT_API silt_status silt_terrain_take_changes(silt_world *world, silt_rect *rects, uint32_t capacity,
                                               uint32_t *count);

/// Lists the tiles that the next step will simulate, in no particular order. Fails with SILT_ERROR_BUFFER if
/// there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_terrain_get_awake_tiles(const silt_world *world, silt_rect *rects,
                                                  uint32_t capacity, uint32_t *count);

SILT_END_DECLS

#endif
