#include "base/heap.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

static void *libc_allocate(void *context, size_t size, size_t alignment)
{
    (void)context;
#ifdef _WIN32
    return _aligned_malloc(size, alignment);
#else
    return size > SIZE_MAX - alignment
               ? NULL
               : aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
#endif
}

static void libc_release(void *context, void *memory, size_t size)
{
    (void)context, (void)size;
#ifdef _WIN32
    _aligned_free(memory);
#else
    free(memory);
#endif
}

silt_status sl_heap_init(heap *heap, const silt_allocator *allocator)
{
    if (allocator && !allocator->allocate != !allocator->release)
        return FAIL(SILT_ERROR_ARGUMENT, "the allocator needs both of its functions, or neither");
    const silt_allocator libc = {libc_allocate, libc_release, NULL};
    *heap = (struct heap){.allocator = allocator && allocator->allocate ? *allocator : libc};
    atomic_flag_clear(&heap->busy);
    return SILT_OK;
}

static void lock(heap *heap)
{
    while (atomic_flag_test_and_set_explicit(&heap->busy, memory_order_acquire))
        if (heap->yield)
            heap->yield();
}

static void unlock(heap *heap)
{
    atomic_flag_clear_explicit(&heap->busy, memory_order_release);
}

void *sl_alloc_optional(heap *heap, size_t size)
{
    lock(heap);
    void *memory = heap->allocator.allocate(heap->allocator.context, size, CACHE_LINE);
    if (memory)
        heap->bytes += size;
    unlock(heap);
    return memory;
}

void *sl_alloc(heap *heap, size_t size)
{
    void *memory = sl_alloc_optional(heap, size);
    if (!memory)
        heap->refused = true;
    return memory;
}

void *sl_alloc_zeroed(heap *heap, size_t size)
{
    void *memory = sl_alloc(heap, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void sl_free(heap *heap, void *memory, size_t size)
{
    if (!memory)
        return;
    lock(heap);
    heap->allocator.release(heap->allocator.context, memory, size);
    heap->bytes -= size;
    unlock(heap);
}

bool sl_heap_uses_malloc(const heap *heap)
{
    return heap->allocator.release == libc_release;
}
