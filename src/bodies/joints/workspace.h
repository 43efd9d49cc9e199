// The working memory in which a step solves its joints.
#pragma once

#include "bodies/joints/constraint.h"

// What the direct solver keeps for one row. Its matrix is stored by rows, each from its first entry that is
// not zero up to the diagonal.
typedef struct equation {
    uint32_t first_column; // an index of a row
    uint32_t first_entry;  // in the array of entries
    bool split;            // its group has several clusters
    bool clamped;          // its impulse is at a bound, so it is left out of the matrix
    float bias, softening; // it solves: speed + bias - softening * impulse = 0
    double inverse_pivot, change;
} equation;

// Rows that are solved together, exactly.
typedef struct cluster {
    span rows;
    bool factored; // the entries are those of the current Jacobians and clamped rows
} cluster;

// Joints that share no dynamic body with those of any other block.
typedef struct joint_block {
    span constraints, clusters;
    bool has_springs;
} joint_block;

// What is noted of each awake body while the joints are put in order. It is all zero at other times.
typedef struct body_mark {
    uint32_t first_row; // one more than its first row in the newest cluster that has any, or 0
    bool visited;
} body_mark;

typedef struct joint_workspace {
    ARRAY(joint_block) blocks;
    ARRAY(cluster) clusters;
    ARRAY(joint_row) single_rows, direct_rows;
    ARRAY(equation) equations; // one for each direct row
    ARRAY(double) entries;
    ARRAY(body_mark) marks;
} joint_workspace;
