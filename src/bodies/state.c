// The bodies' state: their slots, their cached contacts and their components.
#include "bodies/state.h"

#include "base/error.h"
#include "bodies/joints/joints.h"
#include "bodies/store/component_lists.h"
#include "bodies/store/joint_pages.h"
#include "bodies/store/records.h"
#include "bodies/store/slot_hash.h"
#include "bodies/store/slot_versions.h"
#include "bodies/validate.h"

// Limits for a reader, well beyond what a step leaves and well short of overflowing the next step. Values
// that have no range here are checked in validate.c.
#define MAX_STORED_ANGLE 4          // radians: a little over pi
#define MAX_STORED_INVERSE_MASS 1e4 // of the smallest body at the lowest density, with room to spare
#define MAX_STORED_FRICTION_ROOT 10 // the root of the greatest friction
#define MAX_STORED_IMPULSE 1e24

_Static_assert(BODY_AFLOAT == 256 && BODY_REPORTS_SHIFT == 9 && SET_NONE == 4,
               "files store flags and sets as they are");

#define RECORD slot_record
#define SLOT_RECORD_END (offsetof(slot_record, set) + sizeof(uint32_t))
static const field SLOT_FIELDS[] = {
    {FIELD("set", set), RANGE(0, SET_NONE)},
    {FIELD("position", body.at), WITHIN(MAX_STORED_POSITION)},
    {FIELD("velocity", body.velocity), WITHIN(MAX_STORED_SPEED)},
    {FIELD("spin", body.spin), WITHIN(MAX_STORED_SPEED)},
    {FIELD("angle", body.angle), WITHIN(MAX_STORED_ANGLE)},
    {FIELD("radius", body.radius), RANGE(0, MAX_SHAPE_RADIUS)},
    {FIELD("inverse_mass", body.inverse_mass), RANGE(0, MAX_STORED_INVERSE_MASS)},
    {FIELD("last_move", body.moved), WITHIN(MAX_STORED_SPEED)},
    {FIELD("category", body.category)},
    {FIELD("contact_count", body.cached_count)},
    {FIELD("still_steps", body.still_steps)},
    {FIELD("flags", body.flags)},
    {FIELD("user_data", cold.user_data)},
    {FIELD("shooter", cold.shooter)},
    {FIELD("lifetime", cold.lifetime)},
    {FIELD("first_joint", cold.joints)},
    {FIELD("searched_x", cold.searched.at.x)},
    {FIELD("searched_y", cold.searched.at.y)},
    {FIELD("searched_turn", cold.searched.turn), WITHIN(MAX_STORED_ANGLE)},
    {FIELD("force", cold.force)},
    {FIELD("torque", cold.torque)},
    {FIELD("density", cold.density)},
    {FIELD("friction", cold.friction)},
    {FIELD("damping", cold.damping)},
    {FIELD("spin_damping", cold.spin_damping)},
    {FIELD("gravity_scale", cold.gravity_scale), .fallback = 1},
    {FIELD("type", cold.type)},
    {FIELD("color", cold.color)},
    {FIELD("generation", cold.generation), .fallback = 1},
    {FIELD("next", cold.next), .fallback = NO_SLOT},
    {FIELD("lingering_x", cold.lingering.origin.x)},
    {FIELD("lingering_y", cold.lingering.origin.y)},
    {FIELD("lingering_angle", cold.lingering.angle), WITHIN(MAX_STORED_ANGLE)},
    {FIELD("lingering_looks", cold.lingering.looks)},
    {FIELD("lingering_last_look", cold.lingering.last_look)},
    {FIELD("friction_root", surface.friction_root), RANGE(0, MAX_STORED_FRICTION_ROOT)},
    {FIELD("restitution", surface.restitution)},
    {FIELD("rolling_resistance", surface.rolling_resistance)},
    {FIELD("mask", surface.mask), .fallback = UINT32_MAX},
    {SCRATCH(body.slot)},
    {SCRATCH(body.first_cached)},
    {.offset = SLOT_RECORD_END, .size = sizeof(slot_record) - SLOT_RECORD_END}, // padding to a cache line
};
#undef RECORD

