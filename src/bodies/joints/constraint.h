// A joint as the solver sees it: the poses of its two ends, and a few rows.
//
// A row is a scalar constraint on the relative velocity of the two bodies. Its coordinate is a distance from
// end 0 to end 1, or the angle of end 1 less that of end 0. A positive impulse makes the coordinate smaller.
// A kind of joint is nothing but a choice of rows, which it adds with the functions here.
#pragma once

#include "base/lanes.h"
#include "bodies/store/bodies.h"

enum {
    MAX_JOINT_ROWS = 5
};

typedef enum row_law {
    ROW_RIGID, // It removes its error. A limit is a rigid row whose impulse can have only one sign.
    ROW_MOTOR, // It holds a speed.
    ROW_SOFT,  // An implicit spring and damper, which is stable at any stiffness.
    ROW_SPRING // An explicit spring, which keeps its energy. See springs.h.
} row_law;

// How the direction of a row changes as the bodies move.
typedef enum row_axis {
    AXIS_SPIN,    // It acts only on spin.
    AXIS_FIXED,   // It is fixed in the world.
    AXIS_BETWEEN, // It points from one end to the other.
    AXIS_OF_OTHER // It turns with end 1.
} row_axis;

typedef struct joint_row {
    // For each end, the coordinate's rate for a unit of each part of its velocity. See solver/solver_body.h.
    f32x4 jacobians[2];
    f32x4 applied[2]; // what `impulse` has added to each end's velocity
    const struct joint_constraint *constraint;
    float *force; // where the joint keeps it between steps, or null
    row_law law;
    row_axis axis;
    float error;        // px or radians by which the coordinate is too great
    float bias;         // a motor or a soft row brings the coordinate's rate plus this to 0
    float compliance;   // the rate by which a soft row gives way to a unit of impulse
    float inverse_mass; // along the row
    float impulse, min_impulse, max_impulse; // in one substep
} joint_row;

// What an explicit spring needs besides its row.
typedef struct spring_state {
    f32x4 external[2]; // its part of what gravity and forces add to each end's velocity in a substep
    // These are for each unit of effective mass, with the substep as the unit of time.
    float stiffness, damping;
    bool has_contacts[2];
    bool swings_freely[2]; // only lightly damped springs act on this end
} spring_state;

#define NO_NODE UINT32_MAX

typedef struct joint_constraint {
    joint *joint;
    joint_row *rows;
    uint32_t row_count;
    uint32_t ends[2]; // indices of solver bodies, as in a contact
    float seconds;    // of a substep
    float inverse_masses[2], inverse_radii[2];
    vec center_offset; // from the first centre to the second, at the start of the step
    float start_angles[2];

    bool direct;           // it is in a cluster, and the next four are set; see workspace.h
    bool closes_loop;      // earlier joints of the cluster have both of its bodies
    uint32_t nodes[2];     // NO_NODE for an end that does not move
    uint32_t link;         // between those two
    uint32_t next_of_node; // the next constraint that has the same later node

    // These are for the current substep.
    float angles[2];
    vec arms[2]; // from each centre to its attachment point
    vec apart;   // from the first attachment point to the second

    float peak_force, peak_torque; // the greatest of any substep
    spring_state spring;
} joint_constraint;

// Returns a joint's constraint with the bodies where they are now. It has no rows and no solver bodies yet.
joint_constraint sl_make_constraint(const bodies *bodies, joint *joint, float substep_seconds);

// Moves a constraint's ends by the position deltas of their bodies, and starts its list of rows again.
void sl_pose_constraint(joint_constraint *constraint, f32x4 first_delta, f32x4 second_delta);

// Returns the angle of end 0 relative to end 1, from the joint's reference angle. It is within half a turn of
// the middle of the limits, or of 0.
float sl_constraint_angle(const joint_constraint *constraint);

// Returns the joint's axis in the world.
vec sl_constraint_axis(const joint_constraint *constraint);

// Returns how far end 0 is from end 1 along the joint's axis, in px.
float sl_constraint_translation(const joint_constraint *constraint);

// Each of these adds a rigid row and returns it. The row keeps the impulse that it had in the last substep.
joint_row *sl_add_linear_row(joint_constraint *constraint, row_axis axis, vec direction, float *force);
joint_row *sl_add_angular_row(joint_constraint *constraint, float *torque);

// Adds the two rows that hold the attachment points together, and returns the first.
joint_row *sl_add_point_rows(joint_constraint *constraint);

// Makes a row the joint's motor. If `position` is not null, it is the angle or translation that the motor
// drives, and the motor stops at the joint's limits.
void sl_make_motor(joint_row *row, const float *position);

// Makes a row the joint's nearer limit, given its angle or translation.
void sl_make_limit(joint_row *row, float position);

// Makes a row a spring, on which `mass` would ring with the joint's frequency and damping ratio.
void sl_make_soft(joint_row *row, float mass);

// Makes a row a damper, whose impulse in one substep is `resistance` times its speed.
void sl_make_damper(joint_row *row, float resistance);

// The force and the torque that a joint's rows carry together.
typedef struct joint_load {
    float force, torque;
} joint_load;

joint_load sl_constraint_load(const joint_constraint *constraint);

// Returns the moment of inertia of one end, which must have mass.
static inline float end_inertia(const joint_constraint *constraint, int end)
{
    return 1 / (2 * constraint->inverse_masses[end] * square(constraint->inverse_radii[end]));
}

// Returns the rate of a row's coordinate that one body's velocity gives.
static inline float velocity_along(f32x4 jacobian, f32x4 velocity)
{
    const f32x4 products = jacobian * velocity;
    return products[0] + products[1] + products[2];
}

// Returns what a unit impulse takes from the velocity of one end. The rim of a uniform disc responds twice as
// much as its centre.
static inline f32x4 impulse_response(const joint_row *row, int end)
{
    return row->jacobians[end] * (f32x4){1, 1, 2, 0} * row->constraint->inverse_masses[end];
}
