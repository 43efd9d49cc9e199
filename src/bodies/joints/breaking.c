// Breaking joints.
#include "bodies/joints/breaking.h"

#include "bodies/joints/joints.h"
#include "bodies/store/events.h"
#include "terrain/read.h"

static void break_joint(bodies *bodies, uint32_t index)
{
    const joint *joint = &bodies->components.joints.at[index];
    silt_event event = sl_bodies_event(bodies, SILT_EVENT_JOINT_BROKEN, bodies_at(bodies, joint->ends[0]),
                                       joint->ends[1] == NO_SLOT ? NULL : bodies_at(bodies, joint->ends[1]));
    event.joint = joint_id(&bodies->components, index);
    (void)ARRAY_PUSH(bodies->heap, bodies->events, event);
    sl_joint_destroy(bodies, index);
}

void sl_break_overloaded_joints(const stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    for (uint32_t i = 0; i < stepper->joint_constraints.count; i++) {
        const joint_constraint *constraint = &stepper->joint_constraints.at[i];
        const joint *joint = constraint->joint;
        if (constraint->peak_force > joint->break_force || constraint->peak_torque > joint->break_torque)
            break_joint(bodies, (uint32_t)(joint - bodies->components.joints.at));
    }
}

static bool list_terrain_joints(bodies *bodies)
{
    bodies->terrain_joints.count = 0;
    for (uint32_t i = 0; i < bodies->components.joints.count; i++)
        if (bodies->components.joints.at[i].flags & JOINT_NEEDS_TERRAIN &&
            !ARRAY_PUSH(bodies->heap, bodies->terrain_joints, i))
            return false;
    return true;
}

void sl_break_unearthed_joints(bodies *bodies)
{
    if (!bodies->terrain_joints_listed)
        bodies->terrain_joints_listed = list_terrain_joints(bodies);
    for (uint32_t i = 0; i < bodies->terrain_joints.count; i++) {
        const joint *joint = &bodies->components.joints.at[bodies->terrain_joints.at[i]];
        if (joint->flags & JOINT_NEEDS_TERRAIN &&
            !terrain_has(bodies->terrain, MASK_SOLID, position_pixel(joint->anchor)))
            break_joint(bodies, bodies->terrain_joints.at[i]);
    }
}
