// A scene's `joints` section, and the actions on joints.
#pragma once

#include "scene/action.h"

section_loader load_joints;

extern const action_kind REEL_ACTION, MOTOR_ACTION, CUT_ACTION;
