// The actions that query the world. Their answers are the scene's probes.
#pragma once

#include "scene/action.h"

extern const action_kind RAY_ACTION, NEAREST_ACTION, TOUCHING_ACTION;
