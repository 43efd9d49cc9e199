// What the tests of destruction and collapse share.
#pragma once

#include "support/checks.h"

// A world with `collapse` on, and with a floor of steel that is 10 px thick.
silt_world_config collapsing_config(int32_t width, int32_t height);
silt_world *floored_world(const silt_world_config *config, uint32_t threads);

silt_body add_slab(silt_world *world, silt_body_def def, int32_t width, int32_t height, uint32_t material);
silt_shape_state shape_state_of(const silt_world *world, silt_body body);

// Count the pixels of a material: in shapes, in particles, and in those and the terrain together.
int count_in_shapes(const silt_world *world, uint32_t material);
int count_in_particles(const silt_world *world, uint32_t material);
int count_everywhere(const silt_world *world, uint32_t material);

// Takes some steps, and returns how many events of a kind they had. `last` may be null.
int run_counting(silt_world *world, int steps, uint32_t kind, silt_event *last);

void dig_at(silt_world *world, double x, double y, float radius);
