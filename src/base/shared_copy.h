// A copy of some bytes, in pieces. It shares with an earlier copy every piece that has not changed, so the
// joints of a sleeping bridge cost nothing while a car drives elsewhere.
#pragma once

#include "base/array.h"

// A zeroed one is empty.
typedef struct shared_copy {
    ARRAY(struct piece *) pieces;
    size_t size;
} shared_copy;

// `made` must be zeroed. False means no memory. It must be freed either way.
bool sl_shared_copy_make(heap *heap, const void *bytes, size_t size, const shared_copy *earlier,
                         shared_copy *made);
void sl_shared_copy_free(heap *heap, shared_copy *copy);

bool sl_shared_copy_equals(const shared_copy *copy, const void *bytes, size_t size);
void sl_shared_copy_read(const shared_copy *copy, void *bytes);
