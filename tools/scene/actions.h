// What an action is made of. A new kind needs an action_kind, in the file of its subject, and a row in
// ACTION_FIELDS.
#pragma once

#include "common/army.h"
#include "scene/sections.h"

// SILT_ERROR_MEMORY may be its own. Any other failure is the library's, and has its message.
typedef silt_status performer(scene *scene, const action *action);

// The values of most kinds. Each reads those that it needs.
typedef struct arguments {
    silt_body body;
    silt_joint joint;
    silt_point at;
    silt_rect rect;
    silt_vec linear;
    float angular, radius, width, speed, length;
    uint32_t material, mask, size;
} arguments;

struct action {
    performer *perform;
    uint32_t line;
    uint32_t every;
    uint64_t step, until;
    union {
        arguments with;
        stroke stroke;
        silt_blast blast;
        silt_ray ray;
        silt_body_def def;
        army army;
    };
};

typedef struct action_kind {
    performer *perform;
    const field *fields;                  // its value is a mapping of these
    field value;                          // or, if there are none, is read as this
    void (*set_defaults)(action *action); // null if they are zeros
} action_kind;

// clang-format off
#define FIELDS(...) .fields = (const field[]){__VA_ARGS__, {0}}
// clang-format on
#define BODY_FIELD FIELD("body", read_body, action, with.body, .required = true)
#define PLACE_FIELD(key) FIELD(key, read_point, action, with.at, WITHIN(FARTHEST_PLACE), .required = true)
#define LINEAR_FIELD(key, most) FIELD(key, read_vec, action, with.linear, WITHIN(most))
#define RADIUS_FIELD(key)                                                                                    \
    FIELD(key, read_float, action, with.radius, RANGE(0, SILT_MAX_WORLD_SIZE), .required = true)
#define RECT_FIELD FIELD("rect", read_rect, action, with.rect, WITHIN(FARTHEST_PLACE), .required = true)
#define TIMING_FIELDS FIELD("step", read_uint64, action, step), FIELD("until", read_uint64, action, until)

// bodies.c
extern const action_kind SPAWN_ACTION;
// joints.c
extern const action_kind REEL_ACTION, MOTOR_ACTION, CUT_ACTION;
// particles.c
extern const action_kind POUR_ACTION, EXPLODE_ACTION, CRATERS_ACTION, LIFT_ACTION, PUSH_ACTION;
// probes.c
extern const action_kind RAY_ACTION, NEAREST_ACTION;

// Reads a list of actions that are all of one `kind`, whose fields include TIMING_FIELDS, and that are done
// on every step. `what` names an entry in errors.
bool load_standing_actions(reader *in, const char *what, const action_kind *kind, const node *list);
