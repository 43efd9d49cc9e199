// Lighting that is baked into a map's colours.
#pragma once

#include "canvas.h"

// Darkens the ground with its distance from the air, and highlights its upper edges. Call it after carving
// the caves and before adding props.
void bake_ambient_light(canvas *canvas);

// Tints the stone and dirt within an ellipse, as a coloured light at its centre would.
void bake_point_light(canvas *canvas, vec2 at, vec2 radii, uint32_t color);
