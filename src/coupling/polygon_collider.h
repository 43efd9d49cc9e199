// The geometry of a shape, for the particles.
#pragma once

#include "particles/collider.h"

// A collider's `form` is its shape.
extern const collider_geometry sl_polygon_geometry;
