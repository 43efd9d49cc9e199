// Growable arrays, for the sandbox's own lists and for library calls that fill a caller's buffer.
#pragma once

#include <silt/silt.h>
#include <stddef.h>

// Returns `items`, reallocated if necessary, with room for `count` items and at least one. If memory runs out
// it returns null and leaves `items` as it was.
void *array_reserve(void *items, size_t *capacity, size_t count, size_t item_size);

// A buffer for a call that may fail with SILT_ERROR_BUFFER. A zeroed array is empty. The owner frees `items`.
#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *items;                                                                                         \
        uint32_t count, capacity;                                                                            \
    }

// Grows the array if `status` says that it was too small, and returns whether the call should be repeated.
// After any other failure the array is empty.
#define ARRAY_GROW_TO_RETRY(array, status)                                                                   \
    array_grow_to_retry(&(array).items, &(array).count, &(array).capacity, sizeof *(array).items, status)

bool array_grow_to_retry(void *items_pointer, uint32_t *count, uint32_t *capacity, size_t item_size,
                         silt_status status);
