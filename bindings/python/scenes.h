// The tools' scenes, in a form that Python can call. On failure a function sets silt_python_message.
#pragma once

#include "scene/scene.h"

// Returns the error or the notices of this thread's last call.
const char *silt_python_message(void);

// Opens a scene, a map or a snapshot. `air` is a colour as scenes write it, "none", or null to guess.
scene *silt_python_scene_open(const char *path, uint32_t threads, const char *air, bool palette);
silt_world *silt_python_scene_world(const scene *scene);

// Takes a step, and runs the actions that are then due.
bool silt_python_scene_step(scene *scene);
void silt_python_scene_close(scene *scene);
