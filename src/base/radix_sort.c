#include "base/radix_sort.h"

#include <string.h>

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    MIN_RADIX_SORT = 40 // items; for fewer, counting the digits costs more than comparing the keys
};

static void sort_by_digit(const sort_entry *from, sort_entry *to, uint32_t count, uint32_t shift)
{
    uint32_t places[DIGITS] = {0};
    for (uint32_t i = 0; i < count; i++)
        places[(from[i].key >> shift) % DIGITS]++;
    for (uint32_t digit = 0, first = 0; digit < DIGITS; digit++) {
        const uint32_t items = places[digit];
        places[digit] = first;
        first += items;
    }
    for (uint32_t i = 0; i < count; i++)
        to[places[(from[i].key >> shift) % DIGITS]++] = from[i];
}

void sl_radix_sort(sort_entry *items, uint32_t count, sort_entry *scratch)
{
    if (count < MIN_RADIX_SORT) {
        sl_sort(items, count, scratch);
        return;
    }
    uint64_t differing = 0;
    for (uint32_t i = 1; i < count; i++)
        differing |= items[i].key ^ items[0].key;
    sort_entry *from = items, *to = scratch;
    // Each digit starts at the lowest bit that is still unsorted and not the same in all keys.
    while (differing) {
        const uint32_t shift = (uint32_t)__builtin_ctzll(differing);
        sort_by_digit(from, to, count, shift);
        differing &= ~((uint64_t)(DIGITS - 1) << shift);
        sort_entry *const sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
}
