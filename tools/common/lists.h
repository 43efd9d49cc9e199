// Copies all of a world's bodies, shapes or particles into a new array, which the caller frees. The result is
// null only if memory ran out.
#pragma once

#include <silt/silt.h>

silt_body_state *list_bodies(const silt_world *world, uint32_t *count);
silt_shape_state *list_shapes(const silt_world *world, uint32_t *count);
silt_particle *list_particles(const silt_world *world, uint32_t *count);
