// Every call that changes a world, with arguments drawn from a seed. Two equal worlds and two equal seeds
// give the same call. Now and then an argument is extreme, or one that must be refused.
#pragma once

#include "twins.h"

typedef struct call {
    const char *name;
    silt_status (*make)(silt_world *world, uint64_t *seed);
} call;

extern const call CALLS[];
extern const int32_t CALL_COUNT;
