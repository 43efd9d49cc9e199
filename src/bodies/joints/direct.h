// The direct solver, which solves all rows of a cluster at once.
//
// Solving rows one at a time passes a load along a chain by one link in each sweep, and only in the ratio of
// the masses, so a heavy load stretches light links. Here each row is a very stiff spring C instead, and
// the changes of the bodies' velocities come from factoring the sparse matrix M + J^T C^-1 J. Rows with
// bounds are handled by an active set: one that passes its bound is clamped there and left out, until it
// pulls away.
#pragma once

#include "bodies/joints/workspace.h"

// Brings the velocities in line with a cluster's rows. With `use_bias` it also corrects their errors, and the
// Jacobians may have changed since the last call. The curves of the bodies' paths are worked out from the
// velocities in `estimates`.
void sl_solve_cluster(const joint_workspace *work, cluster *cluster, f32x4 *velocities,
                      const f32x4 *estimates, bool use_bias);
