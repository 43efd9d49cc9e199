// The benchmark scenes in which bodies, powder and liquid meet. Each function fills one field of a world.
#pragma once

#include <silt/silt.h>

enum {
    FLOOD_WIDTH = 1920,
    FLOOD_HEIGHT = 1080,
    SOAK_WIDTH = 900,
    SOAK_HEIGHT = 700,
    EVERYTHING_WIDTH = 16000,
    EVERYTHING_HEIGHT = 2048
};

// A lake loses its bed in eight places, and pours through caves with 600 balls in them.
silt_status build_flood(silt_world *world, silt_rect field);

// 3,000 bodies fall into sand and water among rocks.
silt_status build_soak(silt_world *world, silt_rect field);

// A million particles, a million grains, 100,000 circles and 2,000 shapes fall into caves.
silt_status build_everything(silt_world *world, silt_rect field);
