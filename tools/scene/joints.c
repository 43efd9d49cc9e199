// Creates and controls a scene's joints. Each has its index as its user data.
#include "scene/joints.h"

#define MAX_JOINT_LENGTH (2.0 * SILT_MAX_WORLD_SIZE) // px: more than the largest world's diagonal
#define MAX_ANCHOR_OFFSET 4096                       // px from a body's centre; the library's limit

static const char *const KINDS[] = {[SILT_JOINT_ROD] = "rod",       [SILT_JOINT_ROPE] = "rope",
                                    [SILT_JOINT_SPRING] = "spring", [SILT_JOINT_MOTOR] = "motor",
                                    [SILT_JOINT_HINGE] = "hinge",   [SILT_JOINT_WELD] = "weld",
                                    [SILT_JOINT_SLIDER] = "slider", [SILT_JOINT_WHEEL] = "wheel",
                                    [SILT_JOINT_GRAB] = "grab",     NULL};

// An entry of the list describes a chain of similar joints. By default the chain has one.
typedef struct joint_entry {
    silt_joint_def def;
    uint32_t body, other; // indices
    silt_point at, other_at;
    silt_vec limits;
    uint32_t collide;
    uint32_t count;
    uint32_t fan; // if set, every joint goes to the same `other`
} joint_entry;

static bool read_body_index(reader *in, const field *field, const node *value, void *member)
{
    return read_index(in, field, value, "body", in->scene->body_count, member);
}

#define PROPERTY(key, member, low, high) FIELD(key, read_float, joint_entry, def.member, RANGE(low, high))

static const field JOINT_FIELDS[] = {
    FIELD("kind", read_choice, joint_entry, def.kind, .words = KINDS),
    FIELD("body", read_body_index, joint_entry, body, .required = true),
    FIELD("other", read_body_index, joint_entry, other),
    FIELD("anchor", read_point, joint_entry, def.anchor, WITHIN(MAX_COORDINATE)),
    FIELD("offset", read_vec, joint_entry, def.offset, WITHIN(MAX_ANCHOR_OFFSET)),
    FIELD("other_offset", read_vec, joint_entry, def.other_offset, WITHIN(MAX_ANCHOR_OFFSET)),
    PROPERTY("length", length, 0, MAX_JOINT_LENGTH),
    PROPERTY("break_force", break_force, 0, SILT_MAX_FORCE),
    PROPERTY("hertz", hertz, 0.01, 1000),
    PROPERTY("damping_ratio", damping_ratio, 0, 100),
    PROPERTY("speed", motor_speed, -MAX_SPIN, MAX_SPIN),
    PROPERTY("torque", motor_torque, 0, SILT_MAX_FORCE),
    PROPERTY("force", motor_torque, 0, SILT_MAX_FORCE),
    PROPERTY("break_torque", break_torque, 0, SILT_MAX_FORCE),
    FIELD("at", read_point, joint_entry, at, WITHIN(MAX_COORDINATE)),
    FIELD("other_at", read_point, joint_entry, other_at, WITHIN(MAX_COORDINATE)),
    FIELD("axis", read_vec, joint_entry, def.axis, WITHIN(MAX_JOINT_LENGTH)),
    FIELD("limits", read_vec, joint_entry, limits, WITHIN(MAX_JOINT_LENGTH)),
    FIELD("collide", read_switch, joint_entry, collide),
    FIELD("needs_terrain", read_switch, joint_entry, def.needs_terrain),
    FIELD("count", read_uint32, joint_entry, count, RANGE(1, SILT_MAX_JOINTS)),
    FIELD("fan", read_switch, joint_entry, fan),
    {0},
};

static bool has_key(const reader *in, const node *item, const char *key)
{
    return find_value(in, item, key) != NULL;
}

// Returns true for the kinds whose two ends start at one point.
static bool has_one_point(uint32_t kind)
{
    return kind >= SILT_JOINT_HINGE && kind != SILT_JOINT_GRAB;
}

static bool check_keys(reader *in, const node *item, uint32_t kind)
{
    static const char *const RIVALS[][2] = {
        {"other", "anchor"}, {"at", "offset"}, {"other_at", "other_offset"}, {"torque", "force"}};
    static const char *const SECOND_POINTS[] = {"anchor", "other_at", "other_offset"};
    for (size_t i = 0; i < sizeof RIVALS / sizeof *RIVALS; i++)
        if (has_key(in, item, RIVALS[i][0]) && has_key(in, item, RIVALS[i][1]))
            return FAIL_AT(in, item, "a joint takes %s or %s, not both", RIVALS[i][0], RIVALS[i][1]);
    for (size_t i = 0; i < sizeof SECOND_POINTS / sizeof *SECOND_POINTS; i++)
        if (has_one_point(kind) && has_key(in, item, SECOND_POINTS[i]))
            return FAIL_AT(in, item, "a %s has one point, so it takes at or offset, and not %s", KINDS[kind],
                           SECOND_POINTS[i]);
    if (has_key(in, item, "other_at") && !has_key(in, item, "other"))
        return FAIL_AT(in, item, "other_at needs other");
    return true;
}

