// Measures joints between steps.
#include "bodies/joints/measure.h"

#include "bodies/joints/joints.h"
#include "bodies/joints/kinds.h"

position sl_joint_end(const bodies *bodies, const joint *joint, int end)
{
    if (joint->ends[end] == NO_SLOT)
        return joint->anchor;
    const body *body = bodies_at(bodies, joint->ends[end]);
    return position_add(body->at, joint_arm(joint->offsets[end], body->angle));
}

float sl_joint_distance(const bodies *bodies, const joint *joint)
{
    return vec_length(position_sub(sl_joint_end(bodies, joint, 0), sl_joint_end(bodies, joint, 1)));
}

silt_joint_state sl_joint_state(const bodies *bodies, const joint *joint)
{
    struct joint copy = *joint;
    joint_row rows[MAX_JOINT_ROWS] = {0};
    joint_constraint constraint = sl_make_constraint(bodies, &copy, 1); // so that impulses are forces
    add_initial_rows(&constraint, rows);
    for (uint32_t i = 0; i < constraint.row_count; i++)
        rows[i].impulse = rows[i].force ? *rows[i].force : 0;
    const joint_load load = sl_constraint_load(&constraint);
    return (silt_joint_state){
        .user_data = joint->user_data,
        .from = position_to_point(sl_joint_end(bodies, joint, 0)),
        .to = position_to_point(sl_joint_end(bodies, joint, 1)),
        .kind = joint->kind,
        .force = constraint.row_count == 1 ? rows[0].impulse : load.force, // only a lone row has a sign
        .torque = load.torque,
        .angle = sl_constraint_angle(&constraint),
        .translation =
            kind_of(joint)->limits == LIMITS_TRANSLATION ? sl_constraint_translation(&constraint) : 0,
    };
}

float sl_jointed_mass(const bodies *bodies, const body *body)
{
    float mass = 1 / body->inverse_mass;
    for (uint32_t link = bodies->cold.at[body->slot].joints; link != 0;) {
        const joint *joint = &bodies->components.joints.at[link - 1];
        const int end = joint->ends[0] != body->slot;
        if (joint->ends[!end] != NO_SLOT && bodies_at(bodies, joint->ends[!end])->inverse_mass > 0)
            mass += 1 / bodies_at(bodies, joint->ends[!end])->inverse_mass;
        link = joint->next[end];
    }
    return mass;
}
