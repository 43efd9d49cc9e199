// A scene's `bodies` section, and the action that spawns a body.
#pragma once

#include "scene/action.h"

section_loader load_bodies;

// Reads a body's index into a silt_body.
field_reader read_body;

#define BODY_FIELD FIELD("body", read_body, action, args.body, .required = true)

extern const action_kind SPAWN_ACTION;
