// Which shape each slot has, with the hash and the versions of that.
#pragma once

#include "base/trie.h"
#include "bodies/shapes/shape.h"

typedef struct shape_entry {
    shape *shape;          // a reference, or null
    uint32_t next_changed; // a slot plus one, or 0
    bool changed;          // since the last version was taken or restored
} shape_entry;

typedef struct shape_table {
    shape_pool pool;
    ARRAY(shape_entry) entries; // by slot; only its capacity is used, which never shrinks
    uint32_t count;             // of the slots that have a shape
    uint64_t hash;              // a sum over those slots
    uint32_t first_changed;     // a slot plus one, or 0
    trie_node *last_version;    // null if the world has no checkpoints
} shape_table;

static inline shape *shape_table_get(const shape_table *table, uint32_t slot)
{
    return slot < table->entries.capacity ? table->entries.at[slot].shape : NULL;
}

// Makes room for the slots below `slots`. False means no memory.
bool sl_shape_table_reserve(shape_table *table, uint32_t slots);

// Gives a slot its own reference to a shape, which needs room, or takes its shape away if that is null.
void sl_shape_table_set(shape_table *table, uint32_t slot, shape *shape);

// A version is the root of a trie. Taking one returns false if memory runs out.
bool sl_shape_table_capture(shape_table *table, trie_node **version);
void sl_shape_table_release(shape_table *table, trie_node *version);
void sl_shape_table_revert(shape_table *table, trie_node *version);

// Lets go of the last version, until the next is taken.
void sl_shape_table_stop_versioning(shape_table *table);

// No version may be left.
void sl_shape_table_free(shape_table *table);
