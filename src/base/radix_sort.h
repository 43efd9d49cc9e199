// Sorting entries that come in no particular order.
#pragma once

#include "base/sort.h"

// A stable sort whose time follows the number of bytes in which the keys differ. It is several times faster
// than sl_sort on random keys that have few such bytes. `scratch` has room for `count` items.
void sl_radix_sort(sort_entry *items, uint32_t count, sort_entry *scratch);
