// What every simulation needs to know about the current step.
#pragma once

#include "base/maths.h"

typedef struct step_rules {
    uint64_t step; // the number of steps before this one
    uint64_t key;  // the key of this step's random numbers
    vec gravity;   // px/s^2
    vec wind;      // px/s
    float seconds; // the length of the step
    uint32_t substeps;
    bool sleep; // whether things at rest may sleep
} step_rules;
