// The table of the kinds of joint.
//
// To add a kind, give it a SILT_JOINT_ value in include/silt/joint.h, write its rows in a file of kinds/, and
// add it to JOINT_KIND_COUNT, to the table in kinds.c and to meson.build. The solver and the file reader know
// only what the table says. Its defaults are in api/joint.c, and render/joints.c and tools/scene/joints.c
// each have a table for its looks and its name in a scene.
#pragma once

#include "bodies/joints/constraint.h"

typedef enum joint_limits {
    LIMITS_NONE,
    LIMITS_ANGLE,
    LIMITS_TRANSLATION // along its axis, which only these kinds have
} joint_limits;

// Adds a joint's rows to its constraint. Their number and their order may depend only on the joint's record.
typedef void row_builder(joint_constraint *constraint);

typedef struct joint_kind {
    const char *name;
    row_builder *add_rows;
    joint_limits limits;
    bool has_motor;
    bool world_only; // it cannot have a second body
    // Its rows are solved exactly, together with those of its neighbours (direct.h). The rows of other kinds
    // are solved one at a time, which makes them softer, unless they are on a hub (plan.c).
    bool direct;
} joint_kind;

enum {
    JOINT_KIND_COUNT = SILT_JOINT_GRAB + 1
};

extern const joint_kind sl_joint_kinds[JOINT_KIND_COUNT];

row_builder sl_rod_rows, sl_rope_rows, sl_spring_rows, sl_motor_rows, sl_hinge_rows, sl_weld_rows,
    sl_slider_rows, sl_wheel_rows, sl_grab_rows;

static inline const joint_kind *kind_of(const joint *joint)
{
    return &sl_joint_kinds[joint->kind];
}

// Adds a joint's rows for its bodies' poses at the start of the step. `rows` has room for MAX_JOINT_ROWS.
static inline void add_initial_rows(joint_constraint *constraint, joint_row *rows)
{
    constraint->rows = rows;
    sl_pose_constraint(constraint, (f32x4){0}, (f32x4){0});
    kind_of(constraint->joint)->add_rows(constraint);
}
