// Reads the traced blocks of a world's last step.
#pragma once

#include <silt/silt.h>

// A zeroed list is empty. The owner frees `items`.
typedef struct block_list {
    silt_trace_block *items;
    uint32_t count, capacity;
} block_list;

// Replaces the list with the blocks of the last step.
bool read_blocks(const silt_world *world, block_list *blocks);
