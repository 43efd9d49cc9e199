// The bodies' terms in the pressure equation.
//
// Pressure moves a body, and the body's motion moves liquid. Both are solved together, because a light body
// would be thrown out of the water if the pressure were applied to it only afterwards.
#pragma once

#include "particles/fluid.h"

// Joins the jobs' lists of boundary cells into one. Returns false if memory runs out.
bool sl_collect_boundary_cells(fluid *fluid);

// Subtracts the bodies' terms from the initial residual.
void sl_add_bodies_to_residual(const fluid *fluid);

// Adds the bodies' terms to A z, and returns their dot product with z.
double sl_multiply_bodies(const fluid *fluid);

// Lists what the solved pressure does to each body, in `immersions`. Returns false if memory runs out.
bool sl_list_immersions(fluid *fluid);
