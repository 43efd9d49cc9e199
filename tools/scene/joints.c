// A scene's `joints`, and the actions on them. Each gets its index as its user data.
#include "scene/actions.h"

#define LONGEST_JOINT (2.0 * SILT_MAX_WORLD_SIZE)
#define LONGEST_OFFSET 4096

static const char *const KINDS[] = {[SILT_JOINT_ROD] = "rod",
                                    [SILT_JOINT_ROPE] = "rope",
                                    [SILT_JOINT_SPRING] = "spring",
                                    [SILT_JOINT_MOTOR] = "motor",
                                    NULL};

// An entry of the list is a chain of like joints, most often of one.
typedef struct joint_entry {
    silt_joint_def def;
    uint32_t body, other; // indices
    uint32_t count, fan;
} joint_entry;

static bool read_end(reader *in, const field *field, const node *value, void *slot)
{
    return read_index(in, field, value, "body", in->scene->body_count, slot);
}

#define PROPERTY(key, member, low, high) FIELD(key, read_float, joint_entry, def.member, RANGE(low, high))

static const field JOINT_FIELDS[] = {
    FIELD("kind", read_choice, joint_entry, def.kind, .words = KINDS),
    FIELD("body", read_end, joint_entry, body, .required = true),
    FIELD("other", read_end, joint_entry, other),
    FIELD("anchor", read_point, joint_entry, def.anchor, WITHIN(FARTHEST_PLACE)),
    FIELD("offset", read_vec, joint_entry, def.offset, WITHIN(LONGEST_OFFSET)),
    FIELD("other_offset", read_vec, joint_entry, def.other_offset, WITHIN(LONGEST_OFFSET)),
    PROPERTY("length", length, 0, LONGEST_JOINT),
    PROPERTY("break_force", break_force, 0, SILT_MAX_FORCE),
    PROPERTY("hertz", hertz, 0.01, 1000),
    PROPERTY("damping_ratio", damping_ratio, 0, 100),
    PROPERTY("speed", motor_speed, -FASTEST_SPIN, FASTEST_SPIN),
    PROPERTY("torque", motor_torque, 0, SILT_MAX_FORCE),
    FIELD("count", read_uint32, joint_entry, count, RANGE(1, SILT_MAX_JOINTS)),
    FIELD("fan", read_switch, joint_entry, fan),
    {0},
};

static bool check_ends(reader *in, const node *item, const joint_entry *entry, bool has_other)
{
    const bool has_anchor = find_value(in, item, "anchor") != NULL;
    if (has_other && has_anchor)
        return FAIL_AT(in, item, "a joint takes other or anchor, not both");
    if (!has_other && !has_anchor && entry->def.kind != SILT_JOINT_MOTOR)
        return FAIL_AT(in, item, "a %s needs other or anchor", KINDS[entry->def.kind]);
    const uint32_t highest = entry->fan || entry->body > entry->other ? entry->body : entry->other;
    return highest + entry->count <= in->scene->body_count ||
           FAIL_AT(in, item, "count is %u, which runs past the last body, %u", entry->count,
                   in->scene->body_count - 1);
}

static bool create_chain(reader *in, const node *item, const joint_entry *entry)
{
    scene *scene = in->scene;
    const bool has_other = find_value(in, item, "other") != NULL;
    if (!check_ends(in, item, entry, has_other) ||
        !reserve_items(&in->doc, &scene->joints, &scene->joint_capacity, scene->joint_count + entry->count,
                       sizeof *scene->joints))
        return false;
    silt_joint_def def = entry->def;
    for (uint32_t link = 0; link < entry->count; link++) {
        def.body = scene->bodies[entry->body + link];
        def.other = has_other ? scene->bodies[entry->other + (entry->fan ? 0 : link)] : 0;
        def.user_data = scene->joint_count;
        if (!expect_ok(in, item, silt_joint_create(in->world, &def, &scene->joints[scene->joint_count])))
            return false;
        scene->joint_count++;
    }
    return true;
}

bool load_joints(reader *in, const node *value)
{
    EACH_ITEM (item, value) {
        joint_entry entry = {.count = 1};
        silt_joint_def_init(&entry.def, sizeof entry.def, SILT_JOINT_ROD);
        if (!read_fields(in, "a joint", JOINT_FIELDS, item, &entry) || !create_chain(in, item, &entry))
            return false;
    }
    return true;
}

static bool read_joint(reader *in, const field *field, const node *value, void *slot)
{
    uint32_t index;
    if (!read_index(in, field, value, "joint", in->scene->joint_count, &index))
        return false;
    *(silt_joint *)slot = in->scene->joints[index];
    return true;
}

#define JOINT_FIELD FIELD("joint", read_joint, action, with.joint, .required = true)

static silt_status reel(scene *scene, const action *action)
{
    return silt_joint_set_length(scene->world, action->with.joint, action->with.length);
}

const action_kind REEL_ACTION = {reel, FIELDS(JOINT_FIELD, FIELD("length", read_float, action, with.length,
                                                                 RANGE(0, LONGEST_JOINT), .required = true))};

// A negative torque is one that was left out.
static silt_status drive(scene *scene, const action *action)
{
    const arguments *with = &action->with;
    silt_joint_def def;
    const silt_status status = silt_joint_get_def(scene->world, with->joint, &def, sizeof def);
    if (status != SILT_OK)
        return status;
    return silt_joint_set_motor(scene->world, with->joint, with->speed,
                                with->angular < 0 ? def.motor_torque : with->angular);
}

static void default_to_same_torque(action *action)
{
    action->with.angular = -1;
}

const action_kind MOTOR_ACTION = {
    drive,
    FIELDS(JOINT_FIELD,
           FIELD("speed", read_float, action, with.speed, WITHIN(FASTEST_SPIN), .required = true),
           FIELD("torque", read_float, action, with.angular, RANGE(0, SILT_MAX_FORCE))),
    .set_defaults = default_to_same_torque};

static silt_status cut(scene *scene, const action *action)
{
    return silt_joint_destroy(scene->world, action->with.joint);
}

const action_kind CUT_ACTION = {cut, FIELDS(JOINT_FIELD)};
