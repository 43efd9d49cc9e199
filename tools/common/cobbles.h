// A pattern of cobblestones, for generated rock and soil.
#pragma once

#include "common/vec2.h"

#define COBBLE_SQUASH 1.6F // a stone's width over its height

enum {
    NO_PERIOD = 0
};

typedef struct cobble {
    vec2 centre;
    float tone;  // 0 to 1, the same all over one stone
    float inset; // px from its edge, roughly
} cobble;

// Returns the stone that covers a pixel. The stones are flattened Voronoi cells about `size` px wide, and the
// pattern repeats after `period` of them.
cobble cobble_at(int x, int y, float size, int period);

// Returns a factor near 1 that darkens the gaps between stones, and bevels each stone as if it were lit from
// above.
float cobble_brightness(cobble stone, int y);
