// Recognizing an image file's format and decoding it.
//
// The decoder of each format first checks that the file is complete, so that a false size costs no memory.
#pragma once

#include "image/image.h"

// Both functions fill an image fresh from sl_image_create. After a failure it can only be destroyed.
silt_status sl_image_decode(silt_image *image, bytes file);
silt_status sl_image_decode_file(silt_image *image, const char *path);
