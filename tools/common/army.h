// A simple battle AI for scenes and the benchmark. An army is all the bodies of some categories. It keeps no
// state of its own, so a world that is rewound fights the same battle again.
#pragma once

#include <silt/silt.h>

typedef struct army {
    uint32_t category;  // the categories of its units
    uint32_t enemies;   // the categories of their targets
    uint32_t stops;     // the SILT_STOP_ pixels that hide a target
    float sight, range; // px at which a unit notices a target, and at which it halts and shoots
    // A unit's velocity in px/s when it sees no target; it approaches a target at the same speed.
    silt_vec march;
    uint32_t reload;  // steps between a unit's shots
    float shot_speed; // px/s
    float scatter;    // radians by which a shot may miss its aim
    uint32_t shot_color;
    float frailty; // the chance that a projectile kills the unit that it hits
} army;

void army_init(army *army);

// Call this after each step. It removes the units that were killed, chooses targets, steers and shoots. Each
// shot takes its user data from `next_index`. SILT_ERROR_MEMORY may come without a message.
silt_status army_command(const army *army, silt_world *world, uint64_t *next_index);
