// Builds a scene's world from its input file.
#pragma once

#include "scene/fields.h"

// Loads the scene file, image or snapshot at the reader's path into the reader's scene.
bool load_input(reader *in, const scene_options *options);
