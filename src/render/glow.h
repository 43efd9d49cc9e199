// The colours of single pixels that glow or are translucent.
#pragma once

#include "render/canvas.h"

// Returns the colour of a pixel with TRAIT_SHADED, or of a spark, with its opacity as the alpha. `at` is any
// place that stays with the pixel, and sets its flicker.
uint32_t sl_shade_pixel(const canvas *canvas, pixel value, cell at);

// The same for a pixel of any material, without the alpha.
static inline uint32_t shaded_color(const canvas *canvas, pixel value, cell at)
{
    return canvas->styles.traits[value.material] & TRAIT_SHADED ? sl_shade_pixel(canvas, value, at)
                                                                : value.packed_color;
}
