// The force that liquid of either form puts on a body: its pressure, and drag.
#pragma once

#include "coupling/coupling.h"

// How a float on pixel liquid is held at its draught.
typedef struct float_spring {
    float stiffness;   // the force for each px that it sinks into a level that stays put
    float confinement; // how many times stiffer it is because the level rises as it sinks; at least 1
    float righting;    // the torque for each radian that its waterline tilts
} float_spring;

// Adds the force of an immersion to the next step of an awake dynamic body. Workers may call it for different
// bodies.
void sl_apply_immersion(const coupling *coupling, body *body, const immersion *liquid, float_spring spring);
