// The tools that act on pixels and particles.
#pragma once

#include "toolbox.h"

tool_function dig_terrain, paint_terrain, erase_everything, set_off_blast, pour_particles;
