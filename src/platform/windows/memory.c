// Returning memory on Windows.
#include "platform/memory.h"

#include <malloc.h>

void sl_heap_trim(const heap *heap)
{
    if (sl_heap_uses_malloc(heap))
        (void)_heapmin();
}
