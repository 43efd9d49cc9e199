// The actions that set off explosions.
#pragma once

#include "scene/action.h"

extern const action_kind EXPLODE_ACTION, CRATERS_ACTION;
