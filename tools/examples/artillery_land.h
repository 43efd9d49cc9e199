// The terrain of the artillery game.
#pragma once

#include <silt/silt.h>

enum {
    WIDTH = 1120,
    HEIGHT = 630
};

void paint_land(silt_world *world);
