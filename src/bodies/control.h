// What a game does to one body between steps: waking it, pushing it and making it jump.
#pragma once

#include "bodies/store/bodies.h"

// Wakes a body and returns its record, which stays in place until the next call that can sort the bodies.
body *sl_wake_body(bodies *bodies, uint32_t slot);

// Adds a force and a torque for the next step. A body without mass ignores them.
void sl_body_apply_force(bodies *bodies, uint32_t slot, vec force, float torque);

// Changes a body's momentum and angular momentum at once. A body without mass ignores them.
void sl_body_apply_impulse(bodies *bodies, uint32_t slot, vec impulse, float angular_impulse);

// Makes a walker leave the ground at `speed` px/s, relative to the ground. In the air it does nothing.
void sl_walker_jump(bodies *bodies, walker *walker, float speed);
