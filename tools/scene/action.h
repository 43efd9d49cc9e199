// The types that describe an action. To add a kind of action, define an action_kind in the file of its
// subject, and give it a row in ACTION_FIELDS in actions.c.
#pragma once

#include "common/army.h"
#include "scene/paint.h"
#include "scene/scene_data.h"

// Carries out an action. SILT_ERROR_MEMORY may come without a message; any other failure has the library's.
typedef silt_status action_function(scene *scene, const action *action);

// The arguments of most kinds of action. Each kind uses only those that it needs.
typedef struct action_args {
    silt_body body;
    silt_joint joint;
    silt_point at;
    silt_rect rect;
    silt_vec linear;
    float angular, radius, width, speed, length;
    uint32_t material, mask, size, enabled;
} action_args;

enum {
    MAX_SCENE_REGIONS = 8
};

typedef struct region_list {
    silt_rect items[MAX_SCENE_REGIONS];
    uint32_t count;
} region_list;

struct action {
    action_function *run;
    uint32_t line;        // in the scene file, for error messages
    uint32_t every;       // steps between repeats
    uint64_t step, until; // the first and the last step
    union {
        action_args args;
        stroke stroke;
        silt_blast blast;
        silt_ray ray;
        struct {
            silt_body_def def;
            silt_shape_def shape;
            int32_t box[2];
        };
        army army;
        region_list regions;
    };
};

typedef struct action_kind {
    action_function *run;
    const field *fields; // the keys of the action's mapping
    field value;         // how to read an action that takes a single value, when `fields` is null
    void (*set_defaults)(action *action); // null if the defaults are all zero
} action_kind;

// clang-format off
#define FIELDS(...) .fields = (const field[]){__VA_ARGS__, {0}}
// clang-format on
#define POSITION_FIELD(key) FIELD(key, read_point, action, args.at, WITHIN(MAX_COORDINATE), .required = true)
#define LINEAR_FIELD(key, max) FIELD(key, read_vec, action, args.linear, WITHIN(max))
#define RADIUS_FIELD(key)                                                                                    \
    FIELD(key, read_float, action, args.radius, RANGE(0, SILT_MAX_WORLD_SIZE), .required = true)
#define RECT_FIELD FIELD("rect", read_rect, action, args.rect, WITHIN(MAX_COORDINATE), .required = true)
#define TIMING_FIELDS FIELD("step", read_uint64, action, step), FIELD("until", read_uint64, action, until)
