// Reading the speed of a row from the solver's bodies, and giving them its impulse.
#pragma once

#include "bodies/joints/constraint.h"

// In px/s or rad/s. A joint corrects its error no faster than this, so that a large one does not fling its
// bodies.
#define MAX_PULL_SPEED 1000.0F

// Returns the rate of a row's coordinate.
static inline float row_speed(const joint_row *row, const f32x4 *velocities)
{
    const uint32_t *ends = row->constraint->ends;
    return velocity_along(row->jacobians[1], velocities[ends[1]]) +
           velocity_along(row->jacobians[0], velocities[ends[0]]);
}

// Sets a row's accumulated impulse, and replaces its earlier effect on `changes`, which holds velocities or
// changes of velocity. Each substep begins by repeating the last one's effect, so this also turns that effect
// to the current axis. Bodies without mass are never written, since blocks share them.
static inline void set_impulse(joint_row *row, float impulse, f32x4 *changes)
{
    // In px/s. No load needs an impulse that changes the row's speed by more. Joints that contradict each
    // other at extreme masses can diverge within one step, and this keeps them finite.
    const float max_speed_change = 1e10F;
    if (!(fabsf(impulse) * row->inverse_mass <= max_speed_change))
        impulse = 0;
    row->impulse = impulse;
    for (int end = 0; end < 2; end++) {
        if (row->constraint->inverse_masses[end] == 0)
            continue;
        const f32x4 added = impulse_response(row, end) * -impulse;
        changes[row->constraint->ends[end]] += added - row->applied[end];
        row->applied[end] = added;
    }
}

// Returns true for a rope or a limit that has room left. It may use that up within the substep, and no more.
static inline bool row_is_slack(const joint_row *row)
{
    return (row->min_impulse == 0 && row->error < 0) || (row->max_impulse == 0 && row->error > 0);
}

// Returns the further rate at which a row's coordinate grows over the substep, because its ends move on
// curves and its axis turns.
float sl_curving_speed(const joint_row *row, const f32x4 *velocities);
