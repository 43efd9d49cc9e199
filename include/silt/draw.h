/// Drawing a view of the world into RGBA, without a graphics library. Drawing never changes the simulation.
#ifndef SILT_DRAW_H
#define SILT_DRAW_H

#include "core.h"

SILT_BEGIN_DECLS

enum {
    SILT_DRAW_BACKGROUND = 1, ///< Without it, the layers are drawn over what the picture holds.
    SILT_DRAW_TERRAIN = 2,    ///< With the glow of burning things.
    SILT_DRAW_BODIES = 4,
    SILT_DRAW_PARTICLES = 8,
    SILT_DRAW_JOINTS = 16,
    SILT_DRAW_ALL = 31
};

typedef struct silt_view {
    uint32_t struct_size;
    uint32_t layers;       ///< Default: SILT_DRAW_ALL.
    silt_point origin;     ///< The place in the world of the picture's top-left corner.
    int32_t width, height; ///< Of the picture: 1 to 32,768 px.
    float zoom;            ///< Picture pixels per world pixel: 1/65,536 to 256. Default: 1.
    uint32_t background;   ///< 0xAARRGGBB, for the air. Beyond the world it is darker.
} silt_view;

SILT_API void silt_view_init(silt_view *view, size_t size, int32_t width, int32_t height);

/// Sets `origin` and `zoom` so that `rect` fills the view, centred.
SILT_API silt_status silt_view_fit(silt_view *view, silt_rect rect);

/// Draws into rows of R, G, B, A bytes, `pitch` bytes apart, on the world's threads. The cost follows the
/// size of the picture, not of the world.
SILT_API silt_status silt_draw(silt_world *world, const silt_view *view, uint8_t *rgba, size_t pitch);

SILT_END_DECLS

#endif
