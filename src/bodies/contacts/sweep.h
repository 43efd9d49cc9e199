// Continuous collision with the terrain. It runs after the solver, so that nothing can push a body through a
// wall.
#pragma once

#include "bodies/solver/stepper.h"
#include "terrain/sweep.h"

// The move that a body would make in this step if there were no terrain.
typedef struct intended_move {
    vec move, acceleration;
    float seconds;     // how long the move takes
    float clearance;   // px: as in the stepper's `clearances`, at the start of the step
    float travelled;   // px: how far from there the move begins
    event_array *hits; // receives its hit events
} intended_move;

// In px. A body that touches the terrain is swept as a circle this much smaller than its clearance, so that
// it can roll over the corners of a staircase, which its contacts have smoothed away.
static const float SWEEP_SLOP = 1;

// In px. The swept circle is never smaller than this, so that no centre slips through a diagonal wall.
static const float CORE_RADIUS = 0.2F;

// Returns the radius with which a body is swept in this step.
static inline float swept_radius(const body *body, float clearance)
{
    const bool touching = clearance < body->radius + CONTACT_MARGIN;
    return touching ? max_f(clearance - min_f(SWEEP_SLOP, clearance / 2), CORE_RADIUS) : body->radius;
}

// Bounces a body that has come up against a pixel with `seconds` of the step left. Its velocity is the one
// for the end of the step, before and after. Returns its mean velocity for the rest of the step.
vec sl_bounce_off_terrain(const stepper *stepper, body *body, const sweep_hit *hit, vec acceleration,
                          float seconds, event_array *hits);

// Moves a dynamic body as far as the terrain allows, and bounces it off what it hits. The body's velocity
// must be the one for the end of the step.
void sl_move_through_terrain(const stepper *stepper, body *body, intended_move intent);
