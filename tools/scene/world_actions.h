// The actions that edit the terrain or change its rules.
#pragma once

#include "scene/action.h"

extern const action_kind PAINT_ACTION, DIG_ACTION, REMOVE_ISLANDS_ACTION, GRAVITY_ACTION, WIND_ACTION,
    COLLAPSE_ACTION, DETACH_ACTION;
