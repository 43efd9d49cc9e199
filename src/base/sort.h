// Sorting by 64-bit keys.
#pragma once

#include <stdint.h>

typedef struct __attribute__((packed, aligned(4))) keyed {
    uint64_t key;
    uint32_t value;
} keyed;

// A stable sort that is quick on sorted runs. `scratch` has room for `count` items.
void sl_sort(keyed *items, uint32_t count, keyed *scratch);

// Merges two sorted lists into `out`, which overlaps neither. Ties go to `a`.
void sl_merge(const keyed *a, uint32_t a_count, const keyed *b, uint32_t b_count, keyed *out);
