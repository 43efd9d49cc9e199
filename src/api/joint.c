// The public functions of joint.h.
#include "api/arguments.h"
#include "bodies/joints/kinds.h"
#include "bodies/joints/measure.h"
#include "terrain/read.h"

static const silt_joint_def DEFAULT_DEF = {
    .struct_size = sizeof(silt_joint_def),
    .length = SILT_PRESENT_LENGTH,
    .break_force = SILT_MAX_FORCE,
    .hertz = 2,
    .damping_ratio = 0.3F,
    .motor_torque = SILT_MAX_FORCE,
    .axis = {1, 0},
    .break_torque = SILT_MAX_FORCE,
};

// The kinds that the direct solver takes hold their bodies close together, where they usually overlap.
static bool holds_closely(uint32_t kind)
{
    return kind < JOINT_KIND_COUNT && sl_joint_kinds[kind].direct;
}

void silt_joint_def_init(silt_joint_def *def, size_t size, uint32_t kind)
{
    silt_joint_def defaults = DEFAULT_DEF;
    defaults.kind = kind;
    if (holds_closely(kind))
        defaults.placement = SILT_PLACE_AT_BODY;
    if (kind == SILT_JOINT_WHEEL) {
        defaults.axis = (silt_vec){0, 1};
        defaults.damping_ratio = 0.7F;
    } else if (kind == SILT_JOINT_GRAB) {
        defaults.hertz = 5;
        defaults.damping_ratio = 1;
    }
    sl_struct_out(def, size, &defaults, sizeof defaults);
}

bool silt_joint_exists(const silt_world *world, silt_joint joint)
{
    const uint32_t index = (uint32_t)joint;
    return world && index < world->bodies.components.joints.count &&
           world->bodies.components.joints.at[index].ends[0] != NO_SLOT &&
           joint_id(&world->bodies.components, index) == joint;
}

static silt_status find_joint(const silt_world *world, silt_joint id, joint **joint)
{
    if (!silt_joint_exists(world, id))
        return FAIL(SILT_ERROR_STALE, "joint %#llx does not exist: it is null, broke or was removed",
                    (unsigned long long)id);
    *joint = &world->bodies.components.joints.at[(uint32_t)id];
    return SILT_OK;
}

static silt_status set_length(const bodies *bodies, joint *joint, float length)
{
    if (length == SILT_PRESENT_LENGTH)
        length = sl_joint_distance(bodies, joint);
    TRY(sl_check_range("length", length, 0, MAX_JOINT_LENGTH));
    const bool was_pin = joint_is_pin(joint);
    joint->length = length;
    // A pin's cached forces are along other axes than a rod's, so they cannot warm-start it.
    if (joint_is_pin(joint) != was_pin)
        joint->forces[0] = joint->forces[1] = 0;
    return SILT_OK;
}

static silt_status set_motor(joint *joint, float speed, float torque)
{
    TRY(sl_check_range("motor_speed", speed, -SILT_MAX_SPEED, SILT_MAX_SPEED));
    TRY(sl_check_range("motor_torque", torque, 0, SILT_MAX_FORCE));
    joint->motor_speed = speed;
    joint->motor_torque = torque;
    return SILT_OK;
}

static silt_status read_ends(const silt_world *world, const silt_joint_def *def, uint32_t ends[2])
{
    TRY(sl_find_body(world, def->body, &ends[0]));
    TRY(sl_find_optional_body(world, def->other, &ends[1]));
    if (ends[0] == ends[1])
        return FAIL(SILT_ERROR_ARGUMENT, "a body cannot be joined to itself");
    for (int end = 0; end < 2; end++)
        if (ends[end] != NO_SLOT && bodies_set_of(&world->bodies, ends[end]) == SET_PROJECTILES)
            return FAIL(SILT_ERROR_ARGUMENT, "a projectile cannot have a joint");
    return SILT_OK;
}

static float angle_of(const bodies *bodies, uint32_t slot)
{
    return slot == NO_SLOT ? 0 : bodies_at(bodies, slot)->angle;
}

static silt_status offset_at(const bodies *bodies, uint32_t slot, position at, vec *offset)
{
    const body *body = bodies_at(bodies, slot);
    const vec local = joint_arm(position_sub(at, body->at), -body->angle);
    if (max_f(fabsf(local.x), fabsf(local.y)) > MAX_JOINT_OFFSET)
        return FAIL(SILT_ERROR_ARGUMENT, "the joint is %g px from the centre of its body, and may be %g",
                    (double)vec_length(local), (double)MAX_JOINT_OFFSET);
    *offset = local;
    return SILT_OK;
}

