// Sorting a body set and rebuilding its grid.
#pragma once

#include "bodies/store/set.h"

// Sorts the set and drops its removed bodies. Each body's new index, combined with `tag`, is written to its
// slot in `places`.
void sl_set_sort(body_set *set, jobs *jobs, body_place *places, body_place tag);
