// The array of joints, and the list that links each body to its own.
#include "bodies/joints/joints.h"

#include "bodies/solver/sleep.h"

void sl_joint_wake(bodies *bodies, const joint *joint)
{
    for (int end = 0; end < 2; end++)
        if (joint->ends[end] != NO_SLOT)
            sl_bodies_wake(bodies, joint->ends[end]);
}

// Returns the link that follows `link` in the list of a body's joints.
static uint32_t *link_after(const bodies *bodies, uint32_t slot, uint32_t link)
{
    joint *joint = &bodies->components.joints.at[link - 1];
    return &joint->next[joint->ends[0] != slot];
}

// Adds a joint to the front of each of its bodies' lists.
static void link_joint(bodies *bodies, uint32_t index)
{
    joint *joint = &bodies->components.joints.at[index];
    sl_joint_wake(bodies, joint);
    for (int end = 0; end < 2 && joint->ends[end] != NO_SLOT; end++) {
        uint32_t *first = &bodies->cold.at[joint->ends[end]].joints;
        bodies_mark_dirty(bodies, joint->ends[end]);
        joint->next[end] = *first;
        *first = index + 1;
    }
}

static void unlink_joint(bodies *bodies, uint32_t index)
{
    const joint *joint = &bodies->components.joints.at[index];
    sl_joint_wake(bodies, joint);
    for (int end = 0; end < 2 && joint->ends[end] != NO_SLOT; end++) {
        uint32_t *link = &bodies->cold.at[joint->ends[end]].joints;
        bodies_mark_dirty(bodies, joint->ends[end]);
        while (*link != index + 1)
            link = link_after(bodies, joint->ends[end], *link);
        *link = joint->next[end];
    }
}

uint32_t sl_joint_create(bodies *bodies, const joint *definition)
{
    components *components = &bodies->components;
    if (components->free_joint == 0) {
        if (!ARRAY_PUSH(bodies->heap, components->joints,
                        (joint){.ends = {NO_SLOT, NO_SLOT}, .generation = 1}))
            return NO_SLOT;
        components->free_joint = components->joints.count;
    }
    const uint32_t index = components->free_joint - 1;
    components->free_joint = components->joints.at[index].next[0];
    sl_joint_redefine(bodies, index, definition);
    return index;
}

void sl_joint_redefine(bodies *bodies, uint32_t index, const joint *definition)
{
    joint *joint = &bodies->components.joints.at[index];
    const uint32_t generation = joint->generation;
    unlink_joint(bodies, index);
    *joint = *definition;
    joint->generation = generation;
    joint->next[0] = joint->next[1] = 0;
    link_joint(bodies, index);
}

void sl_joint_destroy(bodies *bodies, uint32_t index)
{
    sl_joint_redefine(bodies, index, &(joint){.ends = {NO_SLOT, NO_SLOT}});
    joint *joint = &bodies->components.joints.at[index];
    // An entry whose generations have run out is retired, so that an old id never becomes valid again.
    if (++joint->generation != 0) {
        joint->next[0] = bodies->components.free_joint;
        bodies->components.free_joint = index + 1;
    }
}

void sl_joints_destroy_attached(bodies *bodies, uint32_t slot)
{
    while (bodies->cold.at[slot].joints != 0)
        sl_joint_destroy(bodies, bodies->cold.at[slot].joints - 1);
}

void sl_joints_wake_attached(bodies *bodies, uint32_t slot)
{
    for (uint32_t link = bodies->cold.at[slot].joints; link != 0; link = *link_after(bodies, slot, link))
        sl_joint_wake(bodies, &bodies->components.joints.at[link - 1]);
}
