// Measures joints between steps.
#include "bodies/joints/measure.h"

#include "bodies/joints/joints.h"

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

float sl_joint_force(const joint *joint)
{
    // A pin holds along both axes, and every other joint along one.
    return joint_is_pin(joint) ? vec_length((vec){joint->forces[0], joint->forces[1]}) : joint->forces[0];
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
