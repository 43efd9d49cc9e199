// Recognizing an image file's format and decoding it.
//
// stb_image does most of the decoding, but it trusts its input: it checks no CRC, reads a truncated file as
// black and believes any size. So the decoder of each format first checks that the file is complete.
#pragma once

#include "image/image.h"

// Both functions fill an image fresh from sl_image_create. After a failure it can only be destroyed.
silt_status sl_image_decode(silt_image *image, bytes file);
silt_status sl_image_decode_file(silt_image *image, const char *path);
