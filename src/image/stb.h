// stb_image, with its memory taken from an image's heap and capped.
#pragma once

#include "image/image.h"

// A sized block remembers its size, which the heap needs and stb_image does not keep.
uint8_t *sl_sized_alloc(heap *heap, size_t size);
void sl_sized_free(heap *heap, uint8_t *memory);

// Decodes the file that `head` and `rest` make together, which lets a reader replace a header without copying
// the file. The image has its size already, and gets one byte a pixel if it is indexed. No allocation may be
// over `cap` bytes.
silt_status sl_stb_decode(silt_image *image, bytes head, bytes rest, size_t cap);

// Decodes a file whose pixels are known to be all there.
static inline silt_status stb_decode_plain(silt_image *image, bytes head, bytes rest)
{
    return sl_stb_decode(image, head, rest, SIZE_MAX);
}
