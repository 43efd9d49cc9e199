// The trees, buildings and other props of the maps. A function that takes one position searches from there
// for the floor or the roof.
#pragma once

#include "canvas.h"

void draw_beam(canvas *canvas, vec2 from, vec2 to, float radius, pen pen);
void plant_pine(canvas *canvas, vec2 at, float height);
void plant_oak(canvas *canvas, vec2 at, float height);
void plant_grass(canvas *canvas, int from_x, int to_x);
void plant_mushroom(canvas *canvas, vec2 at, float height, uint32_t color);
void grow_crystals(canvas *canvas, vec2 at, int direction, float size, uint32_t color);
void hang_stalactites(canvas *canvas, vec2 from, float width, float longest);
void hang_lamp(canvas *canvas, vec2 at);
void build_cottage(canvas *canvas, vec2 at, int width, uint32_t roof);
void place_cart(canvas *canvas, vec2 at, pen cargo);
void place_keg(canvas *canvas, vec2 at);
