#include "base/array.h"

#include <string.h>

enum {
    MIN_GROWTH = 8 // items; spares a short array from being reallocated at every push
};

bool sl_array_grow(heap *heap, void *at, uint32_t *capacity, size_t item_size, size_t wanted, bool zeroed)
{
    const uint64_t stepped = (uint64_t)*capacity + *capacity / 2 + MIN_GROWTH;
    const uint64_t grown = stepped < wanted ? wanted : stepped;
    size_t size;
    if (grown > UINT32_MAX || __builtin_mul_overflow(grown, item_size, &size)) {
        heap->refused = true;
        return false;
    }
    char *larger = sl_alloc(heap, size);
    if (!larger)
        return false;

    void *old;
    memcpy(&old, at, sizeof old);
    const size_t old_size = *capacity * item_size;
    if (old)
        memcpy(larger, old, old_size);
    if (zeroed)
        memset(larger + old_size, 0, size - old_size);
    sl_free(heap, old, old_size);
    memcpy(at, &larger, sizeof larger);
    *capacity = (uint32_t)grown;
    return true;
}

void sl_array_shrink(heap *heap, void *at, uint32_t *capacity, size_t item_size, size_t wanted)
{
    if (wanted >= *capacity)
        return;
    void *smaller = sl_alloc_optional(heap, wanted * item_size);
    if (!smaller)
        return;
    void *old;
    memcpy(&old, at, sizeof old);
    memcpy(smaller, old, wanted * item_size);
    sl_free(heap, old, *capacity * item_size);
    memcpy(at, &smaller, sizeof smaller);
    *capacity = (uint32_t)wanted;
}
