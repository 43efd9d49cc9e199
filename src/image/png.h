// The PNG decoder.
#pragma once

#include "image/image.h"

// Fills a new image from a file that starts with the PNG signature.
silt_status sl_png_decode(silt_image *image, bytes file);
