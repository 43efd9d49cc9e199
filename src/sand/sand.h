// The cellular step: powders, liquids, gases and reactions.
#pragma once

#include "base/rules.h"
#include "sand/behavior.h"
#include "sand/data.h"
#include "terrain/material_set.h"

// The struct must be zeroed. It can be freed after a failure.
silt_status sl_sand_init(sand *sand, terrain *terrain, barrier_source barriers);
void sl_sand_free(sand *sand);

// A step that lacks memory leaves the pixels where they are.
void sl_sand_step(sand *sand, const step_rules *rules);

// Visits the explosive pixels that reactions changed in the last step: at most one for each tile, in a fixed
// order.
typedef void detonation_visitor(void *context, cell pixel, float radius, uint32_t material);
void sl_sand_visit_detonations(const sand *sand, detonation_visitor *visit, void *context);

// Returns the tables that the last step used.
const behaviors *sl_sand_behaviors(const sand *sand);

// Visits the tiles in which the last step had pixels that decay or start reactions, in a fixed order.
void sl_sand_visit_reactive_tiles(const sand *sand, void (*visit)(void *context, cell tile), void *context);

// Returns the materials of those pixels, for one such tile.
material_set sl_sand_reactive_materials(const sand *sand, cell tile);

uint32_t sl_sand_awake_tiles(const sand *sand);
