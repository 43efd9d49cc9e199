// An outline in blocks of eight edges, the form in which collision reads it.
#pragma once

#include "base/lanes.h"
#include "bodies/shapes/outline.h"

// The corner of a lane is where its edge starts. An unused lane has an edge that nothing is near.
typedef struct edge_block {
    f32x8 x, y;
    f32x8 normal_x, normal_y, length;
    f32x8 before_x, before_y; // the normal of the edge that ends at the corner
    vec min, max;             // the box around its edges

    // Each has a bit for each lane, for the start of its edge and for the end.
    uint8_t convex[2], concave[2];
    uint8_t square[2]; // convex by more than 60 degrees
} edge_block;

static inline uint32_t edge_block_count(uint32_t edges)
{
    return divide_up(edges, LANES);
}

void sl_pack_edges(const edge *edges, uint32_t count, edge_block *blocks);

static inline vec block_corner(const edge_block *block, int32_t lane)
{
    return (vec){block->x[lane], block->y[lane]};
}

static inline vec block_normal(const edge_block *block, int32_t lane)
{
    return (vec){block->normal_x[lane], block->normal_y[lane]};
}

static inline vec block_normal_before(const edge_block *block, int32_t lane)
{
    return (vec){block->before_x[lane], block->before_y[lane]};
}

// True if the block may have an edge in the box from `min` to `max`.
static inline bool block_meets(const edge_block *block, vec min, vec max)
{
    return (min.x <= block->max.x) & (max.x >= block->min.x) & (min.y <= block->max.y) &
           (max.y >= block->min.y);
}

// Returns a bit for each lane in use, in the block that begins with the edge `first`.
static inline uint32_t used_lanes(uint32_t edge_count, uint32_t first)
{
    return (1U << min_u(edge_count - first, LANES)) - 1;
}

typedef struct edge_ends {
    f32x8 from_x, from_y, to_x, to_y;
} edge_ends;

// Returns the ends of eight edges after a turn. The second end is found from the length, and so is not exact.
LANE_FUNCTION edge_ends turned_ends(const edge_block *block, vec turn)
{
    const f32x8 x = block->x - block->length * block->normal_y,
                y = block->y + block->length * block->normal_x;
    return (edge_ends){block->x * turn.x - block->y * turn.y, block->x * turn.y + block->y * turn.x,
                       x * turn.x - y * turn.y, x * turn.y + y * turn.x};
}

// Where a point is, as each of eight edges sees it.
typedef struct edge_offsets {
    f32x8 out;   // px in front of the edge
    f32x8 along; // px from its start, toward its end
} edge_offsets;

LANE_FUNCTION edge_offsets offsets_from(const edge_block *block, vec point)
{
    const f32x8 x = point.x - block->x, y = point.y - block->y;
    return (edge_offsets){x * block->normal_x + y * block->normal_y,
                          y * block->normal_x - x * block->normal_y};
}

// The same for a direction or a displacement.
LANE_FUNCTION edge_offsets components_of(const edge_block *block, vec move)
{
    return (edge_offsets){move.x * block->normal_x + move.y * block->normal_y,
                          move.y * block->normal_x - move.x * block->normal_y};
}

LANE_FUNCTION f32x8 squared_distances(const edge_block *block, edge_offsets at)
{
    const f32x8 beyond = max8(max8(-at.along, at.along - block->length), splat(0));
    return at.out * at.out + beyond * beyond;
}

// A convex corner, in the frame of the edges that it is tested against.
typedef struct corner {
    vec at;
    vec sides[2]; // the directions in which its two edges leave it
    uint16_t index;
} corner;

// Returns the edges that a corner can rest on: those into which neither of its sides points by over 30
// degrees. This also tells the near face of a thin wall from the far one.
LANE_FUNCTION i32x8 faces_corner(const edge_block *block, const corner *corner)
{
    return less(splat(-0.5F),
                min8(components_of(block, corner->sides[0]).out, components_of(block, corner->sides[1]).out));
}

static inline vec vec_min(vec a, vec b)
{
    return (vec){min_f(a.x, b.x), min_f(a.y, b.y)};
}

static inline vec vec_max(vec a, vec b)
{
    return (vec){max_f(a.x, b.x), max_f(a.y, b.y)};
}

static inline vec vec_offset(vec a, float both)
{
    return (vec){a.x + both, a.y + both};
}
