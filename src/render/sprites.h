// Describing bodies and particles to a game's own renderer, as floats measured from a camera.
#pragma once

#include "world/world.h"

// Returns the number of sprites that may show in `view`. Unless `sprites` is null, it gets all of them.
typedef uint32_t sprite_lister(const silt_world *world, position camera, box view, silt_sprite *sprites,
                               size_t stride);

// Sensors are left out.
sprite_lister sl_list_body_sprites;
sprite_lister sl_list_particle_sprites;
