#include "render/glow.h"

#include "render/embers.h"

// Opacities are out of COLOR_ONE.
enum {
    OLD_GAS_OPACITY = 31,         // Smoke is barely visible just before it vanishes.
    OLD_GLOWING_GAS_OPACITY = 95, // A flame stays brighter to its end, and a new one is fully opaque.
    GAS_OPACITY_PER_LIFE = 10,    // This is added for each unit of life that a pixel has left.
};

static uint32_t with_alpha(uint32_t color, uint32_t alpha)
{
    return (color & PACKED_RGB) | alpha << 24;
}

uint32_t sl_shade_pixel(const canvas *canvas, pixel value, cell at)
{
    const silt_material *material = &canvas->world->terrain.materials.defs[value.material];
    if (canvas->styles.traits[value.material] & TRAIT_CHARS) {
        // Clang 14 never finishes compiling this for WebAssembly, if it may leave out the unused lanes.
        const volatile i32x8 embers =
            smoulder(canvas, splat_i((int32_t)value.packed_color), value.material, at);
        return (uint32_t)embers[0];
    }
    const uint32_t life_left = pixel_life_left(value, material);
    const uint32_t glow = (uint32_t)(material->glow * ((float)COLOR_ONE / FULL_LIFE)) * life_left;
    const uint32_t old_opacity = material->glow > 0 ? OLD_GLOWING_GAS_OPACITY : OLD_GAS_OPACITY;
    return with_alpha(add_glow(value.packed_color, glow), material->kind == SILT_KIND_GAS
                                                              ? old_opacity + GAS_OPACITY_PER_LIFE * life_left
                                                              : UINT8_MAX);
}
