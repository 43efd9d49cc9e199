// Gathering the terrain and the particles into a canvas's fields.
#pragma once

#include "jobs/jobs.h"

// Gathers one row of tiles from the terrain. The context is the canvas.
DECLARE_KERNEL(sl_survey_terrain);

// Gathers the particles and the shapes that burn, as a single block.
DECLARE_KERNEL(sl_survey_movers);
