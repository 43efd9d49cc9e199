// What every simulation needs to know about the step in hand.
#pragma once

#include "base/maths.h"

typedef struct step_rules {
    uint64_t step; // how many came before
    uint64_t key;  // for this step's random numbers
    vec gravity;   // px/s^2
    float seconds;
    uint32_t substeps;
    bool sleep;
} step_rules;
