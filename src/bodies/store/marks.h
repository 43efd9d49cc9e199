// Short lists of marked slots. They are sorted by slot, so that they can be state as they are.
#pragma once

#include "base/array.h"

typedef struct mark {
    uint32_t slot;
    uint32_t value; // starts as 0
} mark;

typedef ARRAY(mark) mark_list;

// Returns null if the slot has no mark.
mark *sl_mark_find(const mark_list *list, uint32_t slot);

// Marks a slot, unless it is marked. There must be room for one more.
void sl_mark_add(mark_list *list, uint32_t slot);

// Does nothing if the slot has no mark.
void sl_mark_remove(mark_list *list, uint32_t slot);