// Fills in the parts of the definition that depend on which keys are given.
static bool complete_def(reader *in, const node *item, joint_entry *entry)
{
    silt_joint_def *def = &entry->def;
    def->limited = has_key(in, item, "limits");
    def->lower = entry->limits.x;
    def->upper = entry->limits.y;
    def->motorized = has_one_point(def->kind) && (has_key(in, item, "speed") || has_key(in, item, "torque") ||
                                                  has_key(in, item, "force"));
    if (has_key(in, item, "collide"))
        def->collide = entry->collide ? SILT_COLLIDE_YES : SILT_COLLIDE_NO;
    if (has_key(in, item, "anchor"))
        def->placement = SILT_PLACE_BY_OFFSETS;
    const silt_body *bodies = in->scene->bodies;
    return (!has_key(in, item, "at") ||
            expect_ok(in, item,
                      silt_joint_offset_at(in->world, bodies[entry->body], entry->at, &def->offset))) &&
           (!has_key(in, item, "other_at") ||
            expect_ok(
                in, item,
                silt_joint_offset_at(in->world, bodies[entry->other], entry->other_at, &def->other_offset)));
}

static bool check_ends(reader *in, const node *item, const joint_entry *entry, bool has_other)
{
    if (!has_other && !has_key(in, item, "anchor") && entry->def.kind < SILT_JOINT_MOTOR)
        return FAIL_AT(in, item, "a %s needs other or anchor", KINDS[entry->def.kind]);
    const uint32_t highest = entry->fan || entry->body > entry->other ? entry->body : entry->other;
    return highest + entry->count <= in->scene->body_count ||
           FAIL_AT(in, item, "count is %u, which runs past the last body, %u", entry->count,
                   in->scene->body_count - 1);
}

static bool create_chain(reader *in, const node *item, const joint_entry *entry)
{
    scene *scene = in->scene;
    const bool has_other = has_key(in, item, "other");
    if (!check_ends(in, item, entry, has_other) ||
        !reserve_items(&in->doc, &scene->joints, &scene->joint_capacity, scene->joint_count + entry->count,
                       sizeof *scene->joints))
        return false;
    for (uint32_t link = 0; link < entry->count; link++) {
        silt_joint_def def = entry->def;
        // The first joint is exactly at its place. The rest have the same offset on their own bodies.
        if (link == 0 && !has_other && def.placement == SILT_PLACE_AT_BODY && has_key(in, item, "at")) {
            def.placement = SILT_PLACE_AT_ANCHOR;
            def.anchor = entry->at;
        }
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
        // The entry is read twice, because its defaults depend on its kind.
        if (!read_fields(in, "a joint", JOINT_FIELDS, item, &entry))
            return false;
        silt_joint_def_init(&entry.def, sizeof entry.def, entry.def.kind);
        if (!read_fields(in, "a joint", JOINT_FIELDS, item, &entry) ||
            !check_keys(in, item, entry.def.kind) || !complete_def(in, item, &entry) ||
            !create_chain(in, item, &entry))
            return false;
    }
    return true;
}

static bool read_joint(reader *in, const field *field, const node *value, void *member)
{
    uint32_t index;
    if (!read_index(in, field, value, "joint", in->scene->joint_count, &index))
        return false;
    *(silt_joint *)member = in->scene->joints[index];
    return true;
}

#define JOINT_FIELD FIELD("joint", read_joint, action, args.joint, .required = true)

static silt_status reel(scene *scene, const action *action)
{
    return silt_joint_set_length(scene->world, action->args.joint, action->args.length);
}

const action_kind REEL_ACTION = {reel,
                                 FIELDS(JOINT_FIELD, FIELD("length", read_float, action, args.length,
                                                           RANGE(0, MAX_JOINT_LENGTH), .required = true))};

// A negative torque means that the scene gave none, so the motor keeps the one it has.
static silt_status set_motor(scene *scene, const action *action)
{
    const action_args *args = &action->args;
    silt_joint_def def;
    const silt_status status = silt_joint_get_def(scene->world, args->joint, &def, sizeof def);
    if (status != SILT_OK)
        return status;
    return silt_joint_set_motor(scene->world, args->joint, args->speed,
                                args->angular < 0 ? def.motor_torque : args->angular);
}

static void set_motor_defaults(action *action)
{
    action->args.angular = -1;
}

const action_kind MOTOR_ACTION = {
    set_motor,
    FIELDS(JOINT_FIELD, FIELD("speed", read_float, action, args.speed, WITHIN(MAX_SPIN), .required = true),
           FIELD("torque", read_float, action, args.angular, RANGE(0, SILT_MAX_FORCE)),
           FIELD("force", read_float, action, args.angular, RANGE(0, SILT_MAX_FORCE))),
    .set_defaults = set_motor_defaults};

static silt_status cut(scene *scene, const action *action)
{
    return silt_joint_destroy(scene->world, action->args.joint);
}

const action_kind CUT_ACTION = {cut, FIELDS(JOINT_FIELD)};
