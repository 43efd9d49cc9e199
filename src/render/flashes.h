// The flash, the fireball and the puff of smoke of each recent blast.
#pragma once

#include "render/canvas.h"

// The pixels of the world in which a blast may show.
box sl_flash_reach(const flash *flash);

// These do nothing unless the view has the effect. The first adds to the fields' gas, and the second to a
// grid of light that covers them.
void sl_add_fireballs(canvas *canvas);
void sl_add_flash_light(const canvas *canvas, f32x4 *cells);
