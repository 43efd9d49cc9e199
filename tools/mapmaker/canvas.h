// The canvas that a map is drawn on, with a colour and a material for each pixel. Colours are 0xRRGGBB.
#pragma once

#include "common/basics.h"
#include "common/cobbles.h"
#include "common/color.h"
#include "common/noise.h"

#include <silt/silt.h>

typedef struct map_pixel {
    uint32_t color;
    uint8_t material;
} map_pixel;

typedef struct canvas {
    int width, height;
    map_pixel *pixels;
} canvas;

// What a shape is filled with.
typedef struct pen {
    uint8_t material;
    uint32_t color;
    uint32_t (*texture)(uint32_t color, int x, int y); // null for the plain colour
    bool only_air;
} pen;

static const pen CARVE = {.material = SILT_AIR};

// Returns null outside the canvas.
map_pixel *canvas_at(const canvas *canvas, int x, int y);
bool canvas_has_material(const canvas *canvas, int x, int y, uint8_t material);

// Returns the y of the first pixel that is not air, searching down (1) or up (-1) from `at`.
float canvas_find_surface(const canvas *canvas, vec2 at, int direction);

void draw_pixel(canvas *canvas, int x, int y, pen pen);
void draw_rect(canvas *canvas, silt_rect rect, pen pen);
void draw_triangle(canvas *canvas, vec2 a, vec2 b, vec2 c, pen pen);

// Draws a line with round ends. Noise moves its edge by about `roughness` px.
void draw_line(canvas *canvas, vec2 from, vec2 to, float radius, float roughness, pen pen);
void draw_oval(canvas *canvas, vec2 centre, vec2 radii, float roughness, pen pen);
