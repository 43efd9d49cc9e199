// Continuous collision with the terrain. It runs after the solver, so that nothing can push a body through a
// wall.
#pragma once

#include "bodies/solver/stepper.h"

// The move that a body would make in this step if there were no terrain.
typedef struct intended_move {
    vec move, acceleration;
    float clearance;   // px: as in the stepper's `clearances`
    event_array *hits; // receives its hit events
} intended_move;

// Moves a dynamic body as far as the terrain allows, and bounces it off what it hits. The body's velocity
// must be the one for the end of the step.
void sl_move_through_terrain(const stepper *stepper, body *body, intended_move intent);
