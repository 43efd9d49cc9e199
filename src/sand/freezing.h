// Putting aside the awake tiles that lie outside the active regions, and waking them again.
#pragma once

#include "sand/data.h"

// Takes the frozen tiles out of the list of awake ones. False means no memory, and then some stay in it.
bool sl_freeze_tiles(sand *sand);

// Wakes what the active regions have uncovered since they were `before`.
void sl_thaw_tiles(sand *sand, const region_array *before);
