// What the maps are made of: ground, timber, plants and light.
#pragma once

#include "sheet.h"

extern const pen TIMBER, IRON, GLASS, WATER, LAVA, OIL, GRAVEL, GUNPOWDER, MASONRY, BANDED_SAND;

// ground.c

// Fills the sheet below a smooth line through `skyline`, whose x must rise, with turf, soil and strata.
// The deepest stratum starts about `depth` px down the sheet.
void draw_ground(sheet *sheet, const vec2 *skyline, int count, float depth);

// Darkens the ground away from the air, and catches its upper edges with light. Call it once the caves are
// carved and before they are furnished.
void model_ground(sheet *sheet);

// Tints the solids around a place.
void shine(sheet *sheet, vec2 at, vec2 radii, uint32_t color);

// props.c. Those that take one spot find the floor or the roof from it.

void draw_beam(sheet *sheet, vec2 from, vec2 to, float radius, pen pen);
void plant_pine(sheet *sheet, vec2 at, float height);
void plant_oak(sheet *sheet, vec2 at, float height);
void plant_grass(sheet *sheet, int from_x, int to_x);
void plant_mushroom(sheet *sheet, vec2 at, float height, uint32_t color);
void grow_crystals(sheet *sheet, vec2 at, int direction, float size, uint32_t color);
void hang_stalactites(sheet *sheet, vec2 from, float width, float longest);
void hang_lamp(sheet *sheet, vec2 at);
void build_cottage(sheet *sheet, vec2 at, int width, uint32_t roof);
void place_cart(sheet *sheet, vec2 at, pen load);
void place_keg(sheet *sheet, vec2 at);

// The maps.

void draw_mine(sheet *sheet);
void draw_hourglass(sheet *sheet);
void draw_forest(sheet *sheet);
void draw_dam(sheet *sheet);
void draw_hills(sheet *sheet);
void draw_battlefield(sheet *sheet);
