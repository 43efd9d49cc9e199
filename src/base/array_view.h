// A view of an ARRAY whose type is known only by its size.
#pragma once

#include "base/array.h"

#include <string.h>

// An ARRAY of records of any type, such as those on their way to or from a file.
typedef ARRAY(void) record_list;

typedef struct table {
    void *at; // the address of its pointer
    uint32_t *count, *capacity;
    size_t record_size;
} table;

static inline void *table_records(table table)
{
    void *records;
    memcpy((void *)&records, table.at, sizeof records);
    return records;
}

static inline size_t table_bytes(table table)
{
    return *table.count * table.record_size;
}

static inline bool table_reserve(table table, heap *heap, size_t count)
{
    return count <= *table.capacity ||
           sl_array_grow(heap, table.at, table.capacity, table.record_size, count, false);
}

static inline void table_free(table table, heap *heap)
{
    sl_free(heap, table_records(table), *table.capacity * table.record_size);
    memset(table.at, 0, sizeof(record_list));
}
