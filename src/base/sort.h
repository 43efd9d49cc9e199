// Sorting by 64-bit keys.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct __attribute__((packed, aligned(4))) sort_entry {
    uint64_t key;
    uint32_t value;
} sort_entry;

// A stable sort that is quick on sorted runs. `scratch` has room for `count` items.
void sl_sort(sort_entry *items, uint32_t count, sort_entry *scratch);

// Merges two sorted lists into `out`, which overlaps neither. Ties go to `a`.
void sl_merge(const sort_entry *a, uint32_t a_count, const sort_entry *b, uint32_t b_count, sort_entry *out);

// Sorts records of any size with a heapsort. Unlike qsort it never allocates. It is not stable.
typedef bool record_order(const void *first, const void *second);
void sl_sort_in_place(void *records, size_t size, uint32_t count, record_order *precedes);

// Sorts plain numbers in place with a radix sort, several times faster than sl_sort_in_place.
void sl_sort_numbers(uint64_t *numbers, uint32_t count);

// A binary heap of `count` entries, with the smallest key first. sl_sift_up places the last entry, which is
// new. sl_take_smallest removes the first, and the caller then counts one entry fewer.
void sl_sift_up(sort_entry *heap, uint32_t count);
sort_entry sl_take_smallest(sort_entry *heap, uint32_t count);
