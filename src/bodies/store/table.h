// Tables of components. A table is an array of records that each begin with a body's slot, sorted by that
// slot.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Returns the index at which a slot's record is, or would be inserted.
uint32_t sl_table_lower_bound(const void *records, size_t size, uint32_t count, uint32_t slot);

// Returns a slot's record, or null if it has none.
void *sl_table_find(void *records, size_t size, uint32_t count, uint32_t slot);
#define TABLE_FIND(table, slot)                                                                              \
    ((__typeof__((table).at))sl_table_find((table).at, sizeof *(table).at, (table).count, slot))

// Adds a record unless its slot already has one. There must be room for it.
void sl_table_insert(void *records, size_t size, uint32_t *count, const void *record);
#define TABLE_INSERT(table, record) sl_table_insert((table).at, sizeof *(table).at, &(table).count, record)

// Removes a slot's record, if it has one.
void sl_table_remove(void *records, size_t size, uint32_t *count, uint32_t slot);
#define TABLE_REMOVE(table, slot) sl_table_remove((table).at, sizeof *(table).at, &(table).count, slot)

// Replaces `removed` items of an array, from index `place` on, with the `added` items at `items`. There must
// be room. If `items` is null, the caller fills the new items in.
void sl_table_splice(void *array, size_t size, uint32_t *count, uint32_t place, uint32_t removed,
                     const void *items, uint32_t added);
