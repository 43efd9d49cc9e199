/// A software renderer that draws a view of the world into an RGBA buffer. It needs no graphics library, and
/// never affects the simulation.
#ifndef SILT_DRAW_H
#define SILT_DRAW_H

#include "core.h"

SILT_BEGIN_DECLS

/// Bits for a view's `layers`, which select what is drawn.
enum {
    SILT_DRAW_BACKGROUND = 1, ///< Without this bit, the other layers are drawn over the buffer's contents.
    SILT_DRAW_TERRAIN = 2,    ///< Includes the glow of burning materials.
    SILT_DRAW_BODIES = 4,
    SILT_DRAW_PARTICLES = 8,
    SILT_DRAW_JOINTS = 16,
    SILT_DRAW_ALL = 31
};

/// The camera, and the size of the picture.
typedef struct silt_view {
    uint32_t struct_size;
    uint32_t layers;       ///< SILT_DRAW_ bits. Default: SILT_DRAW_ALL.
    silt_point origin;     ///< The world position of the picture's top-left corner.
    int32_t width, height; ///< The size of the picture, 1 to 32,768 pixels each.
    float zoom;            ///< Picture pixels per world pixel, 1/65,536 to 256. Default: 1.
    uint32_t background;   ///< The colour of air, as 0xAARRGGBB. It is drawn darker outside the world.
} silt_view;

/// Fills `view` with the defaults, for a picture of `width` by `height` pixels.
/// Threads: any thread.
SILT_API void silt_view_init(silt_view *view, size_t size, int32_t width, int32_t height);

/// Sets the view's `origin` and `zoom` so that `rect` is centred and as large as fits in the picture.
/// Threads: any thread.
SILT_API silt_status silt_view_fit(silt_view *view, silt_rect rect);

/// Draws the view into your buffer `rgba`, which has four bytes per pixel in the order R, G, B, A, and
/// `pitch` bytes from one row to the next. The cost depends on the size of the picture, not on that of the
/// world. Fails with SILT_ERROR_ARGUMENT if `pitch` is less than 4 times the view's width.
/// Threads: exclusive access, because it uses the world's worker threads and allocator.
SILT_API silt_status silt_draw(silt_world *world, const silt_view *view, uint8_t *rgba, size_t pitch);

SILT_END_DECLS

#endif
