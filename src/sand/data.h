// The data that the sand keeps between steps.
#pragma once

#include "sand/lakes/mover.h"

typedef struct sand {
    terrain *terrain;
    lakes lakes;
    lake_mover mover;       // it also holds the source of barriers
    uint64_t next_leveling; // the step at which liquids next find their level
    uint32_t leveling_period;
    ARRAY(uint64_t) frozen_tiles; // that would be awake, as sorted keys: see freezing.c
    struct automaton *automaton;
} sand;