// Attaches both ends at one point, with the bodies as they are now.
static silt_status place(const silt_world *world, uint32_t placement, joint *joint)
{
    const bodies *bodies = &world->bodies;
    const position at = placement == SILT_PLACE_AT_ANCHOR ? joint->anchor : sl_joint_end(bodies, joint, 0);
    const float other_angle = angle_of(bodies, joint->ends[1]);
    joint->angle = wrap_angle(angle_of(bodies, joint->ends[0]) - other_angle);
    joint->axis = joint_arm(joint->axis, -other_angle);
    if (placement == SILT_PLACE_AT_ANCHOR)
        TRY(offset_at(bodies, joint->ends[0], at, &joint->offsets[0]));
    if (joint->ends[1] != NO_SLOT)
        return offset_at(bodies, joint->ends[1], at, &joint->offsets[1]);
    joint->anchor = at;
    return sl_check_in_world(world, "the joint's place", position_to_point(at));
}

static silt_status read_limits(const silt_joint_def *def, joint *joint)
{
    const joint_kind *kind = kind_of(joint);
    const float max = kind->limits == LIMITS_ANGLE ? MAX_JOINT_ANGLE : MAX_JOINT_LENGTH;
    if (def->limited && kind->limits == LIMITS_NONE)
        return FAIL(SILT_ERROR_ARGUMENT, "a %s cannot have limits", kind->name);
    TRY(sl_check_range("the lower limit", def->lower, -max, max));
    TRY(sl_check_range("the upper limit", def->upper, -max, max));
    if (def->lower > def->upper)
        return FAIL(SILT_ERROR_ARGUMENT, "the lower limit, %g, is above the upper limit, %g",
                    (double)def->lower, (double)def->upper);
    if (kind->limits == LIMITS_ANGLE && def->upper - def->lower > MAX_HINGE_RANGE)
        return FAIL(SILT_ERROR_ARGUMENT, "a hinge's limits may be at most %g radians apart",
                    (double)MAX_HINGE_RANGE);
    joint->limits[0] = def->lower;
    joint->limits[1] = def->upper;
    return SILT_OK;
}

static silt_status read_axis(const silt_joint_def *def, joint *joint)
{
    TRY(sl_check_vec("axis", def->axis, MAX_JOINT_LENGTH));
    if (kind_of(joint)->limits == LIMITS_TRANSLATION && vec_length(def->axis) <= MIN_NORMALIZABLE_LENGTH)
        return FAIL(SILT_ERROR_ARGUMENT, "a %s's axis has no direction", kind_of(joint)->name);
    joint->axis = vec_unit_or(def->axis, DEFAULT_DEF.axis);
    return SILT_OK;
}

static uint32_t flags_of(const silt_joint_def *def)
{
    const bool no_contact =
        def->collide == SILT_COLLIDE_BY_KIND ? holds_closely(def->kind) : def->collide == SILT_COLLIDE_NO;
    return only_if(no_contact, JOINT_NO_CONTACT) | only_if(def->limited, JOINT_LIMITED) |
           only_if(def->motorized, JOINT_MOTORIZED) | only_if(def->needs_terrain, JOINT_NEEDS_TERRAIN);
}

static silt_status check_ranges(const silt_world *world, const silt_joint_def *def)
{
    TRY(sl_check_range("kind", def->kind, 0, JOINT_KIND_COUNT - 1));
    TRY(sl_check_range("placement", def->placement, 0, SILT_PLACE_AT_BODY));
    TRY(sl_check_range("collide", def->collide, 0, SILT_COLLIDE_NO));
    TRY(sl_check_in_world(world, "anchor", def->anchor));
    if (def->placement == SILT_PLACE_AT_BODY && (def->anchor.x != 0 || def->anchor.y != 0))
        return FAIL(SILT_ERROR_ARGUMENT,
                    "SILT_PLACE_AT_BODY would ignore the anchor: set placement to SILT_PLACE_AT_ANCHOR");
    TRY(sl_check_vec("offset", def->offset, MAX_JOINT_OFFSET));
    TRY(sl_check_vec("other_offset", def->other_offset, MAX_JOINT_OFFSET));
    TRY(sl_check_range("angle", def->angle, -MAX_JOINT_ANGLE, MAX_JOINT_ANGLE));
    TRY(sl_check_range("break_force", def->break_force, 0, SILT_MAX_FORCE));
    TRY(sl_check_range("break_torque", def->break_torque, 0, SILT_MAX_FORCE));
    TRY(sl_check_range("hertz", def->hertz, MIN_JOINT_HERTZ, MAX_JOINT_HERTZ));
    return sl_check_range("damping_ratio", def->damping_ratio, 0, MAX_DAMPING_RATIO);
}

