// The BMP decoder.
#pragma once

#include "image/image.h"

// Fills a new image from a file that starts with the BMP signature.
silt_status sl_bmp_decode(silt_image *image, bytes file);
