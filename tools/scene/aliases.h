// YAML's anchors, aliases and merge keys. An alias is replaced by a copy of what its anchor marks. A few
// lines can ask for billions of copies, so all the work is charged to a budget.
#pragma once

#include "scene/builder.h"

// Set `builder` and `budget`, and zero the rest.
typedef struct aliases {
    builder *builder;
    size_t budget; // the nodes that may still be copied or compared
    node *marked;  // copies of what the anchors mark, because merging moves the document's own nodes
    size_t marked_count, marked_capacity;
    struct anchor *anchors; // a hash table with linear probing, which is at most half full
    size_t anchor_count, anchor_slots;
} aliases;

void aliases_free(aliases *aliases);

// Marks the finished node at `index`. `name` is an offset in the document's text.
bool aliases_mark(aliases *aliases, uint32_t name, size_t index);

// Adds a copy of the node that was last marked with this name.
bool aliases_expand(aliases *aliases, const char *name, uint32_t line);

// Replaces each key << of the mapping at `index`, which has just been closed, by those pairs of its value
// that the mapping lacks. The value is a mapping or a list of mappings.
bool aliases_merge(aliases *aliases, size_t index);
