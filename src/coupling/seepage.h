// Liquid that seeps under a sunken shape.
//
// The pressure grid has no cell between a flat shape and the bed that it lies on, so particle liquid would
// only press it down. Wood that has once touched the bottom would then stay there for ever.
#pragma once

#include "coupling/coupling.h"
#include "particles/interaction.h"

// Returns what particle liquid does to a dynamic body. That is Archimedes' lift for a shape that should
// float, lies on the terrain and has no air beside it, and otherwise `liquid` as it is. Workers may call it.
immersion sl_add_seepage(const coupling *coupling, const body *body, const immersion *liquid);
