// Decoding a PNG through stb_image, with its memory taken from the image's heap.
#pragma once

#include "image/image.h"

// Decodes the file that consists of `head` followed by `rest`, so that a caller can replace a header without
// copying the file. The image must have its size already. It gets one byte a pixel if it is marked as
// indexed. Decoding fails if it asks for a block of more than `max_allocation` bytes.
silt_status sl_stb_decode(silt_image *image, bytes head, bytes rest, size_t max_allocation);
