// The layer of clouds, light and flames, which lies over all the others.
#pragma once

#include "jobs/jobs.h"

// The context is the strip to draw, and the block is not used.
DECLARE_KERNEL(sl_draw_atmosphere);
