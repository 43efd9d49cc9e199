// Which slots have changed, so that hashes and checkpoints can pass over the bodies at rest. See records.h.
#pragma once

#include "base/trie.h"

typedef enum touch_list {
    TOUCHED_SINCE_HASH,
    TOUCHED_SINCE_KEPT,
    TOUCH_LISTS
} touch_list;

// The lists are linked through these, so that marking a slot cannot fail. A link is a slot plus one, or 0.
typedef struct dirty_entry {
    uint64_t hash; // the slot's share of the ledger's
    uint32_t next[TOUCH_LISTS];
    bool listed[TOUCH_LISTS];
} dirty_entry;

typedef struct dirty_list {
    ARRAY(dirty_entry) entries; // its capacity covers every slot that there has ever been
    uint32_t first[TOUCH_LISTS];
    uint64_t hash;   // the sum over the resting slots
    trie_node *kept; // those slots, at the last checkpoint taken or restored
    bool keeping;
} dirty_list;

static inline void dirty_list_mark(dirty_list *dirty, uint32_t slot)
{
    dirty_entry *entry = &dirty->entries.at[slot];
    for (touch_list list = 0; list < TOUCH_LISTS; list++) {
        if (entry->listed[list])
            continue;
        entry->listed[list] = true;
        entry->next[list] = dirty->first[list];
        dirty->first[list] = slot + 1;
    }
}
