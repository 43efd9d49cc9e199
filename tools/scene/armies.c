// Reads each army as an action that commands it on every step.
#include "scene/armies.h"

#include "scene/actions.h"

static silt_status command(scene *scene, const action *action)
{
    uint64_t next_index = scene_first_unused_index(scene);
    const silt_status status = army_command(&action->army, scene->world, &next_index);
    scene_use_indices_below(scene, next_index);
    return status;
}

static void set_army_defaults(action *action)
{
    army_init(&action->army);
}

// These are in the order of the SILT_STOP_ bits.
static const char *const STOPS[] = {"opaque", "solid", NULL};

#define PROPERTY(name, low, high) FIELD(#name, read_float, action, army.name, RANGE(low, high))

static const action_kind ARMY = {
    command,
    FIELDS(FIELD("category", read_uint32, action, army.category, ANY_BITS, .required = true),
           FIELD("enemies", read_uint32, action, army.enemies, ANY_BITS, .required = true),
           FIELD("stops", read_choices, action, army.stops, .words = STOPS),
           PROPERTY(sight, 0, SILT_MAX_RANGE), PROPERTY(range, 1, 1e5),
           FIELD("march", read_vec, action, army.march, WITHIN(1e4)),
           FIELD("reload", read_uint32, action, army.reload, RANGE(1, 1e6)),
           PROPERTY(shot_speed, 1, SILT_MAX_SPEED), PROPERTY(scatter, 0, 1),
           FIELD("shot_color", read_color, action, army.shot_color), PROPERTY(frailty, 0, 1), TIMING_FIELDS),
    .set_defaults = set_army_defaults};

bool load_armies(reader *in, const node *value)
{
    return load_continuous_actions(in, "an army", &ARMY, value);
}
