// The working memory in which a step solves its joints.
#pragma once

#include "bodies/joints/constraint.h"
#include "bodies/joints/vec3.h"

// What the direct solver keeps for one row.
typedef struct equation {
    bool clamped;          // its impulse is at a bound, so it is left out of the matrix
    float bias, softening; // it solves: speed + bias - softening * impulse = 0
    double weight;         // with which it is in the matrix
    double change;         // of its impulse
} equation;

typedef struct mat3 {
    vec3 x, y, z; // rows
} mat3;

// A dynamic body in the matrix of a cluster. See matrix.h.
typedef struct joint_node {
    mat3 diagonal;
    vec3 vector;
    double mass;
    span links; // to the earlier nodes that it is coupled to, in their order

    // These serve only to find the links. A node's parent is the last that it is linked to.
    uint32_t first_constraint; // of those whose later end it is
    uint32_t first_child, next_sibling;
    uint32_t linked_from; // the node that was last given a link to it
} joint_node;

// The rows of a group that are solved together, exactly, and their bodies.
typedef struct cluster {
    span rows, nodes;
    bool factored; // the matrix is that of the current Jacobians and clamped rows
} cluster;

// Joints that share no dynamic body with those of any other block.
typedef struct joint_block {
    span constraints, clusters;
    bool has_springs;
} joint_block;

// What is noted of each awake body while the joints are put in order. It is all zero at other times.
typedef struct body_mark {
    uint32_t node; // one more than its index among the nodes, or 0
    uint32_t joints;
    bool visited;
} body_mark;

typedef struct joint_workspace {
    ARRAY(joint_block) blocks;
    ARRAY(cluster) clusters;
    ARRAY(joint_row) single_rows, direct_rows;
    ARRAY(equation) equations; // one for each direct row
    ARRAY(joint_node) nodes;
    ARRAY(uint64_t) link_nodes; // the node that each link leads to
    ARRAY(mat3) link_blocks;
    ARRAY(body_mark) marks;
} joint_workspace;
