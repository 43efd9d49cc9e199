// The second-order motion of a row's coordinate.
#include "bodies/joints/impulse.h"

#include "bodies/joints/joints.h"
#include "bodies/solver/solver_body.h"

// In radians per substep. The curve of a faster turn is taken to be this, and the bias corrects the rest.
static const float MAX_TURN = 0.5F;

float sl_curving_speed(const joint_row *row, const f32x4 *velocities)
{
    if (row->axis == AXIS_SPIN)
        return 0;
    const joint_constraint *constraint = row->constraint;
    const float seconds = constraint->seconds;
    const vec axis = linear_part(row->jacobians[1]);
    float along = 0, across = 0, turns[2];
    for (int end = 0; end < 2; end++) {
        const f32x4 velocity = velocities[constraint->ends[end]];
        const float turn =
            clamp_f(rim_part(velocity) * constraint->inverse_radii[end] * seconds, -MAX_TURN, MAX_TURN);
        const vec arm = constraint->arms[end];
        // These are the series of the cosine less 1, and of the sine less its angle.
        const float inward = -square(turn) / 2 * (1 - square(turn) / 12), back = -turn * square(turn) / 6;
        const vec curve = vec_add_scaled(vec_scale(arm, inward), vec_perp(arm), back);
        const vec move =
            vec_add_scaled(vec_add_scaled(curve, linear_part(velocity), seconds), vec_perp(arm), turn);
        along += vec_dot(curve, axis) * (end ? 1.0F : -1.0F);
        across += vec_dot(move, vec_perp(axis)) * (end ? 1.0F : -1.0F);
        turns[end] = turn;
    }
    const float distance = vec_dot(constraint->apart, axis);
    if (row->axis == AXIS_OF_OTHER) {
        along += turns[1] * (across - turns[1] / 2 * distance);
    } else if (row->axis == AXIS_BETWEEN && distance > MAX_PIN_LENGTH) {
        const float squared = min_f(square(across), square(MAX_TURN * distance));
        along += squared / (distance + sqrtf(square(distance) - squared));
    }
    return clamp_f(along / seconds, -SILT_MAX_SPEED, SILT_MAX_SPEED);
}
