// A copy of some bytes, in pieces. It shares with an earlier copy every piece that has not changed, so the
// joints of a sleeping bridge cost nothing while a car drives elsewhere.
#pragma once

#include "base/heap.h"

// A zeroed one is empty.
typedef struct copy {
    ARRAY(struct piece *) pieces;
    size_t size;
} copy;

// `made` must be zeroed. False means no memory. It must be freed either way.
bool sl_copy_make(heap *heap, const void *bytes, size_t size, const copy *earlier, copy *made);
void sl_copy_free(heap *heap, copy *copy);

bool sl_copy_equals(const copy *copy, const void *bytes, size_t size);
void sl_copy_out(const copy *copy, void *bytes);
