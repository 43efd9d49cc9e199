// The public functions of joint.h.
#include "api/arguments.h"
#include "bodies/joints/measure.h"

static const silt_joint_def DEFAULT_DEF = {
    .struct_size = sizeof(silt_joint_def),
    .length = SILT_PRESENT_LENGTH,
    .break_force = SILT_MAX_FORCE,
    .hertz = 2,
    .damping_ratio = 0.3F,
    .motor_torque = SILT_MAX_FORCE,
};

void silt_joint_def_init(silt_joint_def *def, size_t size, uint32_t kind)
{
    silt_joint_def defaults = DEFAULT_DEF;
    defaults.kind = kind;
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

static silt_status read_def(const silt_world *world, const silt_joint_def *given, joint *joint)
{
    silt_joint_def def = DEFAULT_DEF;
    TRY(sl_struct_in("def", &def, sizeof def, given));
    TRY(sl_check_range("kind", def.kind, SILT_JOINT_ROD, SILT_JOINT_MOTOR));
    TRY(sl_check_in_world(world, "anchor", def.anchor));
    TRY(sl_check_vec("offset", def.offset, MAX_JOINT_OFFSET));
    TRY(sl_check_vec("other_offset", def.other_offset, MAX_JOINT_OFFSET));
    TRY(sl_check_range("break_force", def.break_force, 0, SILT_MAX_FORCE));
    TRY(sl_check_range("hertz", def.hertz, MIN_JOINT_HERTZ, MAX_JOINT_HERTZ));
    TRY(sl_check_range("damping_ratio", def.damping_ratio, 0, MAX_DAMPING_RATIO));
    *joint = (struct joint){.anchor = position_from_point(def.anchor),
                            .user_data = def.user_data,
                            .offsets = {def.offset, def.other ? def.other_offset : (vec){0, 0}},
                            .kind = def.kind,
                            .break_force = def.break_force,
                            .hertz = def.hertz,
                            .damping_ratio = def.damping_ratio};
    TRY(read_ends(world, &def, joint->ends));
    TRY(set_motor(joint, def.motor_speed, def.motor_torque));
    return set_length(&world->bodies, joint, def.length);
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
    const joint *joint = &bodies->components.joints.at[index];
    const silt_joint_state state = {
        .id = joint_id(&bodies->components, index),
        .user_data = joint->user_data,
        .from = position_to_point(sl_joint_end(bodies, joint, 0)),
        .to = position_to_point(sl_joint_end(bodies, joint, 1)),
        .kind = joint->kind,
        .force = sl_joint_force(joint),
    };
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
    if (record->kind != SILT_JOINT_MOTOR)
        return FAIL(SILT_ERROR_ARGUMENT, "joint %#llx is not a motor", (unsigned long long)joint);
    const bool changes = speed != record->motor_speed || torque != record->motor_torque;
    TRY(set_motor(record, speed, torque));
    joint_mark_dirty(&world->bodies.components, (uint32_t)joint);
    if (changes)
        sl_joint_wake(&world->bodies, record);
    return after_joint_edit(world);
}
