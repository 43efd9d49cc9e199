// Armies, for scenes and the benchmark. An army is all the bodies of some categories. It keeps no state of
// its own, so a world that is rewound fights the same battle again.
#pragma once

#include <silt/silt.h>

typedef struct army {
    uint32_t category;  // a mask of its units
    uint32_t enemies;   // and of their targets
    uint32_t stops;     // the SILT_STOP_ pixels that hide a target
    float sight, range; // px at which a unit notices a target, and at which it halts and shoots
    silt_vec march;     // px/s, with no target in sight. Its speed is also that of closing in.
    uint32_t reload;    // steps between a unit's shots
    float shot_speed;   // px/s
    float scatter;      // radians by which a shot may miss its aim
    uint32_t shot_color;
    float frailty; // the chance that a projectile kills the unit that it hits
} army;

void army_init(army *army);

// To be called after each step: takes the losses, chooses targets, steers and shoots. Each shot takes its
// user data from `next_index`. SILT_ERROR_MEMORY may come without a message.
silt_status army_command(const army *army, silt_world *world, uint64_t *next_index);

// Finds the next of the last step's events, from `*next` on, that is a projectile's hit.
bool next_shot_hit(const silt_world *world, uint32_t *next, silt_event *hit);
