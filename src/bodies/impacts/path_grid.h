// The hash grid in which fast bodies find each other.
#pragma once

#include "bodies/impacts/impact_state.h"

// Empties the grid, and gives it cells that suit paths which cover about `size` px each way.
void sl_path_grid_reset(path_grid *grid, float size);

// Adds a body's path, for a circle of at least its radius. Returns false if memory runs out.
bool sl_path_grid_add(path_grid *grid, heap *heap, const body *body, float radius, path path);

// The slow path of path_grid_visit. The grid must not be empty.
bool sl_path_grid_visit(const path_grid *grid, box pixels, body_visitor *visit, void *context);

// Visits the bodies whose paths may cross a box of pixels, until the visitor returns false. A body may be
// visited more than once.
static inline bool path_grid_visit(const path_grid *grid, box pixels, body_visitor *visit, void *context)
{
    return grid->groups.count == 0 || box_is_empty(box_intersect(grid->bounds, pixels)) ||
           sl_path_grid_visit(grid, pixels, visit, context);
}
