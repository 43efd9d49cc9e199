// All memory of a world or an image comes through its heap, which wraps the host's allocator.
#pragma once

#include <silt/core.h>

#include <stdatomic.h>

enum {
    CACHE_LINE = 64
};

typedef struct heap {
    silt_allocator allocator;
    atomic_flag busy;    // workers allocate too, and the host's allocator need not be thread-safe
    void (*yield)(void); // called while waiting for `busy`; may be null if only one thread allocates
    atomic_bool refused; // some allocation failed since this was last cleared
    size_t bytes;
} heap;

// `allocator` may be null.
silt_status sl_heap_init(heap *heap, const silt_allocator *allocator);

// Memory is aligned to a cache line. Null means that the allocator refused.
void *sl_alloc(heap *heap, size_t size);
void *sl_alloc_zeroed(heap *heap, size_t size);
void sl_free(heap *heap, void *memory, size_t size);

// True if the host gave no allocator of its own.
bool sl_heap_uses_malloc(const heap *heap);

// A growing array. A zeroed one is empty.
#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *at;                                                                                            \
        uint32_t count, capacity;                                                                            \
    }

// Grows an array's storage, keeping all its items and zeroing the new ones if asked.
bool sl_array_grow(heap *heap, void *at, uint32_t *capacity, size_t item_size, size_t wanted, bool zeroed);

// NOLINTBEGIN(bugprone-sizeof-expression): items may be pointers
#define ARRAY_GROW(heap, array, wanted, zeroed)                                                              \
    ((wanted) <= (array).capacity ||                                                                         \
     sl_array_grow(heap, &(array).at, &(array).capacity, sizeof *(array).at, wanted, zeroed))
#define ARRAY_FREE(heap, array)                                                                              \
    (sl_free(heap, (array).at, (array).capacity * sizeof *(array).at), (array).at = NULL,                    \
     (array).count = (array).capacity = 0)
// NOLINTEND(bugprone-sizeof-expression)

// These give false, and leave the array as it was, when memory runs out.
#define ARRAY_RESERVE(heap, array, wanted) ARRAY_GROW(heap, array, (size_t)(wanted), false)
#define ARRAY_RESERVE_ZEROED(heap, array, wanted) ARRAY_GROW(heap, array, (size_t)(wanted), true)
#define ARRAY_RESIZE(heap, array, wanted)                                                                    \
    (ARRAY_RESERVE(heap, array, wanted) && ((array).count = (uint32_t)(wanted), true))
#define ARRAY_PUSH(heap, array, ...)                                                                         \
    (ARRAY_RESERVE(heap, array, (array).count + 1) && ((array).at[(array).count++] = (__VA_ARGS__), true))

// NOLINTNEXTLINE(bugprone-sizeof-expression): as above
#define COUNT_OF(items) (sizeof(items) / sizeof *(items))

// Exchanges two variables of one type.
#define SWAP(a, b)                                                                                           \
    do {                                                                                                     \
        const __typeof__(a) swap_first = (a);                                                                \
        (a) = (b);                                                                                           \
        (b) = swap_first;                                                                                    \
    } while (0)

typedef ARRAY(uint32_t) index_array;
typedef ARRAY(uint8_t) byte_array;
