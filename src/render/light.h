// Spreading the light that the fields emit.
#pragma once

#include "render/canvas.h"

// Fills in the fields' `light`, unless nothing shines. Returns false if memory runs out.
bool sl_spread_light(canvas *canvas);
