// The records of version 1 of the file format. docs/formats.md lists their fields.
#pragma once

#include "state/layout.h"

// The numbers of a world's state that are in no table.
typedef struct counters {
    uint64_t step, next_leveling;
    uint32_t leveling_period, free_slot, free_joint;
} counters;

typedef enum record_name {
    RECORD_CONFIG = TABLE_COUNT, // before it come the records of the tables, by their names
    RECORD_COUNTERS,
    RECORD_MATERIAL,
    RECORD_AWAKE_TILE,
    RECORD_SLOT,
    RECORD_CACHED_CONTACT,
    RECORD_COLOR,
    RECORD_RECT,
    RECORD_COUNT
} record_name;

// Takes a record_name or a table_name.
const layout *sl_layout(uint32_t name);
