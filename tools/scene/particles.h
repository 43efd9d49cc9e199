// A scene's `particles` section, and the actions that create or move particles.
#pragma once

#include "scene/action.h"

// The library's limit, in px/s. It is checked here so that the error can name the key.
#define MAX_PARTICLE_SPEED 30000

#define MATERIAL_FIELD FIELD("material", read_material, action, args.material)

section_loader load_particles;

extern const action_kind POUR_ACTION, LIFT_ACTION, PUSH_ACTION;
