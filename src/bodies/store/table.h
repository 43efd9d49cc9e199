// Tables of components. A table is an array of records that each begin with a body's slot, and an index from
// slots to records. Finding, adding and removing a record take constant time. The order of the records
// depends on the table's history, so no result may depend on it.
#pragma once

#include "base/array_view.h"

// `indices` has, for each slot, one more than the index of its record, or 0. Its count is not used.
#define SLOT_TABLE(type)                                                                                     \
    struct {                                                                                                 \
        type *at;                                                                                            \
        uint32_t count, capacity;                                                                            \
        index_array indices;                                                                                 \
    }

// A view of a SLOT_TABLE of any type.
typedef struct slot_table {
    table records;
    index_array *indices;
} slot_table;

#define ARRAY_VIEW(array)                                                                                    \
    ((table){(void *)&(array).at, &(array).count, &(array).capacity, sizeof *(array).at})
#define TABLE_VIEW(table) ((slot_table){ARRAY_VIEW(table), &(table).indices})

// How a record begins if it owns a run of items in a pool, which is an array that such records share. Runs
// that are given up stay in the pool until it is full.
typedef struct pool_run {
    uint32_t slot, first, count;
} pool_run;

static inline void *table_find(void *records, size_t size, const index_array *indices, uint32_t slot)
{
    const uint32_t link = slot < indices->capacity ? indices->at[slot] : 0;
    return link > 0 ? (char *)records + (link - 1) * size : NULL;
}

// Returns a slot's record, or null if it has none.
#define TABLE_FIND(table, slot)                                                                              \
    ((__typeof__((table).at))table_find((table).at, sizeof *(table).at, &(table).indices, slot))

// Makes room for `extra` more records, whose slots are below `slots`. Returns false if memory runs out.
bool sl_table_reserve(slot_table table, heap *heap, uint32_t extra, uint32_t slots);
#define TABLE_RESERVE(heap, table, extra, slots) sl_table_reserve(TABLE_VIEW(table), heap, extra, slots)

// Makes room for `extra` more items in the pool of a table's runs, which may move those runs.
bool sl_table_reserve_pool(slot_table owners, table pool, heap *heap, size_t extra);

// Adds a record unless its slot already has one, and returns the slot's record. There must be room for it.
void *sl_table_insert(slot_table table, const void *record);
#define TABLE_INSERT(table, ...) ((__typeof__((table).at))sl_table_insert(TABLE_VIEW(table), __VA_ARGS__))

// Removes a slot's record, if it has one. The last record takes its place.
void sl_table_remove(slot_table table, uint32_t slot);
#define TABLE_REMOVE(table, slot) sl_table_remove(TABLE_VIEW(table), slot)

// Returns the slot of the record at an index.
uint32_t sl_table_slot(slot_table table, uint32_t index);
