// Reads a scene's timed actions, and runs those that are due.
#pragma once

#include "scene/action.h"

section_loader load_actions;

// Reads a list of actions of one `kind` that run on every step. The kind's fields must include TIMING_FIELDS.
// `what` names an entry in error messages.
bool load_continuous_actions(reader *in, const char *what, const action_kind *kind, const node *list);

bool run_due_actions(scene *scene, scene_message *error);
