// Which slots have changed, so that hashes and checkpoints can pass over the bodies at rest. See records.h.
#pragma once

#include "base/trie.h"

typedef enum touch_list {
    TOUCHED_SINCE_HASH,
    TOUCHED_SINCE_KEPT,
    TOUCH_LISTS
} touch_list;

// The lists are linked through these, so that marking a slot cannot fail. A link is a slot plus one, or 0.
typedef struct ledger_entry {
    uint64_t hash; // the slot's share of the ledger's
    uint32_t next[TOUCH_LISTS];
    bool listed[TOUCH_LISTS];
} ledger_entry;

typedef struct ledger {
    ARRAY(ledger_entry) entries; // its capacity covers every slot that there has ever been
    uint32_t first[TOUCH_LISTS];
    uint64_t hash;   // the sum over the resting slots
    trie_node *kept; // those slots, at the last checkpoint taken or restored
    bool keeping;
} ledger;

static inline void ledger_touch(ledger *ledger, uint32_t slot)
{
    ledger_entry *entry = &ledger->entries.at[slot];
    for (touch_list list = 0; list < TOUCH_LISTS; list++) {
        if (entry->listed[list])
            continue;
        entry->listed[list] = true;
        entry->next[list] = ledger->first[list];
        ledger->first[list] = slot + 1;
    }
}
