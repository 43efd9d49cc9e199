// Creating, changing and destroying joints. kinds.h says how to add a kind.
#pragma once

#include "bodies/joints/arm.h"
#include "bodies/store/bodies.h"

// A rod shorter than this, in px, has no reliable axis, so it is solved as a pin.
#define MAX_PIN_LENGTH 0.01F

static inline silt_joint joint_id(const components *components, uint32_t index)
{
    return (uint64_t)components->joints.at[index].generation << 32 | index;
}

// A pin holds two points together, along both axes.
static inline bool joint_is_pin(const joint *joint)
{
    return joint->kind == SILT_JOINT_ROD && joint->length < MAX_PIN_LENGTH;
}

// Returns the link that follows `link` in the list of a body's joints. A link is one more than an index, or
// 0.
static inline uint32_t joint_link_after(const bodies *bodies, uint32_t slot, uint32_t link)
{
    const joint *joint = &bodies->components.joints.at[link - 1];
    return joint->next[joint->ends[0] != slot];
}

// Sets the `previous` links of joints that were read from a file.
void sl_joints_link_backward(bodies *bodies);

// Lists the joints that have an awake body, in the order of their indices, and marks them dirty because the
// step will change them. The awake set must be sorted. Returns false if memory runs out.
bool sl_list_awake_joints(bodies *bodies, joint_list *list);

// Returns the joint's index, or NO_SLOT if memory runs out. The definition's generation and links are
// ignored.
uint32_t sl_joint_create(bodies *bodies, const joint *definition);
void sl_joint_redefine(bodies *bodies, uint32_t index, const joint *definition);
void sl_joint_destroy(bodies *bodies, uint32_t index);

// Wakes the bodies at both ends of a joint.
void sl_joint_wake(bodies *bodies, const joint *joint);

// These act on every joint that is attached to a body.
void sl_joints_destroy_attached(bodies *bodies, uint32_t slot);
void sl_joints_wake_attached(bodies *bodies, uint32_t slot);
