#include "base/sort.h"

#include <string.h>

enum {
    MAX_INSERTION_SORT = 12 // items; insertion is faster than merging up to this length
};

void sl_merge(const sort_entry *a, uint32_t a_count, const sort_entry *b, uint32_t b_count, sort_entry *out)
{
    const sort_entry *a_end = a + a_count, *b_end = b + b_count;
    while (a < a_end && b < b_end)
        *out++ = b->key < a->key ? *b++ : *a++;
    while (a < a_end)
        *out++ = *a++;
    while (b < b_end)
        *out++ = *b++;
}

static void insertion_sort(sort_entry *items, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        const sort_entry item = items[i];
        uint32_t place = i;
        for (; place > 0 && items[place - 1].key > item.key; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

// Merges items[0, half) with items[half, count), touching only the part where they interleave.
static void merge_in_place(sort_entry *items, uint32_t half, uint32_t count, sort_entry *scratch)
{
    uint32_t first = half;
    while (first > 0 && items[first - 1].key > items[half].key)
        first--;
    memcpy(scratch, items + first, (half - first) * sizeof *items);
    const sort_entry *a = scratch, *a_end = scratch + (half - first), *b = items + half,
                     *b_end = items + count;
    for (sort_entry *out = items + first; a < a_end; out++)
        *out = b < b_end && b->key < a->key ? *b++ : *a++;
}

void sl_sort(sort_entry *items, uint32_t count,
             sort_entry *scratch) // NOLINT(misc-no-recursion): the depth is log count
{
    if (count <= MAX_INSERTION_SORT) {
        insertion_sort(items, count);
        return;
    }
    const uint32_t half = count / 2;
    sl_sort(items, half, scratch);
    sl_sort(items + half, count - half, scratch);
    merge_in_place(items, half, count, scratch);
}

static void swap_bytes(char *a, char *b, size_t size)
{
    for (; size >= sizeof(uint64_t); size -= sizeof(uint64_t), a += sizeof(uint64_t), b += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, a, sizeof word);
        memcpy(a, b, sizeof word);
        memcpy(b, &word, sizeof word);
    }
    while (size-- > 0) {
        const char byte = a[size];
        a[size] = b[size];
        b[size] = byte;
    }
}

static void sift_down(char *heap, size_t size, size_t parent, size_t count, record_order *precedes)
{
    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
        if (child + 1 < count && precedes(heap + child * size, heap + (child + 1) * size))
            child++;
        if (!precedes(heap + parent * size, heap + child * size))
            return;
        swap_bytes(heap + parent * size, heap + child * size, size);
    }
}

void sl_sort_in_place(void *records, size_t size, uint32_t count, record_order *precedes)
{
    char *heap = records;
    for (size_t parent = count / 2; parent-- > 0;)
        sift_down(heap, size, parent, count, precedes);
    for (size_t last = count; last-- > 1;) {
        swap_bytes(heap, heap + last * size, size);
        sift_down(heap, size, 0, last, precedes);
    }
}

// Moves the numbers that have `bit` clear to the front, and returns their count. It does not branch on the
// numbers, which would be unpredictable.
static uint32_t split_by_bit(uint64_t *numbers, uint32_t count, uint64_t bit)
{
    uint32_t clear = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t number = numbers[i];
        numbers[i] = numbers[clear];
        numbers[clear] = number;
        clear += !(number & bit);
    }
    return clear;
}

void sl_sort_numbers(uint64_t *numbers, uint32_t count) // NOLINT(misc-no-recursion): a level for each bit
{
    uint64_t differing = 0;
    for (uint32_t i = 1; i < count; i++)
        differing |= numbers[i] ^ numbers[0];
    if (differing == 0)
        return;
    const uint32_t clear = split_by_bit(numbers, count, UINT64_C(1) << (63 - __builtin_clzll(differing)));
    sl_sort_numbers(numbers, clear);
    sl_sort_numbers(numbers + clear, count - clear);
}

void sl_sift_up(sort_entry *heap, uint32_t count)
{
    const sort_entry entry = heap[count - 1];
    uint32_t place = count - 1;
    for (; place > 0 && heap[(place - 1) / 2].key > entry.key; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = entry;
}

sort_entry sl_take_smallest(sort_entry *heap, uint32_t count)
{
    const sort_entry smallest = heap[0], last = heap[--count];
    uint32_t place = 0;
    for (uint32_t child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && heap[child + 1].key < heap[child].key;
        if (heap[child].key >= last.key)
            break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    return smallest;
}