#define RECORD cached_contact
static const field CONTACT_FIELDS[] = {
    {FIELD("partner", partner)},
    {FIELD("normal", normal), WITHIN(MAX_STORED_IMPULSE)},
    {FIELD("tangent", tangent), WITHIN(MAX_STORED_IMPULSE)},
    {FIELD("rolling", rolling), WITHIN(MAX_STORED_IMPULSE)},
};
#undef RECORD

#define RECORD joint
static const field JOINT_FIELDS[] = {
    {FIELD("anchor", anchor), WITHIN(MAX_STORED_POSITION)},
    {FIELD("user_data", user_data)},
    {FIELD("offsets", offsets)},
    {FIELD("ends", ends)},
    {FIELD("kind", kind)},
    {FIELD("length", length)},
    {FIELD("break_force", break_force)},
    {FIELD("hertz", hertz)},
    {FIELD("damping_ratio", damping_ratio)},
    {FIELD("motor_speed", motor_speed)},
    {FIELD("motor_torque", motor_torque)},
    {FIELD("forces", forces)},
    {FIELD("generation", generation), .fallback = 1},
    {FIELD("next", next)},
    {SCRATCH(previous)},
    {FIELD("flags", flags), RANGE(0, JOINT_ALL_FLAGS)},
    {FIELD("angle", angle), WITHIN(MAX_JOINT_ANGLE)},
    {FIELD("axis", axis), WITHIN(2)},
    {FIELD("limits", limits), WITHIN(MAX_JOINT_LENGTH)},
    {FIELD("break_torque", break_torque), RANGE(0, SILT_MAX_FORCE), .fallback = SILT_MAX_FORCE},
    {FIELD("torque", torque), WITHIN(MAX_JOINT_FORCE)},
    {FIELD("motor_force", motor_force), WITHIN(MAX_JOINT_FORCE)},
    {FIELD("limit_force", limit_force), WITHIN(MAX_JOINT_FORCE)},
};
#undef RECORD

#define RECORD walker
static const field WALKER_FIELDS[] = {
    {FIELD("slot", slot)},
    {FIELD("ground_kind", ground_kind)},
    {FIELD("ground", ground)},
    {FIELD("normal", normal), WITHIN(2)},
    {FIELD("ground_velocity", ground_velocity), WITHIN(MAX_STORED_SPEED)},
    {FIELD("speed", speed)},
    {FIELD("step_height", step_height)},
    {FIELD("slope_limit", slope_limit)},
    {FIELD("acceleration", acceleration)},
    {FIELD("air_acceleration", air_acceleration)},
    {FIELD("climbed", climbed)},
    {FIELD("descended", descended)},
    {FIELD("material", material)},
    {FIELD("blocked", blocked)},
    {FIELD("wading", wading), RANGE(0, MAX_WADING), .fallback = 1},
    {SCRATCH(unused)},
};
#undef RECORD

#define RECORD route
static const field ROUTE_FIELDS[] = {
    {FIELD("slot", slot)},
    {FIELD("first_point", first)},
    {FIELD("point_count", count)},
    {FIELD("mode", mode)},
    {FIELD("leg", leg)},
    {FIELD("speed", speed)},
    {FIELD("is_target", is_target), RANGE(0, 1)},
};
#undef RECORD

#define RECORD position
static const field ROUTE_POINT_FIELDS[] = {
    {FIELD("x", x), WITHIN(MAX_STORED_POSITION)},
    {FIELD("y", y), WITHIN(MAX_STORED_POSITION)},
};
#undef RECORD

#define RECORD mark
static const field MARK_FIELDS[] = {
    {FIELD("slot", slot)},
    {FIELD("value", value)},
};
#undef RECORD

#define RECORD detector
static const field DETECTOR_FIELDS[] = {
    {FIELD("slot", slot)},
    {FIELD("wet", wet)},
    {FIELD("checks_left", checks_left), RANGE(0, LIQUID_CHECKS), .fallback = LIQUID_CHECKS},
};
#undef RECORD

#define RECORD overlap
static const field OVERLAP_FIELDS[] = {
    {FIELD("sensor", sensor)},
    {FIELD("visitor", visitor)},
    {FIELD("sensor_data", sensor_data)},
    {FIELD("visitor_data", visitor_data)},
    {FIELD("position", at), WITHIN(MAX_STORED_POSITION)},
};
#undef RECORD

