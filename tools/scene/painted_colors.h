// Recognizes a map that was painted in the built-in materials' own colours.
#pragma once

#include <silt/silt.h>

// Returns whether much of the terrain in `area` has exactly the colour of some built-in material, and some of
// that is another material. `found` gets the one whose colour is most often on another.
bool find_painted_material(const silt_world *world, silt_rect area, silt_material *found);
