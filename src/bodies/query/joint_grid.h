// A spatial index of the joints, for finding those in view.
//
// It is a hierarchical hash grid. A joint is in one cell: that of its top left corner, in the finest level
// whose cells are as large as its bounding box. Only drawing and blasts that cut need the grid, so each
// search first brings it up to date with the joints and the bodies that have changed, and a step pays
// nothing.
#pragma once

#include "bodies/store/bodies.h"

enum {
    JOINT_GRID_LEVELS = 15 // the cells of the last are larger than any world
};

typedef struct joint_grid_entry {
    uint64_t key;            // of its cell, or 0 if the joint is not in the grid
    uint32_t next, previous; // in its bucket: one more than an index, or 0
} joint_grid_entry;

// A zeroed one is empty. It is not part of the world's state.
typedef struct joint_grid {
    ARRAY(joint_grid_entry) entries; // indexed by joint
    index_array buckets;             // as many as there are entries, which is a power of two
    uint32_t level_counts[JOINT_GRID_LEVELS];
} joint_grid;

// Lists, in the order of their indices, the joints whose bounding boxes may touch a box of pixels. Whatever
// lies beyond the largest world counts as being just outside it. Returns false if memory runs out.
bool sl_joint_grid_search(joint_grid *grid, bodies *bodies, box pixels, joint_list *found);

void sl_joint_grid_free(joint_grid *grid, heap *heap);
