// Which slots have changed, so that hashes and checkpoints can pass over the bodies at rest. See records.h.
#pragma once

#include "base/trie.h"

typedef enum dirty_since {
    DIRTY_SINCE_HASH,
    DIRTY_SINCE_CHECKPOINT,
    DIRTY_LISTS
} dirty_since;

// The lists are linked through these, so that marking a slot cannot fail. A link is a slot plus one, or 0.
typedef struct dirty_entry {
    uint64_t hash; // the slot's share of the ledger's
    uint32_t next[DIRTY_LISTS];
    bool listed[DIRTY_LISTS];
} dirty_entry;

typedef struct dirty_list {
    ARRAY(dirty_entry) entries; // its capacity covers every slot that there has ever been
    uint32_t first[DIRTY_LISTS];
    uint64_t hash;   // the sum over the resting slots
    trie_node *kept; // those slots, at the last checkpoint taken or restored
    bool keeping;
} dirty_list;

static inline void dirty_list_mark(dirty_list *dirty, uint32_t slot)
{
    dirty_entry *entry = &dirty->entries.at[slot];
    for (dirty_since list = 0; list < DIRTY_LISTS; list++) {
        if (entry->listed[list])
            continue;
        entry->listed[list] = true;
        entry->next[list] = dirty->first[list];
        dirty->first[list] = slot + 1;
    }
}
