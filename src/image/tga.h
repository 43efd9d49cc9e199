// The TGA decoder.
#pragma once

#include "image/image.h"

// TGA has no signature, so this tests whether the header makes sense.
bool sl_tga_is_plausible(bytes file);

// Fills a new image from a file that is a plausible TGA.
silt_status sl_tga_decode(silt_image *image, bytes file);
