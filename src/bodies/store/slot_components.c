// Packing and unpacking a slot's components. A packed component is one byte for its kind, its record, and
// then the items of its run if it has one. Where that run was in its pool is history, so it is packed as 0.
#include "bodies/store/slot_components.h"

#include "base/digest.h"
#include "base/random.h"

typedef struct component_kind {
    slot_table table;
    table pool; // its record size is 0 if this kind has no pool
} component_kind;

typedef union any_component {
    pool_run run;
    walker walker;
    route route;
    detector detector;
    overlap_list overlap_list;
} any_component;

// One component on its own.
typedef struct component {
    any_component record;
    const uint8_t *items;
    uint32_t item_count;
} component;

static inline component_kind kind_of(components *components, uint32_t kind)
{
    switch (kind) {
    case 0:
        return (component_kind){.table = TABLE_VIEW(components->walkers)};
    case 1:
        return (component_kind){TABLE_VIEW(components->routes), ARRAY_VIEW(components->route_points)};
    case 2:
        return (component_kind){.table = TABLE_VIEW(components->detectors)};
    default:
        return (component_kind){TABLE_VIEW(components->overlap_lists), ARRAY_VIEW(components->overlaps)};
    }
}

// Returns false if the slot has no component of this kind.
static inline bool find_component(const component_kind *kind, uint32_t slot, component *found)
{
    const size_t size = kind->table.records.record_size;
    const void *record = table_find(table_records(kind->table.records), size, kind->table.indices, slot);
    if (!record)
        return false;
    memcpy(&found->record, record, size);
    found->item_count = kind->pool.record_size > 0 ? found->record.run.count : 0;
    if (found->item_count > 0) {
        found->items =
            (const uint8_t *)table_records(kind->pool) + found->record.run.first * kind->pool.record_size;
        found->record.run.first = 0;
    }
    return true;
}

// Reads the component at `bytes`, whose kind has been read, and returns where it ends.
static const uint8_t *read_component(const component_kind *kind, const uint8_t *bytes, component *read)
{
    memcpy(&read->record, bytes, kind->table.records.record_size);
    read->items = bytes + kind->table.records.record_size;
    read->item_count = kind->pool.record_size > 0 ? read->record.run.count : 0;
    return read->items + read->item_count * kind->pool.record_size;
}

uint64_t sl_components_hash(components *components, uint32_t slot, uint64_t hash)
{
    for (uint32_t index = 0; index < COMPONENT_KINDS; index++) {
        const component_kind kind = kind_of(components, index);
        component own;
        if (!find_component(&kind, slot, &own))
            continue;
        hash = hash_join(hash, sl_digest(index, &own.record, kind.table.records.record_size));
        if (own.item_count > 0)
            hash = hash_join(hash, sl_digest(index, own.items, own.item_count * kind.pool.record_size));
    }
    return hash;
}

size_t sl_components_pack(components *components, uint32_t slot, uint8_t *bytes)
{
    size_t size = 0;
    for (uint32_t index = 0; index < COMPONENT_KINDS; index++) {
        const component_kind kind = kind_of(components, index);
        component own;
        if (!find_component(&kind, slot, &own))
            continue;
        const size_t record_size = kind.table.records.record_size,
                     items_size = own.item_count * kind.pool.record_size;
        if (bytes) {
            bytes[size] = (uint8_t)index;
            memcpy(bytes + size + 1, &own.record, record_size);
            if (own.item_count > 0)
                memcpy(bytes + size + 1 + record_size, own.items, items_size);
        }
        size += 1 + record_size + items_size;
    }
    return size;
}

void sl_components_count(components *components, const uint8_t *bytes, size_t size, component_counts *counts)
{
    for (size_t at = 0; at < size;) {
        const uint32_t index = bytes[at];
        const component_kind kind = kind_of(components, index);
        component own;
        at = (size_t)(read_component(&kind, bytes + at + 1, &own) - bytes);
        counts->records[index]++;
        counts->items[index] += own.item_count;
    }
}

bool sl_components_reserve(components *components, heap *heap, const component_counts *counts, uint32_t slots)
{
    for (uint32_t index = 0; index < COMPONENT_KINDS; index++) {
        const component_kind kind = kind_of(components, index);
        if (!sl_table_reserve(kind.table, heap, counts->records[index], slots) ||
            (kind.pool.record_size > 0 &&
             !sl_table_reserve_pool(kind.table, kind.pool, heap, counts->items[index])))
            return false;
    }
    return true;
}

void sl_components_unpack(components *components, const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size;) {
        const component_kind kind = kind_of(components, bytes[at]);
        component own;
        at = (size_t)(read_component(&kind, bytes + at + 1, &own) - bytes);
        if (kind.pool.record_size > 0) {
            memcpy((uint8_t *)table_records(kind.pool) + table_bytes(kind.pool), own.items,
                   own.item_count * kind.pool.record_size);
            own.record.run.first = *kind.pool.count;
            *kind.pool.count += own.item_count;
        }
        sl_table_insert(kind.table, &own.record);
    }
}

void sl_components_remove(components *components, uint32_t slot)
{
    for (uint32_t index = 0; index < COMPONENT_KINDS; index++)
        sl_table_remove(kind_of(components, index).table, slot);
}

void sl_components_free(components *components, heap *heap)
{
    for (uint32_t index = 0; index < COMPONENT_KINDS; index++) {
        const component_kind kind = kind_of(components, index);
        table_free(kind.table.records, heap);
        ARRAY_FREE(heap, *kind.table.indices);
        if (kind.pool.record_size > 0)
            table_free(kind.pool, heap);
    }
    ARRAY_FREE(heap, components->joints);
    ARRAY_FREE(heap, components->joint_pages.entries);
}