// Refuses settings that contradict one another, or the world.
static silt_status check_sense(const silt_world *world, const joint *joint)
{
    const joint_kind *kind = kind_of(joint);
    if (joint->flags & JOINT_MOTORIZED && !kind->has_motor)
        return FAIL(SILT_ERROR_ARGUMENT, "a %s cannot have a motor", kind->name);
    if (joint->ends[1] != NO_SLOT && kind->world_only)
        return FAIL(SILT_ERROR_ARGUMENT, "a %s cannot have a second body", kind->name);
    if (!(joint->flags & JOINT_NEEDS_TERRAIN))
        return SILT_OK;
    if (joint->ends[1] != NO_SLOT || joint->kind == SILT_JOINT_MOTOR)
        return FAIL(SILT_ERROR_ARGUMENT, "only a joint that is anchored to the world can need terrain");
    const cell pixel = position_pixel(joint->anchor);
    if (!terrain_has(&world->terrain, MASK_SOLID, pixel))
        return FAIL(SILT_ERROR_ARGUMENT, "the joint needs terrain, but the pixel at (%d, %d) is not solid",
                    pixel.x, pixel.y);
    return SILT_OK;
}

static silt_status read_def(const silt_world *world, const silt_joint_def *given, joint *joint)
{
    silt_joint_def def = DEFAULT_DEF;
    TRY(sl_struct_in("def", &def, sizeof def, given));
    TRY(check_ranges(world, &def));
    *joint = (struct joint){.anchor = position_from_point(def.anchor),
                            .user_data = def.user_data,
                            .offsets = {def.offset, def.other ? def.other_offset : (vec){0, 0}},
                            .kind = def.kind,
                            .break_force = def.break_force,
                            .hertz = def.hertz,
                            .damping_ratio = def.damping_ratio,
                            .flags = flags_of(&def),
                            .angle = def.angle,
                            .break_torque = def.break_torque};
    TRY(read_ends(world, &def, joint->ends));
    TRY(read_limits(&def, joint));
    TRY(read_axis(&def, joint));
    if (def.placement != SILT_PLACE_BY_OFFSETS)
        TRY(place(world, def.placement, joint));
    TRY(set_motor(joint, def.motor_speed, def.motor_torque));
    TRY(set_length(&world->bodies, joint, def.length));
    return check_sense(world, joint);
}

static bool has_mass(const bodies *bodies, uint32_t slot)
{
    return slot != NO_SLOT && bodies_at(bodies, slot)->inverse_mass > 0;
}

// Every change to a joint wakes its bodies, which leaves them unsorted.
static silt_status after_joint_edit(silt_world *world)
{
    sl_bodies_sort_if_stale(&world->bodies);
    return SILT_OK;
}

silt_status silt_joint_create(silt_world *world, const silt_joint_def *def, silt_joint *joint)
{
    ENTER(world);
    struct joint definition;
    TRY(read_def(world, def, &definition));
    if (holds_closely(definition.kind) && !has_mass(&world->bodies, definition.ends[0]) &&
        !has_mass(&world->bodies, definition.ends[1]))
        return FAIL(SILT_ERROR_ARGUMENT,
                    "a %s needs a dynamic body, but no force can move either of its ends",
                    kind_of(&definition)->name);
    const components *components = &world->bodies.components;
    if (components->free_joint == 0 && components->joints.count >= SILT_MAX_JOINTS)
        return FAIL(SILT_ERROR_LIMIT, "a world holds at most %d joints", SILT_MAX_JOINTS);
    const uint32_t index = sl_joint_create(&world->bodies, &definition);
    if (index == NO_SLOT)
        return FAIL_MEMORY();
    if (joint)
        *joint = joint_id(components, index);
    return after_joint_edit(world);
}

silt_status silt_joint_destroy(silt_world *world, silt_joint joint)
{
    ENTER(world);
    struct joint *record;
    TRY(find_joint(world, joint, &record));
    sl_joint_destroy(&world->bodies, (uint32_t)joint);
    return after_joint_edit(world);
}

static void state_out(const bodies *bodies, uint32_t index, silt_joint_state *states, size_t stride,
                      size_t out_index)
{
    silt_joint_state state = sl_joint_state(bodies, &bodies->components.joints.at[index]);
    state.id = joint_id(&bodies->components, index);
    sl_record_out(states, stride, out_index, &state, sizeof state);
}

silt_status silt_joint_get(const silt_world *world, silt_joint joint, silt_joint_state *state, size_t size)
{
    ENTER(world);
    REQUIRE(state);
    struct joint *record;
    TRY(find_joint(world, joint, &record));
    state_out(&world->bodies, (uint32_t)joint, state, size, 0);
    return SILT_OK;
}

