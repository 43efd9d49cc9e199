// A map being drawn: a colour and a material for each pixel. Colours are 0xRRGGBB.
#pragma once

#include "common/basics.h"
#include "common/cobbles.h"
#include "common/color.h"
#include "common/noise.h"

#include <silt/silt.h>

typedef struct dot {
    uint32_t color;
    uint8_t material;
} dot;

typedef struct sheet {
    int width, height;
    dot *dots;
} sheet;

// What a shape is filled with.
typedef struct pen {
    uint8_t material;
    uint32_t color;
    uint32_t (*texture)(uint32_t color, int x, int y); // null for the plain colour
    bool behind;                                       // it fills only air
} pen;

static const pen CARVE = {.material = SILT_AIR};

// Null beyond the sheet.
dot *sheet_at(const sheet *sheet, int x, int y);
bool sheet_is(const sheet *sheet, int x, int y, uint8_t material);

// The first row at or beyond `at`, going down (1) or up (-1), that is not air.
float sheet_reach(const sheet *sheet, vec2 at, int direction);

void draw_dot(sheet *sheet, int x, int y, pen pen);
void draw_rect(sheet *sheet, silt_rect rect, pen pen);
void draw_triangle(sheet *sheet, vec2 a, vec2 b, vec2 c, pen pen);

// A line with round ends, whose edge wanders by about `roughness` px.
void draw_line(sheet *sheet, vec2 from, vec2 to, float radius, float roughness, pen pen);
void draw_oval(sheet *sheet, vec2 centre, vec2 radii, float roughness, pen pen);
