// What `silt run` prints at the end.
#pragma once

#include "cli/command.h"

// The measurements that the report cannot get from the world.
typedef struct run_figures {
    double ms_per_step;
    double resident_mib;
} run_figures;

bool report_print(const scene *scene, run_figures figures, bool json);
