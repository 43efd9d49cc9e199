// The one list of a world's state: every section of every module, in a fixed order.
#pragma once

#include "base/section.h"

// A place in the list. It starts as `{.world = world}`, which is before the first section.
typedef struct state_cursor {
    silt_world *world;
    const state_section *section;
    void *owner;           // the struct of the section's module
    uint32_t index;        // of the section in the whole list
    uint32_t module_start; // the index of its module's first section
    uint32_t modules_begun;
    const state_section *module_end;
} state_cursor;

// Moves to the first section of the next module. Returns false if there is none.
bool sl_next_state_module(state_cursor *cursor);

static inline bool next_section(state_cursor *cursor)
{
    if (cursor->section) {
        cursor->index++;
        if (++cursor->section < cursor->module_end)
            return true;
    }
    return sl_next_state_module(cursor);
}

// Returns the section's counters, its record or its ARRAY.
static inline void *section_data(const state_cursor *cursor)
{
    return (char *)cursor->owner + cursor->section->offset;
}

static inline table section_table(const state_cursor *cursor)
{
    return table_at(section_data(cursor), &cursor->section->layout);
}

// The section that holds the world's configuration. It is the first, because a reader needs it to make the
// world that the others are read into.
const state_section *sl_config_section(void);

// Tells every section that it need not track changes for checkpoints, until the next is taken.
void sl_world_stop_versioning(silt_world *world);

// Frees the storage of every table in the list.
void sl_world_free_tables(silt_world *world);
