// Solving joints, between the passes over the contacts. Their bodies belong to one extra band that has no
// contacts.
//
// Nothing here takes energy that it was not asked to. Both solves of a substep use the axes from its start,
// and aim at the error that the joint will have at its end, as the SHAKE method does. Removing the velocity
// along each new axis instead would slow every swing.
#include "bodies/joints/phases.h"

#include "bodies/joints/direct.h"
#include "bodies/joints/impulse.h"
#include "bodies/joints/kinds.h"
#include "bodies/joints/springs.h"
#include "bodies/solver/sleep.h"

// A rigid row that is solved alone is the stiffest stable spring. It is overdamped, so that it does not ring.
static const float DAMPING_RATIO = 2;

// In cycles per substep, for a joint that closes a loop of a dense net. Such rows are far from converging
// within a substep, and at over 0.22 their corrections would shake the net apart.
static const float LOOP_STIFFNESS = 0.18F;

// A motor that its limit has slowed below this fraction of its speed has arrived, and lets its bodies sleep.
static const float ARRIVED_FRACTION = 0.05F;

void sl_prepare_joints(void *context, uint32_t index)
{
    const stepper *stepper = context;
    const joint_block *block = &stepper->joints.blocks.at[index];
    joint_constraint *constraints = stepper->joint_constraints.at;
    for (uint32_t i = block->constraints.first; i < block->constraints.end; i++) {
        joint_constraint *constraint = &constraints[i];
        memset(constraint->rows, 0, constraint->row_count * sizeof *constraint->rows);
        add_initial_rows(constraint, constraint->rows);
    }
    if (block->has_springs)
        sl_prepare_springs(stepper, block->constraints);
    for (uint32_t i = block->constraints.first; i < block->constraints.end; i++)
        for (joint_row *row = constraints[i].rows, *end = row + constraints[i].row_count; row < end; row++)
            if (row->force)
                set_impulse(row, *row->force * stepper->substep_seconds, stepper->warm_starts.at);
}

static void solve_single_row(joint_row *row, f32x4 *velocities, const softness *soft)
{
    if (row->inverse_mass == 0)
        return;
    const float mass = 1 / row->inverse_mass;
    const float speed = row_speed(row, velocities) + sl_curving_speed(row, velocities) + row->bias;
    float change = mass * speed;
    if (row->law == ROW_SOFT) {
        change = (speed - row->compliance * row->impulse) / (row->inverse_mass + row->compliance);
    } else if (row->law == ROW_RIGID && row_is_slack(row)) {
        change = mass * (speed + row->error / row->constraint->seconds);
    } else if (row->law == ROW_RIGID && soft) {
        const float bias = clamp_f(row->error * soft->bias_rate, -MAX_PULL_SPEED, MAX_PULL_SPEED);
        change = mass * soft->mass_scale * (speed + bias) - row->impulse * soft->impulse_scale;
    }
    set_impulse(row, clamp_f(row->impulse + change, row->min_impulse, row->max_impulse), velocities);
}

static void solve_rows(const stepper *stepper, const joint_block *block, bool use_bias)
{
    const softness soft = make_softness(STIFFEST_SPRING, DAMPING_RATIO, stepper->substep_seconds);
    const softness soft_loop = make_softness(LOOP_STIFFNESS, DAMPING_RATIO, stepper->substep_seconds);
    for (uint32_t i = block->constraints.first; i < block->constraints.end; i++) {
        const joint_constraint *constraint = &stepper->joint_constraints.at[i];
        if (constraint->direct || is_spring(constraint))
            continue;
        const softness *own = constraint->closes_loop ? &soft_loop : &soft;
        for (uint32_t row = 0; row < constraint->row_count; row++)
            solve_single_row(&constraint->rows[row], stepper->velocities.at, use_bias ? own : NULL);
    }
    // Warm starting sets a light link under a heavy load spinning wildly until it is solved, and the curve of
    // that spin would pump energy in. So the first solve takes the velocities from the start of the substep.
    const f32x4 *estimates = use_bias ? stepper->warm_starts.at : stepper->velocities.at;
    for (uint32_t i = block->clusters.first; i < block->clusters.end; i++)
        sl_solve_cluster(&stepper->joints, &stepper->joints.clusters.at[i], stepper->velocities.at, estimates,
                         use_bias);
}

void sl_solve_joints(void *context, uint32_t index)
{
    const stepper *stepper = context;
    const joint_block *block = &stepper->joints.blocks.at[index];
    // Every known force is applied first, so that the dampers see only the motion that is left.
    for (uint32_t i = block->constraints.first; i < block->constraints.end; i++) {
        const joint_constraint *constraint = &stepper->joint_constraints.at[i];
        for (joint_row *row = constraint->rows, *end = row + constraint->row_count; row < end; row++)
            set_impulse(row,
                        row->law == ROW_SPRING ? sl_elastic_impulse(constraint)
                                               : clamp_f(row->impulse, row->min_impulse, row->max_impulse),
                        stepper->velocities.at);
    }
    if (block->has_springs)
        sl_solve_dampers(stepper, block->constraints);
    solve_rows(stepper, block, true);
}

void sl_relax_joints(void *context, uint32_t index)
{
    const stepper *stepper = context;
    const joint_block *block = &stepper->joints.blocks.at[index];
    const f32x4 *deltas = stepper->position_deltas.at;
    solve_rows(stepper, block, false);
    for (uint32_t i = block->constraints.first; i < block->constraints.end; i++) {
        joint_constraint *constraint = &stepper->joint_constraints.at[i];
        const joint *joint = constraint->joint;
        if (joint->break_force < SILT_MAX_FORCE || joint->break_torque < SILT_MAX_FORCE) {
            const joint_load load = sl_constraint_load(constraint);
            constraint->peak_force = max_f(constraint->peak_force, load.force);
            constraint->peak_torque = max_f(constraint->peak_torque, fabsf(load.torque));
        }
        sl_pose_constraint(constraint, deltas[constraint->ends[0]], deltas[constraint->ends[1]]);
        kind_of(joint)->add_rows(constraint);
    }
}

static void finish_row(const stepper *stepper, const joint_row *row)
{
    const joint_constraint *constraint = row->constraint;
    if (row->force)
        *row->force = row->inverse_mass > 0 ? row->impulse / constraint->seconds : 0;
    if (row->law != ROW_MOTOR || fabsf(row->bias) <= ARRIVED_FRACTION * fabsf(constraint->joint->motor_speed))
        return;
    for (int end = 0; end < 2; end++)
        if (constraint->inverse_masses[end] > 0)
            keep_awake(stepper->bodies, &awake_set(stepper)->bodies.at[constraint->ends[end]]);
}

void sl_finish_joints(void *context, uint32_t index)
{
    const stepper *stepper = context;
    const joint_block *block = &stepper->joints.blocks.at[index];
    if (block->has_springs)
        sl_finish_springs(stepper, block->constraints);
    for (uint32_t i = block->constraints.first; i < block->constraints.end; i++) {
        const joint_constraint *constraint = &stepper->joint_constraints.at[i];
        for (uint32_t row = 0; row < constraint->row_count; row++)
            finish_row(stepper, &constraint->rows[row]);
    }
}
