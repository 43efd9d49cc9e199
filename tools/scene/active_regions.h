// A scene's active regions, as a key of its own and as an action.
#pragma once

#include "scene/action.h"

section_loader load_active_regions;
extern const action_kind ACTIVE_REGIONS_ACTION;
