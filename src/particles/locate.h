// Finding each particle's cell, and the block that the sort must put it in.
#pragma once

#include "jobs/jobs.h"

enum {
    SORT_BATCH = 1024 // particles in a job: few enough that they go to only a few blocks
};

// Sets the cells of a batch's particles. Lists the blocks that they are in, with a count for each, as the
// destinations of the batch's workspace, and records each particle's place in that list.
DECLARE_KERNEL(sl_locate_particles);
