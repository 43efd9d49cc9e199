// Choosing targets for many seekers at once.
#pragma once

#include "bodies/query/target_search.h"

#include <silt/query.h>

// Gives each seeker a target, trying the masks in order of priority. Returns false if memory runs out.
bool sl_target_query_run(target_query *query, const uint32_t masks[SILT_MAX_PRIORITIES]);
// Gives the first `slots` slots infinite health. Whoever then lowers one lists it in `mortal`. Returns false
// if memory runs out.
bool sl_target_query_reset_healths(target_query *query, heap *heap, uint32_t slots);

void sl_target_query_free(target_query *query, heap *heap);
