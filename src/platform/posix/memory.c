// Returning memory on POSIX systems, of which only those with the GNU C library have a call for it.
#include "platform/memory.h"

#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

void sl_heap_trim(const heap *heap)
{
#ifdef __GLIBC__
    if (sl_heap_uses_malloc(heap))
        (void)malloc_trim(0);
#else
    (void)heap;
#endif
}
