// The actions on a body that already exists.
#pragma once

#include "scene/action.h"

extern const action_kind FORCE_ACTION, IMPULSE_ACTION, LAUNCH_ACTION, MOVE_ACTION, MOVE_TO_ACTION,
    REMOVE_ACTION, EMBED_ACTION, WALK_ACTION, JUMP_ACTION;
