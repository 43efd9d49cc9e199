// The tools that create, move, join and remove bodies.
#pragma once

#include "toolbox.h"

tool_function erase_bodies, pour_balls, drop_boulder, drop_crate, drag_body, link_bodies, shoot, place_walker;

// These control the walker that was placed last, and do nothing if there is none. `direction` is -1, 0 or 1.
silt_status walker_set_direction(const toolbox *toolbox, silt_world *world, int direction);
silt_status walker_jump(const toolbox *toolbox, silt_world *world);
