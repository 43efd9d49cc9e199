// The particles layer of the picture.
#pragma once

#include "render/particle_bins.h"

void sl_draw_particles(const strip *strip, const particle_bins *bins, uint32_t strip_index);
