// Turning an image into terrain, or into the pixels of a shape.
#pragma once

#include "image/image.h"
#include "terrain/terrain.h"

extern const silt_stamp sl_default_stamp;

// Copies the caller's stamp over the defaults, and checks that it suits the image.
silt_status sl_read_stamp(const materials *materials, const silt_image *image, const silt_stamp *given,
                          silt_stamp *stamp);

// Writes an image into the terrain as one edit, by the rules of a valid `stamp`. On success, `notice` gets a
// SILT_STAMP_ value unless it is null.
silt_status sl_image_stamp(terrain *terrain, heap *heap, const silt_image *image, const silt_stamp *stamp,
                           uint32_t *notice);

// Hands each pixel of an image to `take`, which returns false if memory runs out.
typedef bool pixel_sink(void *context, cell at, pixel value);
silt_status sl_image_convert(const materials *materials, heap *heap, const silt_image *image,
                             const silt_stamp *stamp, pixel_sink *take, void *context);
