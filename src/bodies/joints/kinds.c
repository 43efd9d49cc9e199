// The table of the kinds of joint.
#include "bodies/joints/kinds.h"

const joint_kind sl_joint_kinds[JOINT_KIND_COUNT] = {
    [SILT_JOINT_ROD] = {"rod", sl_rod_rows, .limits = LIMITS_NONE},
    [SILT_JOINT_ROPE] = {"rope", sl_rope_rows, .limits = LIMITS_NONE},
    [SILT_JOINT_SPRING] = {"spring", sl_spring_rows, .limits = LIMITS_NONE},
    [SILT_JOINT_MOTOR] = {"motor", sl_motor_rows, .has_motor = true},
    [SILT_JOINT_HINGE] = {"hinge", sl_hinge_rows, .limits = LIMITS_ANGLE, .has_motor = true, .direct = true},
    [SILT_JOINT_WELD] = {"weld", sl_weld_rows, .direct = true},
    [SILT_JOINT_SLIDER] = {"slider", sl_slider_rows, .limits = LIMITS_TRANSLATION, .has_motor = true,
                           .direct = true},
    [SILT_JOINT_WHEEL] = {"wheel", sl_wheel_rows, .limits = LIMITS_TRANSLATION, .has_motor = true,
                          .direct = true},
    [SILT_JOINT_GRAB] = {"grab", sl_grab_rows, .world_only = true, .direct = true},
};
