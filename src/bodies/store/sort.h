// Sorting a body set and rebuilding its grid.
#pragma once

#include "bodies/store/set.h"

// Sorts the tiers from `first_tier` on, and the tail, into one tier, and drops their removed bodies. Each
// body's new index, combined with `tag`, is written to its slot in `places`.
void sl_set_sort(body_set *set, uint32_t first_tier, jobs *jobs, body_place *places, body_place tag);

// Does the first phase of sorting one piece of a set that was wholly sorted before its bodies moved, while
// they are still in the cache. The grid is left as it is. Once all pieces are done, the set may be marked
// `presorted`.
void sl_set_presort(body_set *set, uint32_t piece);
