// A read-only copy of some bytes, stored in reference-counted pieces. It shares every unchanged piece with an
// earlier copy, so a checkpoint of a table that has hardly changed takes little memory.
#pragma once

#include "base/array.h"

// A copy that is all zeros is empty.
typedef struct shared_copy {
    ARRAY(struct piece *) pieces;
    size_t size;
} shared_copy;

// Copies `bytes` into `made`, which must be zeroed. Returns false if memory runs out. The caller must free
// `made` in both cases.
bool sl_shared_copy_make(heap *heap, const void *bytes, size_t size, const shared_copy *earlier,
                         shared_copy *made);
void sl_shared_copy_free(heap *heap, shared_copy *copy);

bool sl_shared_copy_equals(const shared_copy *copy, const void *bytes, size_t size);
// Writes all `copy->size` bytes of the copy to `bytes`.
void sl_shared_copy_read(const shared_copy *copy, void *bytes);
