// The second-order motion of a row's coordinate.
#include "bodies/joints/impulse.h"

#include "bodies/joints/joints.h"
#include "bodies/solver/solver_body.h"

// In radians per substep. The curve of a faster turn is taken to be this, and the bias corrects the rest.
static const float MAX_TURN = 0.5F;

// Returns how far one end turns in a substep, in radians.
static float turn_of(const joint_constraint *constraint, const f32x4 *velocities, int end)
{
    const float spin = rim_part(velocities[constraint->ends[end]]) * constraint->inverse_radii[end];
    return clamp_f(spin * constraint->seconds, -MAX_TURN, MAX_TURN);
}

// These two take a vector for each end, as x, y, x and y.
static f32x4 perpendiculars(f32x4 vectors)
{
    return SHUFFLE(vectors, -vectors, 5, 0, 7, 2);
}

static vec second_less_first(f32x4 vectors)
{
    return (vec){vectors[2] - vectors[0], vectors[3] - vectors[1]};
}

float sl_curving_speed(const joint_row *row, const f32x4 *velocities)
{
    if (row->axis == AXIS_SPIN)
        return 0;
    const joint_constraint *constraint = row->constraint;
    const float first_turn = turn_of(constraint, velocities, 0),
                second_turn = turn_of(constraint, velocities, 1);
    const f32x4 turns = {first_turn, first_turn, second_turn, second_turn}, squares = turns * turns;
    const f32x4 arms = {constraint->arms[0].x, constraint->arms[0].y, constraint->arms[1].x,
                        constraint->arms[1].y};
    // These are the series of the cosine less 1, and of the sine less its angle.
    const f32x4 inward = squares * (squares * (1.0F / 24) - 0.5F), back = turns * squares * (-1.0F / 6);
    const f32x4 curves = arms * inward + perpendiculars(arms) * back;
    const f32x4 moves =
        curves + perpendiculars(arms) * turns +
        SHUFFLE(velocities[constraint->ends[0]], velocities[constraint->ends[1]], 0, 1, 4, 5) *
            constraint->seconds;

    const vec axis = linear_part(row->jacobians[1]);
    const float across = vec_dot(second_less_first(moves), vec_perp(axis)),
                distance = vec_dot(constraint->apart, axis);
    float along = vec_dot(second_less_first(curves), axis);
    if (row->axis == AXIS_OF_OTHER) {
        along += second_turn * (across - second_turn / 2 * distance);
    } else if (row->axis == AXIS_BETWEEN && distance > MAX_PIN_LENGTH) {
        // This is the series of 1 less the cosine of the axis's turn, from its squared sine.
        const float squared = min_f(square(across * (1 / distance)), square(MAX_TURN));
        along += distance * squared *
                 (0.5F + squared / 8 + square(squared) * (1.0F / 16 + squared * (5.0F / 128)));
    }
    return clamp_f(along * (1 / constraint->seconds), -SILT_MAX_SPEED, SILT_MAX_SPEED);
}
