// The sparse matrix of a cluster, which has a 3x3 block for each of its bodies and for each coupled pair.
//
// Bodies are numbered breadth first and eliminated from the last to the first. In a tree of joints, such as a
// chain or a hub with its spokes, each is then coupled only to its parent, and the cost is linear. Each loop
// couples further pairs.
#pragma once

#include "bodies/joints/workspace.h"

typedef enum link_outcome {
    LINKS_FOUND,
    LINKS_TOO_DENSE,
    LINKS_NO_MEMORY
} link_outcome;

// Lists the links of a cluster's nodes, and gives each of its direct constraints its own. Without loops they
// are never too dense.
link_outcome sl_find_links(joint_workspace *work, heap *heap, span nodes, joint_constraint *constraints,
                           span group);

// Makes the matrix that of the bodies' masses.
void sl_reset_matrix(const joint_workspace *work, span nodes);

// Adds `weight` times the outer product of a row's Jacobian.
void sl_add_row_to_matrix(const joint_workspace *work, const joint_row *row, double weight);

// Factors the matrix in place.
void sl_factor_matrix(const joint_workspace *work, span nodes);

// Replaces the right-hand side in the nodes' `vector` with the solution.
void sl_solve_matrix(const joint_workspace *work, span nodes);
