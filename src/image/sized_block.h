// Memory blocks that remember their size. The heap needs a block's size to free it, and stb_image does not
// keep one.
#pragma once

#include "base/array.h"

// Returns null if the allocator refuses.
uint8_t *sl_sized_alloc(heap *heap, size_t size);

// A null block is ignored.
void sl_sized_free(heap *heap, uint8_t *memory);

size_t sl_sized_block_size(const uint8_t *memory);
