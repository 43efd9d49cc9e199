// What generated scenery is made from. Colours are 0xRRGGBB.
#pragma once

#include <math.h>
#include <stdint.h>

#define COBBLE_SQUASH 1.6F // a stone's width over its height

enum {
    NO_PERIOD = 0
};

typedef struct spot {
    float x, y;
} spot;

// From 0 to 1, and unrelated from one place to the next.
float grain(int x, int y);

// About -1 to 1, and smooth over `size` px.
float swell(float x, float y, float size);

uint32_t shade(uint32_t color, float brightness);
uint32_t blend(uint32_t from, uint32_t to, float share);

// The colour that lies `share` of the way through a list.
uint32_t gradient(const uint32_t *colors, uint32_t count, float share);

static inline float stepped(float value, float steps)
{
    return floorf(value * steps) / steps;
}

typedef struct cobble {
    spot centre;
    float tone;  // 0 to 1, the same all over one stone
    float inset; // px from its edge, roughly
} cobble;

// The stone that covers a pixel, in a Voronoi pattern of flattened cells that repeats after `period` of them.
cobble cobble_at(int x, int y, float size, int period);

// About 1: dark in the joints, and bevelled as if lit from above.
float cobble_brightness(cobble stone, int y);
