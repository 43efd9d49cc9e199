// Listing the bodies that take part in the pressure solve.
#pragma once

#include "particles/fluid.h"

// Groups the blocks' boundary patches by body. Returns false if memory runs out.
bool sl_list_coupled_bodies(fluid *fluid);

static inline uint32_t body_jobs(const fluid *fluid)
{
    return divide_up(fluid->coupled_bodies.count, BODIES_PER_JOB);
}
