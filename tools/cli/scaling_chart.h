// The chart of `silt scale`.
#pragma once

#include "cli/scaling.h"

scaling_writer scaling_write_svg;
