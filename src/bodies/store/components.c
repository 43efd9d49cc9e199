// Keeping the parts in step with their bodies.
#include "bodies/store/bodies.h"

#include <string.h>

const silt_gait sl_default_gait = {.struct_size = sizeof(silt_gait),
                                   .step_height = 4,
                                   .slope_limit = 50,
                                   .acceleration = 1200,
                                   .air_acceleration = 200};

// Tables. Their records begin with a slot, and are sorted by it.

static uint32_t slot_at(const void *records, size_t size, uint32_t index)
{
    uint32_t slot;
    memcpy(&slot, (const char *)records + index * size, sizeof slot);
    return slot;
}

// Where a slot's record is, or belongs.
static uint32_t place_of(const void *records, size_t size, uint32_t count, uint32_t slot)
{
    uint32_t first = 0;
    for (uint32_t left = count; left > 1; left -= left / 2)
        first += only_if(slot_at(records, size, first + left / 2 - 1) < slot, left / 2);
    return first + (first < count && slot_at(records, size, first) < slot);
}

void *sl_table_find(void *records, size_t size, uint32_t count, uint32_t slot)
{
    const uint32_t place = place_of(records, size, count, slot);
    return place < count && slot_at(records, size, place) == slot ? (char *)records + place * size : NULL;
}

// Replaces `removed` items of an array, from `place` on, by the `added` items at `items`. There must be room.
static void splice(void *array, size_t size, uint32_t *count, uint32_t place, uint32_t removed,
                   const void *items, uint32_t added)
{
    if (removed == 0 && added == 0)
        return;
    char *at = (char *)array + place * size;
    memmove(at + added * size, at + removed * size, (*count - place - removed) * size);
    if (items)
        memcpy(at, items, added * size);
    *count += added - removed;
}

// Gives a record's slot that record if it is `wanted` and has none, and takes its own away if not.
static void keep(void *records, size_t size, uint32_t *count, const void *record, bool wanted)
{
    const uint32_t slot = slot_at(record, size, 0), place = place_of(records, size, *count, slot);
    const bool present = place < *count && slot_at(records, size, place) == slot;
    splice(records, size, count, place, present && !wanted, wanted && !present ? record : NULL,
           wanted && !present);
}

#define KEEP(table, wanted, ...) keep((table).at, sizeof *(table).at, &(table).count, __VA_ARGS__, wanted)

// Routes

bool sl_route_set(bodies *bodies, route wanted, const silt_point *points)
{
    components *components = &bodies->components;
    if (!ARRAY_RESERVE(bodies->heap, components->routes, components->routes.count + (wanted.count > 0)) ||
        !ARRAY_RESERVE(bodies->heap, components->route_points,
                       (size_t)components->route_points.count + wanted.count))
        return false;
    const uint32_t place =
        place_of(components->routes.at, sizeof(route), components->routes.count, wanted.slot);
    const route *old = TABLE_FIND(components->routes, wanted.slot);
    const uint32_t removed = old ? old->count : 0;
    if (removed == 0 && wanted.count == 0)
        return true;
    wanted.first = place < components->routes.count ? components->routes.at[place].first
                                                    : components->route_points.count;
    splice(components->route_points.at, sizeof(position), &components->route_points.count, wanted.first,
           removed, NULL, wanted.count);
    for (uint32_t i = 0; points && i < wanted.count; i++)
        components->route_points.at[wanted.first + i] = position_from_point(points[i]);
    for (uint32_t i = place; i < components->routes.count; i++)
        components->routes.at[i].first += wanted.count - removed;
    splice(components->routes.at, sizeof(route), &components->routes.count, place, removed > 0, &wanted,
           wanted.count > 0);
    return true;
}

// Joints

void sl_joint_wake(bodies *bodies, const joint *joint)
{
    for (int end = 0; end < 2; end++)
        if (joint->ends[end] != NO_SLOT)
            sl_bodies_wake(bodies, joint->ends[end]);
}

// The link that follows `link` in the list of a body's joints.
static uint32_t *link_after(const bodies *bodies, uint32_t slot, uint32_t link)
{
    joint *joint = &bodies->components.joints.at[link - 1];
    return &joint->next[joint->ends[0] != slot];
}

// Puts a joint into the lists of its bodies, or takes it out.
static void set_linked(bodies *bodies, uint32_t index, bool linked)
{
    joint *joint = &bodies->components.joints.at[index];
    sl_joint_wake(bodies, joint);
    for (int end = 0; end < 2 && joint->ends[end] != NO_SLOT; end++) {
        uint32_t *link = &bodies->cold.at[joint->ends[end]].joints;
        bodies_mark_dirty(bodies, joint->ends[end]);
        while (!linked && *link != index + 1)
            link = link_after(bodies, joint->ends[end], *link);
        const uint32_t first = *link;
        *link = linked ? index + 1 : joint->next[end];
        joint->next[end] = first;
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
    set_linked(bodies, index, false);
    *joint = *definition;
    joint->generation = generation;
    joint->next[0] = joint->next[1] = 0;
    set_linked(bodies, index, true);
}

void sl_joint_destroy(bodies *bodies, uint32_t index)
{
    sl_joint_redefine(bodies, index, &(joint){.ends = {NO_SLOT, NO_SLOT}});
    joint *joint = &bodies->components.joints.at[index];
    if (++joint->generation != 0) {
        joint->next[0] = bodies->components.free_joint;
        bodies->components.free_joint = index + 1;
    }
}

void sl_components_follow_flags(bodies *bodies, uint32_t slot, uint32_t before, uint32_t flags)
{
    components *components = &bodies->components;
    const uint32_t *first = &bodies->cold.at[slot].joints;
    while (*first && flags & (BODY_REMOVED | BODY_PROJECTILE))
        sl_joint_destroy(bodies, *first - 1);
    for (uint32_t link = *first; link; link = *link_after(bodies, slot, link))
        sl_joint_wake(bodies, &components->joints.at[link - 1]);
    if ((before | flags) & BODY_WALKER) {
        walker fresh = {.slot = slot};
        walker_set_gait(&fresh, &sl_default_gait);
        KEEP(components->walkers, flags & BODY_WALKER, &fresh);
    }
    if (flags & BODY_WALKER)
        bodies_walker(bodies, slot)->ground_kind = GROUND_NONE;
    if ((before | flags) & BODY_HAS_DETECTOR)
        KEEP(components->detectors, flags & BODY_HAS_DETECTOR, &(detector){.slot = slot});
    if (before & ~flags & BODY_KINEMATIC)
        (void)sl_route_set(bodies, (route){.slot = slot}, NULL);
}
