// Lists of the slots that have changed, so that whatever follows changes can skip the bodies at rest. The
// joints have such lists too, of their pages.
#pragma once

#include "base/array.h"
#include "base/trie.h"

typedef enum dirty_since {
    DIRTY_SINCE_HASH,
    DIRTY_SINCE_CHECKPOINT,
    DIRTY_SINCE_DRAWING,
    DIRTY_SINCE_SENSING,
    DIRTY_SINCE_LIQUID_CHECK,
    DIRTY_LISTS
} dirty_since;

// A slot's links in the lists. Every slot has an entry, so marking one needs no memory and cannot fail. A
// link is a slot plus one, or 0 at the end of a list.
typedef struct dirty_entry {
    uint64_t hash; // this slot's term in the list's `hash`
    uint32_t next[DIRTY_LISTS];
    uint8_t listed; // a bit for each list that holds it
} dirty_entry;

typedef struct dirty_list {
    ARRAY(dirty_entry) entries; // its capacity covers every slot that has ever existed
    uint32_t first[DIRTY_LISTS];
    uint64_t hash;   // the sum over the resting slots
    trie_node *kept; // the resting slots at the last checkpoint that was taken or restored
    bool keeping;    // true while `kept` is in use
} dirty_list;

static inline void dirty_list_add(dirty_list *dirty, dirty_since list, uint32_t slot)
{
    dirty_entry *entry = &dirty->entries.at[slot];
    if (entry->listed >> list & 1)
        return;
    entry->listed |= (uint8_t)(1U << list);
    entry->next[list] = dirty->first[list];
    dirty->first[list] = slot + 1;
}

// Adds a slot to every list.
static inline void dirty_list_mark(dirty_list *dirty, uint32_t slot)
{
    for (dirty_since list = 0; list < DIRTY_LISTS; list++)
        dirty_list_add(dirty, list, slot);
}

// These three return a slot, or UINT32_MAX at the end of the list.

static inline uint32_t dirty_list_first(const dirty_list *dirty, dirty_since list)
{
    return dirty->first[list] - 1;
}

static inline uint32_t dirty_list_next(const dirty_list *dirty, dirty_since list, uint32_t slot)
{
    return dirty->entries.at[slot].next[list] - 1;
}

// Removes the first slot, and returns the one that is then first.
static inline uint32_t dirty_list_pop(dirty_list *dirty, dirty_since list)
{
    dirty_entry *entry = &dirty->entries.at[dirty_list_first(dirty, list)];
    entry->listed &= (uint8_t) ~(1U << list);
    dirty->first[list] = entry->next[list];
    return dirty_list_first(dirty, list);
}

// These two empty a list while slots are being added to it again. The first starts a new list, and returns
// the first slot of the old one. The second takes a slot out of the old list, and returns the one after it.

static inline uint32_t dirty_list_detach(dirty_list *dirty, dirty_since list)
{
    const uint32_t slot = dirty_list_first(dirty, list);
    dirty->first[list] = 0;
    return slot;
}

static inline uint32_t dirty_list_release(dirty_list *dirty, dirty_since list, uint32_t slot)
{
    dirty->entries.at[slot].listed &= (uint8_t) ~(1U << list);
    return dirty_list_next(dirty, list, slot);
}
