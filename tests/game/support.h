// What the tests of a game's needs share.
#pragma once

#include "support/twin.h"

// Adds a circle, or a square box of the same width and of the same mass.
static inline silt_body add_either(silt_world *world, silt_body_def def, bool is_shape)
{
    if (!is_shape)
        return add(world, def);
    silt_shape_def box;
    silt_shape_def_init(&box, sizeof box);
    box.width = box.height = (int32_t)(2 * def.radius);
    box.density = def.density * (float)M_PI / 4;
    silt_body body;
    OK(silt_shape_create(world, &def, &box, &body));
    return body;
}
