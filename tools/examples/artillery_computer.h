// The computer's player in the artillery game.
#pragma once

#include "artillery_match.h"

// What the computer means to do with its turn.
typedef struct plan {
    // The turn that this plan is for, plus one, so that a zeroed plan is for none.
    uint32_t turn;
    float facing, elevation;
    uint32_t charge;
} plan;

// Returns the keys that the computer holds in this step.
uint32_t computer_keys(const match *match, plan *plan);
