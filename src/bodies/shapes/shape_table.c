// Setting the shapes of slots, and keeping versions of them that share all that has not changed.
#include "bodies/shapes/shape_table.h"

#include "base/random.h"

bool sl_shape_table_reserve(shape_table *table, uint32_t slots)
{
    return ARRAY_RESERVE_ZEROED(table->pool.heap, table->entries, slots);
}

static bool note_change(void *context, uint32_t slot, void *leaf)
{
    shape_table *table = context;
    shape_entry *entry = &table->entries.at[slot];
    (void)leaf;
    if (!entry->changed) {
        entry->changed = true;
        entry->next_changed = table->first_changed;
        table->first_changed = slot + 1;
    }
    return true;
}

static void forget_first_change(shape_table *table)
{
    shape_entry *entry = &table->entries.at[table->first_changed - 1];
    entry->changed = false;
    table->first_changed = entry->next_changed;
}

void sl_shape_table_set(shape_table *table, uint32_t slot, shape *shape)
{
    struct shape *old = shape_table_get(table, slot);
    if (old == shape)
        return;
    if (old) {
        table->hash -= hash_join(old->hash, slot);
        table->count--;
    }
    if (shape) {
        table->hash += hash_join(shape_retain(shape)->hash, slot);
        table->count++;
    }
    table->entries.at[slot].shape = shape;
    sl_shape_release(&table->pool, old);
    note_change(table, slot, NULL);
}

static void retain_leaf(void *leaf)
{
    shape_retain(leaf);
}

static void release_leaf(void *pool, void *leaf)
{
    sl_shape_release(pool, leaf);
}

static trie_kind shape_trie(shape_table *table)
{
    return (trie_kind){table->pool.heap, retain_leaf, release_leaf, &table->pool};
}

bool sl_shape_table_capture(shape_table *table, trie_node **version)
{
    const trie_kind kind = shape_trie(table);
    for (; table->first_changed; forget_first_change(table)) {
        const uint32_t slot = table->first_changed - 1;
        if (!sl_trie_set(&kind, &table->last_version, slot, table->entries.at[slot].shape))
            return false;
    }
    *version = sl_trie_retain(table->last_version);
    return true;
}

void sl_shape_table_release(shape_table *table, trie_node *version)
{
    const trie_kind kind = shape_trie(table);
    sl_trie_release(&kind, version);
}

static void replace_last_version(shape_table *table, trie_node *version)
{
    sl_trie_retain(version);
    sl_shape_table_release(table, table->last_version);
    table->last_version = version;
}

void sl_shape_table_revert(shape_table *table, trie_node *version)
{
    sl_trie_compare(table->last_version, version, note_change, table);
    for (; table->first_changed; forget_first_change(table))
        sl_shape_table_set(table, table->first_changed - 1, sl_trie_get(version, table->first_changed - 1));
    replace_last_version(table, version);
}

void sl_shape_table_stop_versioning(shape_table *table)
{
    sl_trie_compare(table->last_version, NULL, note_change, table);
    replace_last_version(table, NULL);
}

void sl_shape_table_free(shape_table *table)
{
    replace_last_version(table, NULL);
    for (uint32_t slot = 0; slot < table->entries.capacity; slot++)
        sl_shape_release(&table->pool, table->entries.at[slot].shape);
    ARRAY_FREE(table->pool.heap, table->entries);
    sl_shape_pool_free(&table->pool);
}