#define RECORD body_touch
static const field TOUCH_FIELDS[] = {
    {FIELD("body", body)},
    {FIELD("other", other)},
    {FIELD("user_data", user_data)},
    {FIELD("other_user_data", other_user_data)},
    {FIELD("position", at), WITHIN(MAX_STORED_POSITION)},
};
#undef RECORD

#define RECORD bodies
static const field BODY_COUNTER_FIELDS[] = {
    {FIELD("free_slot", free_slot)},
};
static const field JOINT_COUNTER_FIELDS[] = {
    {FIELD("free_joint", components.free_joint)},
};
#undef RECORD

enum {
    SLOT_SECTION,
    CONTACT_SECTION,
    BODY_COUNTER_SECTION,
    WALKER_SECTION,
    ROUTE_SECTION,
    ROUTE_POINT_SECTION,
    DETECTOR_SECTION,
    OVERLAP_SECTION,
    JOINT_COUNTER_SECTION,
    JOINT_SECTION
};

// Hashing and versioning the slots, each with its cached contacts and its components

static uint64_t hash_slots(void *owner)
{
    return sl_bodies_hash(owner);
}

static bool capture_slots(void *owner, void *version, const void *earlier)
{
    (void)earlier;
    return sl_bodies_capture_version(owner, version);
}

static void release_slots(void *owner, void *version)
{
    sl_bodies_release_version(owner, version);
}

static bool prepare_slots(void *owner, const void *version)
{
    return sl_bodies_prepare_revert(owner, version);
}

static void revert_slots(void *owner, const void *version)
{
    bodies *bodies = owner;
    sl_bodies_revert(bodies, version);
    bodies->events.count = 0;
}

static void stop_versioning_slots(void *owner)
{
    sl_bodies_stop_versioning(owner);
}

static const version_hooks SLOT_VERSIONS = {
    .size = sizeof(bodies_version),
    .capture = capture_slots,
    .release = release_slots,
    .prepare_revert = prepare_slots,
    .revert = revert_slots,
    .stop = stop_versioning_slots,
};

// Hashing and versioning the joints

static uint64_t hash_joints(void *owner)
{
    return sl_joints_hash(&((bodies *)owner)->components);
}

static bool capture_joints(void *owner, void *version, const void *earlier)
{
    (void)earlier;
    return sl_joints_capture_version(owner, version);
}

static void release_joints(void *owner, void *version)
{
    sl_joints_release_version(owner, version);
}

static void revert_joints(void *owner, const void *version)
{
    sl_joints_revert(owner, version);
}

static void stop_versioning_joints(void *owner)
{
    sl_joints_stop_versioning(owner);
}

static const version_hooks JOINT_VERSIONS = {
    .size = sizeof(joints_version),
    .capture = capture_joints,
    .release = release_joints,
    .revert = revert_joints,
    .stop = stop_versioning_joints,
};

// Saving and loading

static uint32_t count_slots(const void *owner)
{
    return ((const bodies *)owner)->places.count;
}

static void list_slots(const void *owner, void *records)
{
    for (uint32_t slot = 0; slot < count_slots(owner); slot++)
        sl_bodies_record(owner, slot, (slot_record *)records + slot);
}

static uint32_t count_contacts(const void *owner)
{
    const bodies *bodies = owner;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < bodies->places.count; slot++)
        if (bodies->places.at[slot] != NO_PLACE)
            count += bodies_at(bodies, slot)->cached_count;
    return count;
}

static void list_contacts(const void *owner, void *records)
{
    cached_contact *next = records;
    for (uint32_t slot = 0; slot < count_slots(owner); slot++) {
        slot_record record;
        const cached_contact *contacts = sl_bodies_record(owner, slot, &record);
        for (uint32_t i = 0; i < record.body.cached_count; i++)
            *next++ = contacts[i];
    }
}

static silt_status load_slots(void *owner, const record_list lists[])
{
    const record_list *slots = &lists[SLOT_SECTION], *contacts = &lists[CONTACT_SECTION];
    TRY(sl_validate_slot_records(owner, slots->at, slots->count, contacts->count));
    if (!sl_bodies_place_all(owner, slots->at, slots->count, contacts->at))
        return FAIL_MEMORY();
    return sl_load_components(owner, &(component_lists){lists[WALKER_SECTION], lists[ROUTE_SECTION],
                                                        lists[ROUTE_POINT_SECTION], lists[DETECTOR_SECTION],
                                                        lists[OVERLAP_SECTION], lists[JOINT_SECTION]});
}

