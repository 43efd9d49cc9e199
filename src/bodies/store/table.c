// Editing the tables of components and their pools.
#include "bodies/store/table.h"

static char *record_at(table table, uint32_t index)
{
    return (char *)table_records(table) + index * table.record_size;
}

uint32_t sl_table_slot(slot_table table, uint32_t index)
{
    uint32_t slot;
    memcpy(&slot, record_at(table.records, index), sizeof slot);
    return slot;
}

bool sl_table_reserve(slot_table table, heap *heap, uint32_t extra, uint32_t slots)
{
    return extra == 0 || (table_reserve(table.records, heap, (size_t)*table.records.count + extra) &&
                          ARRAY_RESERVE_ZEROED(heap, *table.indices, slots));
}

bool sl_table_reserve_pool(slot_table owners, table pool, heap *heap, size_t extra)
{
    if (*pool.count + extra <= *pool.capacity)
        return true;
    pool_run run;
    size_t kept = 0;
    for (uint32_t i = 0; i < *owners.records.count; i++) {
        memcpy(&run, record_at(owners.records, i), sizeof run);
        kept += run.count;
    }
    // The spare room is in proportion to the work of packing, so that packing is rare.
    record_list packed = {0};
    if (!sl_array_grow(heap, (void *)&packed.at, &packed.capacity, pool.record_size, kept + kept / 2 + extra,
                       false))
        return false;
    for (uint32_t i = 0; i < *owners.records.count; i++) {
        memcpy(&run, record_at(owners.records, i), sizeof run);
        if (run.count > 0)
            memcpy((char *)packed.at + packed.count * pool.record_size, record_at(pool, run.first),
                   run.count * pool.record_size);
        run.first = packed.count;
        packed.count += run.count;
        memcpy(record_at(owners.records, i), &run, sizeof run);
    }
    table_free(pool, heap);
    memcpy(pool.at, &packed, sizeof packed);
    return true;
}

void *sl_table_insert(slot_table table, const void *record)
{
    uint32_t slot;
    memcpy(&slot, record, sizeof slot);
    uint32_t *link = &table.indices->at[slot];
    if (*link == 0) {
        memcpy(record_at(table.records, *table.records.count), record, table.records.record_size);
        *link = ++*table.records.count;
    }
    return record_at(table.records, *link - 1);
}

void sl_table_remove(slot_table table, uint32_t slot)
{
    void *record = table_find(table_records(table.records), table.records.record_size, table.indices, slot);
    if (!record)
        return;
    const uint32_t last = --*table.records.count;
    table.indices->at[sl_table_slot(table, last)] = table.indices->at[slot];
    table.indices->at[slot] = 0;
    memmove(record, record_at(table.records, last), table.records.record_size);
}
