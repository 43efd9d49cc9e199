// The tables of materials and reactions, in the form that the cellular step reads.
#pragma once

#include "terrain/reactions.h"

// The step keeps these bits for each pixel, and they move with it. The first are the terrain's masks, except
// that a falling pixel is still in PLANE_SOLID.
typedef enum plane {
    PLANE_SOLID = MASK_SOLID,
    PLANE_OPAQUE = MASK_OPAQUE,
    PLANE_LOOSE = MASK_LOOSE,
    PLANE_LIQUID = MASK_LIQUID,
    PLANE_FILLED,
    PLANE_GAS,
    PLANE_FALLING,
    PLANE_REACTIVE, // it starts reactions, decays, is a flame or is a light powder
    PLANE_COUNT
} plane;

enum {
    MAX_SPREAD = 8,  // px a tick that water moves sideways; it also bounds the search for a drop
    REPOSE_ONE = 256 // 1 in the fixed point of slopes
};

typedef struct behavior {
    float density;
    float mobility;      // how freely a liquid flows: 1 for water
    float buoyancy;      // of a gas, and 1 for anything else
    float fall_speed;    // px/s for a light powder, and 0 for anything else
    chance flow;         // the chance that a liquid which can move sideways does so
    chance squeeze_out;  // the chance that a pixel is squeezed out of a cliff
    chance sink;         // the chance that a denser pixel sinks into this one
    chance aging;        // the chance of growing one age older in a step
    uint16_t repose_run; // the slope of a powder's heap: px across for each px down, times REPOSE_ONE
    uint8_t spread;      // the px that a liquid can move sideways in a tick
    uint8_t planes;      // a bit for each plane that depends on the material alone
    uint8_t last_age;    // a pixel decays when it ages beyond this
    bool starts_reactions;
    bool is_flame; // a hot gas
} behavior;

typedef struct behaviors {
    uint32_t revision;
    behavior of[SILT_MAX_MATERIALS];
    bool has_light_powder, has_heavy_gas; // a heavy gas is one whose buoyancy is below 1
    int32_t longest_slide;                // px: the furthest that any powder looks along a row for a drop
    reaction_matrix reaction_of;
    reaction reactions[REACTION_NUMBERS];
} behaviors;

void sl_behaviors_update(behaviors *behaviors, const materials *materials, float step_seconds);

// The reaction that one material starts with another. Its chance is 0 if there is none.
static inline const reaction *reaction_between(const behaviors *behaviors, uint32_t starter, uint32_t other)
{
    return &behaviors->reactions[behaviors->reaction_of[starter][other]];
}

// Bit p is set if the pixel belongs in plane p.
static inline uint32_t pixel_planes(const behaviors *behaviors, pixel value)
{
    const uint32_t planes = behaviors->of[value.material].planes;
    const uint32_t falls = (planes >> PLANE_LOOSE) & ~(planes >> PLANE_GAS) & 1;
    const uint32_t opaque = (planes >> PLANE_FILLED) & !(value.packed_color & PACKED_TRANSPARENT);
    return planes | (uint32_t)((value.packed_color & PACKED_SOLID) != 0) << PLANE_SOLID |
           opaque << PLANE_OPAQUE | (falls & (packed_state(value.packed_color) != 0)) << PLANE_FALLING;
}
