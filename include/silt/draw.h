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

/// Bits for a view's `effects`, which are part of the terrain's layer. See docs/drawing.md.
enum {
    SILT_EFFECT_FLAMES = 1,   ///< Glowing gas has tongues, and cools from white to its deepest colour.
    SILT_EFFECT_CLOUDS = 2,   ///< Other gas is soft clouds.
    SILT_EFFECT_LIGHT = 4,    ///< What glows lights what is near it.
    SILT_EFFECT_CHARRING = 8, ///< A glowing solid with a lifetime smoulders, and chars in its fuel's colours.
    SILT_EFFECT_FLASHES = 16, ///< A blast has a flash and a fireball.
    SILT_EFFECT_WATER = 32,   ///< Liquid has a surface line, darkens with depth and tints what is in it.
    SILT_EFFECTS_ALL = 63
};

enum {
    /// How far the effects of a pixel or a particle reach, in px, at a zoom of 1 or more. At a lower zoom it
    /// is up to twice this many picture pixels. A game that redraws only what has changed must add this
    /// margin.
    SILT_EFFECT_REACH = 96
};

/// The camera, and the size of the picture.
typedef struct silt_view {
    uint32_t struct_size;
    uint32_t layers;       ///< SILT_DRAW_ bits. Default: SILT_DRAW_ALL.
    silt_point origin;     ///< The world position of the picture's top-left corner.
    int32_t width, height; ///< The size of the picture, 1 to 32,768 pixels each.
    float zoom;            ///< Picture pixels per world pixel, 1/65,536 to 256. Default: 1.
    uint32_t background;   ///< The colour of air, as 0xAARRGGBB. It is drawn darker outside the world.
    /// SILT_EFFECT_ bits. Default: SILT_EFFECTS_ALL, and none if your struct is too short to have this field.
    uint32_t effects;
    uint32_t reserved;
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

/// Lists the rectangles of the world in which recent blasts are still drawn, for a game that redraws only
/// what has changed. Fails with SILT_ERROR_BUFFER if there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_draw_get_flashes(const silt_world *world, silt_rect *rects, uint32_t capacity,
                                           uint32_t *count);

SILT_END_DECLS

#endif