static silt_status check_bodies(void *owner)
{
    TRY(sl_validate_bodies(owner));
    sl_joints_link_backward(owner);
    return SILT_OK;
}

static bool marks_only_shapes(const bodies *bodies, const mark_list *list)
{
    for (uint32_t i = 0; i < list->count; i++) {
        const uint32_t slot = list->at[i].slot;
        if ((i > 0 && slot <= list->at[i - 1].slot) || slot_set(bodies, slot) == SET_NONE ||
            !(bodies_at(bodies, slot)->flags & BODY_SHAPE))
            return false;
    }
    return true;
}

static silt_status check_marks(void *owner)
{
    const bodies *bodies = owner;
    return marks_only_shapes(bodies, &bodies->components.fallen) &&
                   marks_only_shapes(bodies, &bodies->components.reacting)
               ? SILT_OK
               : FAIL(SILT_ERROR_FORMAT, "a list of shapes is out of order, or names a slot that has none");
}

#define OWNER bodies
static const state_section SECTIONS[] = {
    [SLOT_SECTION] = {"bodies", SILT_PART_BODIES, HOOKED(slot_record, SLOT_FIELDS, 2 * SILT_MAX_BODIES),
                      .hash = hash_slots, .versions = &SLOT_VERSIONS, .count = count_slots,
                      .list = list_slots, .load = load_slots, .check = check_bodies},
    // The slots' hooks hash, version and load the contacts and the components too, and load the joints.
    [CONTACT_SECTION] = {"contacts", SILT_PART_BODIES, HOOKED(cached_contact, CONTACT_FIELDS, ANY_COUNT),
                         .count = count_contacts, .list = list_contacts},
    [BODY_COUNTER_SECTION] = {"body_counters", SILT_PART_BODIES, COUNTERS(BODY_COUNTER_FIELDS)},
    [WALKER_SECTION] = {"walkers", SILT_PART_BODIES, HOOKED(walker, WALKER_FIELDS, SILT_MAX_BODIES),
                        .count = sl_count_walkers, .list = sl_list_walkers},
    [ROUTE_SECTION] = {"routes", SILT_PART_BODIES, HOOKED(route, ROUTE_FIELDS, SILT_MAX_BODIES),
                       .count = sl_count_routes, .list = sl_list_routes},
    [ROUTE_POINT_SECTION] = {"route_points", SILT_PART_BODIES,
                             HOOKED(position, ROUTE_POINT_FIELDS, ANY_COUNT), .count = sl_count_route_points,
                             .list = sl_list_route_points},
    [DETECTOR_SECTION] = {"detectors", SILT_PART_BODIES, HOOKED(detector, DETECTOR_FIELDS, SILT_MAX_BODIES),
                          .count = sl_count_detectors, .list = sl_list_detectors},
    [OVERLAP_SECTION] = {"overlaps", SILT_PART_BODIES, HOOKED(overlap, OVERLAP_FIELDS, ANY_COUNT),
                         .count = sl_count_overlaps, .list = sl_list_overlaps},
    [JOINT_COUNTER_SECTION] = {"joint_counters", SILT_PART_JOINTS, COUNTERS(JOINT_COUNTER_FIELDS)},
    [JOINT_SECTION] = {"joints", SILT_PART_JOINTS, HOOKED(joint, JOINT_FIELDS, 2 * SILT_MAX_JOINTS),
                       .hash = hash_joints, .versions = &JOINT_VERSIONS, .count = sl_count_joints,
                       .list = sl_list_joints},
    {"touches", SILT_PART_BODIES, TABLE(components.touches, TOUCH_FIELDS, ANY_COUNT)},
    {"fallen_pieces", SILT_PART_BODIES, TABLE(components.fallen, MARK_FIELDS, SILT_MAX_BODIES)},
    {"reacting_shapes", SILT_PART_BODIES, TABLE(components.reacting, MARK_FIELDS, SILT_MAX_BODIES),
     .check = check_marks},
};

const state_module sl_bodies_state = {SECTIONS, COUNT_OF(SECTIONS)};