silt_status silt_joints_get_all(const silt_world *world, silt_joint_state *states, size_t stride,
                                uint32_t capacity, uint32_t *count)
{
    ENTER(world);
    REQUIRE(count);
    const components *components = &world->bodies.components;
    *count = 0;
    for (uint32_t i = 0; i < components->joints.count; i++)
        *count += components->joints.at[i].ends[0] != NO_SLOT;
    TRY(sl_check_buffer(states, stride, capacity, *count));
    for (uint32_t i = 0, written = 0; i < components->joints.count; i++)
        if (components->joints.at[i].ends[0] != NO_SLOT)
            state_out(&world->bodies, i, states, stride, written++);
    return SILT_OK;
}

silt_status silt_joint_get_def(const silt_world *world, silt_joint joint, silt_joint_def *def, size_t size)
{
    ENTER(world);
    REQUIRE(def);
    struct joint *record;
    TRY(find_joint(world, joint, &record));
    const silt_joint_def whole = {
        .kind = record->kind,
        .body = bodies_id(&world->bodies, record->ends[0]),
        .other = record->ends[1] == NO_SLOT ? 0 : bodies_id(&world->bodies, record->ends[1]),
        .anchor = position_to_point(record->anchor),
        .offset = record->offsets[0],
        .other_offset = record->offsets[1],
        .length = record->length,
        .break_force = record->break_force,
        .hertz = record->hertz,
        .damping_ratio = record->damping_ratio,
        .motor_speed = record->motor_speed,
        .motor_torque = record->motor_torque,
        .user_data = record->user_data,
        .collide = record->flags & JOINT_NO_CONTACT ? SILT_COLLIDE_NO : SILT_COLLIDE_YES,
        .axis = vec_unit_or(record->axis, DEFAULT_DEF.axis),
        .angle = record->angle,
        .limited = (record->flags & JOINT_LIMITED) != 0,
        .lower = record->limits[0],
        .upper = record->limits[1],
        .motorized = (record->flags & JOINT_MOTORIZED) != 0,
        .break_torque = record->break_torque,
        .needs_terrain = (record->flags & JOINT_NEEDS_TERRAIN) != 0,
    };
    sl_struct_out(def, size, &whole, sizeof whole);
    return SILT_OK;
}

silt_status silt_joint_set_def(silt_world *world, silt_joint joint, const silt_joint_def *def)
{
    ENTER(world);
    struct joint *record, definition;
    TRY(find_joint(world, joint, &record));
    TRY(read_def(world, def, &definition));
    sl_joint_redefine(&world->bodies, (uint32_t)joint, &definition);
    return after_joint_edit(world);
}

silt_status silt_joint_set_length(silt_world *world, silt_joint joint, float length)
{
    ENTER(world);
    struct joint *record;
    TRY(find_joint(world, joint, &record));
    const float before = record->length;
    TRY(set_length(&world->bodies, record, length));
    joint_mark_dirty(&world->bodies.components, (uint32_t)joint);
    if (record->length != before)
        sl_joint_wake(&world->bodies, record);
    return after_joint_edit(world);
}

silt_status silt_joint_set_motor(silt_world *world, silt_joint joint, float speed, float torque)
{
    ENTER(world);
    struct joint *record;
    TRY(find_joint(world, joint, &record));
    if (!kind_of(record)->has_motor)
        return FAIL(SILT_ERROR_ARGUMENT, "joint %#llx is a %s, which is not a motor and cannot have one",
                    (unsigned long long)joint, kind_of(record)->name);
    const uint32_t flags = record->flags | only_if(record->kind != SILT_JOINT_MOTOR, JOINT_MOTORIZED);
    const bool changes =
        speed != record->motor_speed || torque != record->motor_torque || flags != record->flags;
    TRY(set_motor(record, speed, torque));
    record->flags = flags;
    joint_mark_dirty(&world->bodies.components, (uint32_t)joint);
    if (changes)
        sl_joint_wake(&world->bodies, record);
    return after_joint_edit(world);
}

silt_status silt_joint_set_anchor(silt_world *world, silt_joint joint, silt_point anchor)
{
    ENTER(world);
    struct joint *record;
    TRY(find_joint(world, joint, &record));
    TRY(sl_check_in_world(world, "anchor", anchor));
    if (record->ends[1] != NO_SLOT)
        return FAIL(SILT_ERROR_ARGUMENT, "joint %#llx has a second body in place of an anchor",
                    (unsigned long long)joint);
    const position at = position_from_point(anchor);
    if (at.x != record->anchor.x || at.y != record->anchor.y)
        sl_joint_wake(&world->bodies, record);
    record->anchor = at;
    joint_mark_dirty(&world->bodies.components, (uint32_t)joint);
    return after_joint_edit(world);
}

silt_status silt_joint_offset_at(const silt_world *world, silt_body body, silt_point point, silt_vec *offset)
{
    ENTER(world);
    REQUIRE(offset);
    uint32_t slot;
    TRY(sl_find_body(world, body, &slot));
    TRY(sl_check_circle(point, 0));
    return offset_at(&world->bodies, slot, position_from_point(point), offset);
}
