// The materials and reactions that every world starts with.
#pragma once

#include "terrain/materials.h"

// Fills empty tables.
silt_status sl_materials_add_builtins(materials *materials, heap *heap);
