// The footprint of a circle. footprint.h says what each function does.
#pragma once

#include "bodies/footprint/layers.h"

footprint_row sl_circle_row(const footprint *circle, int32_t x, int32_t y);
bool sl_circle_holds(const footprint *circle, footprint_layer layer, cell pixel);
uint32_t sl_circle_ring(float radius, outline_edge edges[MAX_OUTLINE_EDGES]);
