// What `silt run` prints at the end.
#pragma once

#include "cli/command.h"

// What only the caller can know.
typedef struct run_figures {
    double ms_per_step;
    double resident_mib;
} run_figures;

// The memory that this process holds now.
double resident_mib(void);

bool report_print(const scene *scene, run_figures figures, bool json);
