// Sorting by 64-bit keys.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct __attribute__((packed, aligned(4))) keyed {
    uint64_t key;
    uint32_t value;
} keyed;

// A stable sort that is quick on sorted runs. `scratch` has room for `count` items.
void sl_sort(keyed *items, uint32_t count, keyed *scratch);

// Merges two sorted lists into `out`, which overlaps neither. Ties go to `a`.
void sl_merge(const keyed *a, uint32_t a_count, const keyed *b, uint32_t b_count, keyed *out);

// Sorts records of any size without taking memory, which qsort may. It is not stable.
typedef bool record_order(const void *first, const void *second);
void sl_sort_in_place(void *records, size_t size, uint32_t count, record_order *precedes);

// The same for plain numbers, several times faster.
void sl_sort_numbers(uint64_t *numbers, uint32_t count);
