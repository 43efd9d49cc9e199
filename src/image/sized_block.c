// Stores a block's size in a header before it. The header is a whole cache line, to keep the block aligned.
#include "image/sized_block.h"

#include <string.h>

uint8_t *sl_sized_alloc(heap *heap, size_t size)
{
    uint8_t *block = sl_alloc(heap, CACHE_LINE + size);
    if (!block)
        return NULL;
    memcpy(block, &size, sizeof size);
    return block + CACHE_LINE;
}

size_t sl_sized_block_size(const uint8_t *memory)
{
    size_t size;
    memcpy(&size, memory - CACHE_LINE, sizeof size);
    return size;
}

void sl_sized_free(heap *heap, uint8_t *memory)
{
    if (memory)
        sl_free(heap, memory - CACHE_LINE, CACHE_LINE + sl_sized_block_size(memory));
}
