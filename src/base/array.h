// Arrays that grow, with their memory from a heap.
#pragma once

#include "base/heap.h"

// A growing array. One that is all zeros is empty and ready to use.
#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *at;                                                                                            \
        uint32_t count, capacity;                                                                            \
    }

// Grows an array's storage to at least `wanted` items, keeping the old ones. `at` is the address of the
// array's pointer. Use the macros below instead of calling this.
bool sl_array_grow(heap *heap, void *at, uint32_t *capacity, size_t item_size, size_t wanted, bool zeroed);

// Shrinks an array's storage to `wanted` items, which must be more than 0, and keeps that many. If the
// allocator refuses, the array keeps its storage, and that is no failure.
void sl_array_shrink(heap *heap, void *at, uint32_t *capacity, size_t item_size, size_t wanted);

enum {
    // Storage is given back once it has this many times the room that is needed, plus SMALL_ARRAY items. So a
    // load that merely varies does not make an array shrink and grow by turns.
    OVERSIZE_FACTOR = 4,
    SMALL_ARRAY = 1024
};

static inline bool is_oversized(size_t capacity, size_t needed)
{
    return capacity > OVERSIZE_FACTOR * needed + SMALL_ARRAY;
}

// NOLINTBEGIN(bugprone-sizeof-expression): items may be pointers
#define ARRAY_GROW(heap, array, wanted, zeroed)                                                              \
    ((wanted) <= (array).capacity ||                                                                         \
     sl_array_grow(heap, &(array).at, &(array).capacity, sizeof *(array).at, wanted, zeroed))
#define ARRAY_SHRINK(heap, array, wanted)                                                                    \
    sl_array_shrink(heap, &(array).at, &(array).capacity, sizeof *(array).at, wanted)
#define ARRAY_FREE(heap, array)                                                                              \
    (sl_free(heap, (array).at, (array).capacity * sizeof *(array).at), (array).at = NULL,                    \
     (array).count = (array).capacity = 0)
// NOLINTEND(bugprone-sizeof-expression)

// These evaluate to false, and leave the array as it was, when memory runs out.
#define ARRAY_RESERVE(heap, array, wanted) ARRAY_GROW(heap, array, (size_t)(wanted), false)
#define ARRAY_RESERVE_ZEROED(heap, array, wanted) ARRAY_GROW(heap, array, (size_t)(wanted), true)
#define ARRAY_RESIZE(heap, array, wanted)                                                                    \
    (ARRAY_RESERVE(heap, array, wanted) && ((array).count = (uint32_t)(wanted), true))
#define ARRAY_PUSH(heap, array, ...)                                                                         \
    (ARRAY_RESERVE(heap, array, (array).count + 1) && ((array).at[(array).count++] = (__VA_ARGS__), true))

// The number of items in a plain C array.
// NOLINTNEXTLINE(bugprone-sizeof-expression): items may be pointers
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

// Points just past the last item. An empty array may have no block, and C allows no arithmetic on null.
#define ARRAY_END(array) ((array).count > 0 ? (array).at + (array).count : (array).at)
