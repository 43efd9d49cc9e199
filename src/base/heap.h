// All memory of a world or an image comes through its heap, which wraps the host's allocator.
#pragma once

#include <silt/core.h>

#include <stdatomic.h>

enum {
    CACHE_LINE = 64 // bytes
};

typedef struct heap {
    silt_allocator allocator;
    atomic_flag busy;    // workers allocate too, and the host's allocator need not be thread-safe
    void (*yield)(void); // called while waiting for `busy`; may be null if only one thread allocates
    atomic_bool refused; // some allocation failed since this was last cleared
    size_t bytes;        // allocated and not yet freed
} heap;

// With a null `allocator`, the heap uses malloc.
silt_status sl_heap_init(heap *heap, const silt_allocator *allocator);

// Memory is aligned to a cache line. Null means that the allocator refused.
void *sl_alloc(heap *heap, size_t size);
void *sl_alloc_zeroed(heap *heap, size_t size);
// For memory that the caller can do without: a refusal does not set `refused`.
void *sl_alloc_optional(heap *heap, size_t size);
void sl_free(heap *heap, void *memory, size_t size);

// True if the host gave no allocator of its own.
bool sl_heap_uses_malloc(const heap *heap);
