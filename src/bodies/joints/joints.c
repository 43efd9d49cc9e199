// The array of joints, and the list that links each body to its own.
#include "bodies/joints/joints.h"

#include "bodies/solver/sleep.h"

enum {
    JOINTS_PER_BODY_VISIT = 4 // testing this many joints in a row costs as much as following one body's list
};

void sl_joint_wake(bodies *bodies, const joint *joint)
{
    for (int end = 0; end < 2; end++)
        if (joint->ends[end] != NO_SLOT)
            sl_bodies_wake(bodies, joint->ends[end]);
}

// Returns which end of the joint that `link` names is on the body in `slot`.
static int end_on(const bodies *bodies, uint32_t link, uint32_t slot)
{
    return bodies->components.joints.at[link - 1].ends[0] != slot;
}

// Sets the link that follows `link` in the list of a body's joints. The link 0 stands for the body itself.
static void set_next(bodies *bodies, uint32_t slot, uint32_t link, uint32_t next)
{
    if (link == 0) {
        bodies->cold.at[slot].joints = next;
        bodies_mark_record_dirty(bodies, slot);
    } else {
        bodies->components.joints.at[link - 1].next[end_on(bodies, link, slot)] = next;
        joint_mark_dirty(&bodies->components, link - 1);
    }
}

static void set_previous(bodies *bodies, uint32_t slot, uint32_t link, uint32_t previous)
{
    if (link == 0)
        return;
    bodies->components.joints.at[link - 1].previous[end_on(bodies, link, slot)] = previous;
    joint_mark_dirty(&bodies->components, link - 1);
}

// Adds a joint to the front of each of its bodies' lists.
static void link_joint(bodies *bodies, uint32_t index)
{
    joint *joint = &bodies->components.joints.at[index];
    sl_joint_wake(bodies, joint);
    for (int end = 0; end < 2 && joint->ends[end] != NO_SLOT; end++) {
        joint->next[end] = bodies->cold.at[joint->ends[end]].joints;
        set_previous(bodies, joint->ends[end], joint->next[end], index + 1);
        set_next(bodies, joint->ends[end], 0, index + 1);
    }
}

static void unlink_joint(bodies *bodies, uint32_t index)
{
    const joint *joint = &bodies->components.joints.at[index];
    sl_joint_wake(bodies, joint);
    for (int end = 0; end < 2 && joint->ends[end] != NO_SLOT; end++) {
        set_next(bodies, joint->ends[end], joint->previous[end], joint->next[end]);
        set_previous(bodies, joint->ends[end], joint->next[end], joint->previous[end]);
    }
}

void sl_joints_link_backward(bodies *bodies)
{
    for (uint32_t slot = 0; slot < bodies->cold.count; slot++)
        for (uint32_t link = bodies->cold.at[slot].joints, previous = 0; link != 0;
             previous = link, link = joint_link_after(bodies, slot, link))
            set_previous(bodies, slot, link, previous);
}

uint32_t sl_joint_create(bodies *bodies, const joint *definition)
{
    components *components = &bodies->components;
    if (components->free_joint == 0) {
        if (!joints_reserve(components, bodies->heap, components->joints.count + 1))
            return NO_SLOT;
        components->joints.at[components->joints.count++] =
            (joint){.ends = {NO_SLOT, NO_SLOT}, .generation = 1};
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
    joint->next[0] = joint->next[1] = joint->previous[0] = joint->previous[1] = 0;
    joint_mark_dirty(&bodies->components, index);
    link_joint(bodies, index);
    if (joint->flags & JOINT_NEEDS_TERRAIN)
        bodies->terrain_joints_listed = false;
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
    for (uint32_t link = bodies->cold.at[slot].joints; link != 0; link = joint_link_after(bodies, slot, link))
        sl_joint_wake(bodies, &bodies->components.joints.at[link - 1]);
}

static bool is_awake(const bodies *bodies, uint32_t slot)
{
    return slot != NO_SLOT && bodies_set_of(bodies, slot) == SET_AWAKE;
}

static bool list_from_joints(const bodies *bodies, joint_list *list)
{
    for (uint32_t i = 0; i < bodies->components.joints.count; i++) {
        const uint32_t *ends = bodies->components.joints.at[i].ends;
        if ((is_awake(bodies, ends[0]) || is_awake(bodies, ends[1])) && !ARRAY_PUSH(bodies->heap, *list, i))
            return false;
    }
    return true;
}

static bool list_from_bodies(const bodies *bodies, joint_list *list)
{
    const body_set *awake = &bodies->sets[SET_AWAKE];
    for (uint32_t i = 0; i < awake->bodies.count; i++) {
        const uint32_t slot = awake->bodies.at[i].slot;
        for (uint32_t link = bodies->cold.at[slot].joints; link != 0;
             link = joint_link_after(bodies, slot, link)) {
            // A joint between two awake bodies is listed from its first end.
            const uint32_t first_end = bodies->components.joints.at[link - 1].ends[0];
            if ((first_end == slot || !is_awake(bodies, first_end)) &&
                !ARRAY_PUSH(bodies->heap, *list, link - 1))
                return false;
        }
    }
    sl_sort_numbers(list->at, list->count);
    return true;
}

bool sl_list_awake_joints(bodies *bodies, joint_list *list)
{
    list->count = 0;
    const bool has_few =
        bodies->components.joints.count <= JOINTS_PER_BODY_VISIT * bodies->sets[SET_AWAKE].living;
    if (!(has_few ? list_from_joints(bodies, list) : list_from_bodies(bodies, list)))
        return false;
    for (uint32_t i = 0; i < list->count; i++)
        joint_mark_dirty(&bodies->components, (uint32_t)list->at[i]);
    return true;
}
