#include "render/styles.h"

#include <silt/draw.h>

// Deep liquid has passed its light through its own colour twice, and keeps this fraction besides.
static const float DEEP_BRIGHTNESS = 0.68F;
// It is never darker than this fraction of its colour, or a dark liquid would turn black.
static const float MIN_DEEP_BRIGHTNESS = 0.44F;

static uint32_t gas_traits(const silt_material *material, uint32_t effects)
{
    if (material->glow == 0)
        return effects & SILT_EFFECT_CLOUDS ? TRAIT_HIDDEN | TRAIT_GAS : TRAIT_SHADED;
    return TRAIT_FLAME |
           (effects & SILT_EFFECT_FLAMES ? TRAIT_HIDDEN | TRAIT_GAS | TRAIT_SPARKS : TRAIT_SHADED);
}

static uint32_t traits_of(const silt_material *material, uint32_t effects)
{
    const uint32_t shines = only_if(material->glow > 0 && effects & SILT_EFFECT_LIGHT, TRAIT_SHINES);
    if (material->kind == SILT_KIND_AIR)
        return TRAIT_HIDDEN;
    if (material->kind == SILT_KIND_GAS)
        return shines | gas_traits(material, effects);
    const bool smoulders = material->kind == SILT_KIND_SOLID && material->lifetime > 0;
    if (material->glow > 0)
        return shines | TRAIT_SHADED | only_if(smoulders && effects & SILT_EFFECT_CHARRING, TRAIT_CHARS);
    return only_if(material->kind == SILT_KIND_LIQUID && effects & SILT_EFFECT_WATER, TRAIT_WATER);
}

void sl_styles_init(styles *styles, const materials *materials, uint32_t effects)
{
    for (uint32_t id = 0; id < materials->count; id++) {
        styles->traits[id] = (uint8_t)traits_of(&materials->defs[id], effects);
        styles->colors[id][0] = 1;
        styles->deep_colors[id] = OPAQUE_ALPHA;
        for (int channel = 0; channel < 3; channel++) {
            const float value = (float)(materials->defs[id].color >> (16 - 8 * channel) & 0xff) / UINT8_MAX;
            const float deep = value * max_f(value * DEEP_BRIGHTNESS, MIN_DEEP_BRIGHTNESS);
            styles->colors[id][1 + channel] = value;
            styles->deep_colors[id] |= (uint32_t)(deep * UINT8_MAX) << 8 * channel;
        }
    }
}
