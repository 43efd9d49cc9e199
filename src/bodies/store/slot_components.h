// The components of one slot, taken together: for hashes, checkpoints and restores. Joints are not among
// them.
#pragma once

#include "bodies/store/components.h"

enum {
    COMPONENT_KINDS = 4 // walkers, routes, detectors and lists of overlaps
};

// Counts of the records of each kind that are about to be added, and of their items in pools.
typedef struct component_counts {
    uint32_t records[COMPONENT_KINDS];
    size_t items[COMPONENT_KINDS];
} component_counts;

// Loops over every moving body use this to skip the functions below.
static inline bool components_are_empty(const components *components)
{
    return (components->walkers.count | components->routes.count | components->detectors.count |
            components->overlap_lists.count) == 0;
}

// Joins a slot's components to a hash.
uint64_t sl_components_hash(components *components, uint32_t slot, uint64_t hash);

// Writes a slot's components to `bytes`, unless that is null, and returns their size. The packed components
// of several slots may follow one another.
size_t sl_components_pack(components *components, uint32_t slot, uint8_t *bytes);

// Adds what is in `size` packed bytes to `counts`.
void sl_components_count(components *components, const uint8_t *bytes, size_t size, component_counts *counts);

// Makes room for components whose slots are below `slots`. Returns false if memory runs out.
bool sl_components_reserve(components *components, heap *heap, const component_counts *counts,
                           uint32_t slots);

// Adds packed components to their slots, which must have none. There must be room for them.
void sl_components_unpack(components *components, const uint8_t *bytes, size_t size);

void sl_components_remove(components *components, uint32_t slot);

// Frees all components, the joints included.
void sl_components_free(components *components, heap *heap);
