// Turning an image into terrain.
#pragma once

#include "image/image.h"
#include "terrain/terrain.h"

// Writes an image into the terrain as one edit, by the rules of a valid `stamp`. On success, `notice` gets a
// SILT_STAMP_ value unless it is null.
silt_status sl_image_stamp(terrain *terrain, heap *heap, const silt_image *image, const silt_stamp *stamp,
                           uint32_t *notice);
