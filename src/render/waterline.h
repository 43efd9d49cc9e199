// Making drawn liquid meet the smooth outlines of bodies, with no gap and without passing through them.
#pragma once

#include "render/canvas.h"

// A pixel whose centre a body covers holds no liquid, but the body hides only part of it. This draws the
// liquid beside such pixels into them, and must come before the body is drawn.
void sl_draw_liquid_under(const strip *strip, const body *body);

// The side of a line on which a particle may be drawn, in the picture.
typedef struct half_plane {
    vec point, normal;
} half_plane;

// Finds the nearest wall of a shape, and returns false if none is within `reach` picture pixels.
bool sl_find_shape_wall(const canvas *canvas, position at, float reach, half_plane *wall);

// Narrows `line`, which is one row of the picture, to the columns on the open side of a wall.
box sl_clip_to_half_plane(half_plane wall, box line);
