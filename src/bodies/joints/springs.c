// The stiffness, the dampers and the half steps of explicit springs.
#include "bodies/joints/springs.h"

#include "bodies/joints/impulse.h"

// The greatest square of a spring's frequency, in radians per substep, when it has its bodies to itself. An
// explicit spring is unstable from 4, and from 2 its overtones can resonate with the substeps.
static const float MAX_SPRING_STIFFNESS = 1.5F;

// A spring whose damper takes less than this fraction of its speed in a substep is lightly damped.
static const float LIGHT_DAMPING = 0.25F;

// While the springs are prepared, a body's entry in the stepper's `colors` counts its springs. This bit is
// set if anything but lightly damped springs acts on it.
#define CONSTRAINED 0x80000000U

static float effective_mass(const joint_row *row)
{
    return row->inverse_mass > 0 ? 1 / row->inverse_mass : 0;
}

float sl_elastic_impulse(const joint_constraint *constraint)
{
    const joint_row *row = constraint->rows;
    const float speed = constraint->spring.stiffness * row->error / constraint->seconds;
    return effective_mass(row) * clamp_f(speed, -SILT_MAX_SPEED, SILT_MAX_SPEED);
}

static void count_on_bodies(const stepper *stepper, joint_constraint *constraint)
{
    const joint *joint = constraint->joint;
    if (is_spring(constraint)) {
        const float frequency = 2 * PI * min_f(joint->hertz * constraint->seconds, STIFFEST_SPRING);
        constraint->spring.stiffness = square(frequency);
        constraint->spring.damping = 2 * joint->damping_ratio * frequency;
    }
    for (int end = 0; end < 2; end++) {
        if (constraint->inverse_masses[end] == 0)
            continue;
        uint32_t *springs = &stepper->colors.at[constraint->ends[end]];
        if (constraint->spring.has_contacts[end] || !is_spring(constraint) ||
            constraint->spring.damping > LIGHT_DAMPING)
            *springs |= CONSTRAINED;
        *springs += is_spring(constraint);
    }
}

// Softens a spring that would be unstable together with the others on its bodies, and notes which of them
// move on springs alone.
static void share_bodies(const stepper *stepper, joint_constraint *constraint)
{
    const joint_row *row = constraint->rows;
    spring_state *spring = &constraint->spring;
    float crowding = 0;
    for (int end = 0; end < 2; end++) {
        if (constraint->inverse_masses[end] == 0)
            continue;
        const uint32_t body = constraint->ends[end], springs = stepper->colors.at[body];
        crowding += (float)(springs & ~CONSTRAINED) * effective_mass(row) *
                    velocity_along(row->jacobians[end], impulse_response(row, end));
        spring->swings_freely[end] = !(springs & CONSTRAINED);
        if (spring->swings_freely[end])
            spring->external[end] = stepper->warm_starts.at[body] / (float)springs;
    }
    if (crowding > 0)
        spring->stiffness =
            min_f(spring->stiffness, MAX_SPRING_STIFFNESS / crowding + min_f(spring->damping, 1) / 2);
}

// The solver's velocities lag half a substep behind its positions. On a spring that would show as energy that
// comes and goes. So a body that moves on springs alone is set back by half a substep before the solver, and
// forward after it, which makes the method velocity Verlet.
static void shift_velocities(const stepper *stepper, const joint_constraint *constraint, float substeps)
{
    for (int end = 0; end < 2; end++)
        if (constraint->spring.swings_freely[end])
            stepper->velocities.at[constraint->ends[end]] +=
                (constraint->spring.external[end] -
                 impulse_response(constraint->rows, end) * sl_elastic_impulse(constraint)) *
                substeps;
}

void sl_prepare_springs(const stepper *stepper, span constraints)
{
    joint_constraint *all = stepper->joint_constraints.at;
    for (uint32_t i = constraints.first; i < constraints.end; i++)
        count_on_bodies(stepper, &all[i]);
    for (uint32_t i = constraints.first; i < constraints.end; i++)
        if (is_spring(&all[i]))
            share_bodies(stepper, &all[i]);
    for (uint32_t i = constraints.first; i < constraints.end; i++) {
        for (int end = 0; end < 2; end++)
            if (all[i].inverse_masses[end] > 0)
                stepper->colors.at[all[i].ends[end]] = 0;
        shift_velocities(stepper, &all[i], -0.5F);
    }
}

// Each of the two sweeps applies half of the damping.
static void solve_damper(const joint_constraint *constraint, f32x4 *velocities)
{
    if (!is_spring(constraint))
        return;
    joint_row *row = constraint->rows;
    const float fraction = 1 - 1 / sqrtf(1 + constraint->spring.damping);
    set_impulse(row, row->impulse + effective_mass(row) * row_speed(row, velocities) * fraction, velocities);
}

// The dampers are swept forward and then back. One sweep alone would pump energy along a chain.
void sl_solve_dampers(const stepper *stepper, span constraints)
{
    for (uint32_t i = constraints.first; i < constraints.end; i++)
        solve_damper(&stepper->joint_constraints.at[i], stepper->velocities.at);
    for (uint32_t i = constraints.end; i-- > constraints.first;)
        solve_damper(&stepper->joint_constraints.at[i], stepper->velocities.at);
}

void sl_finish_springs(const stepper *stepper, span constraints)
{
    for (uint32_t i = constraints.first; i < constraints.end; i++)
        shift_velocities(stepper, &stepper->joint_constraints.at[i], 0.5F);
}
