// The stock materials that a game adds by name.
#pragma once

#include "terrain/materials.h"

// Returns null beyond the last.
const char *sl_preset_name(uint32_t index);

// Adds a preset and all that it needs, or nothing if it fails.
silt_status sl_materials_add_preset(materials *materials, heap *heap, const char *name, uint32_t *id);
