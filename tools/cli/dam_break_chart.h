// The SVG chart of `silt validate`: the front of a dam break in Silt and in the laboratory.
#pragma once

#include "validate/experiments.h"

// On failure, returns false and sets errno.
bool write_dam_break_chart(const char *path, const surge_point surge[SURGE_POINTS]);
