// Reading a row of cells together with its neighbours, across the borders of blocks.
#pragma once

#include "particles/block.h"

// The free surface lies where the liquid fraction passes this value.
static const float SURFACE_FRACTION = 0.5F;
// The pore between bodies can be emptier than an open cell without being at the surface, by this much times
// its solid fraction. It then draws liquid in.
static const float PORE_SLACK = 0.3F;
// A face that is less open than this counts as closed, because it would make the equation ill-conditioned.
static const float MIN_OPEN_FRACTION = 0.02F;
// This keeps lanes that are about to be discarded from dividing by zero.
static const float MIN_DIVISOR = 1e-20F;

// One field of a block and of its four neighbours.
typedef struct neighborhood {
    const field *middle, *neighbors[4];
} neighborhood;

// `member` names a field in blocks[index], which is a block or a level_block.
#define NEIGHBORHOOD(blocks, index, member)                                                                  \
    ((neighborhood){&(blocks)[index].member,                                                                 \
                    {&(blocks)[(blocks)[index].neighbors[LEFT]].member,                                      \
                     &(blocks)[(blocks)[index].neighbors[RIGHT]].member,                                     \
                     &(blocks)[(blocks)[index].neighbors[UP]].member,                                        \
                     &(blocks)[(blocks)[index].neighbors[DOWN]].member}})

// Returns, for each cell of row `y`, the value in its neighbour on one side.
LANE_FUNCTION f32x8 neighbor_row(const neighborhood *neighborhood, side side, int y)
{
    switch (side) {
    case LEFT:
        return from_left(neighborhood->neighbors[LEFT]->row[y], neighborhood->middle->row[y]);
    case RIGHT:
        return from_right(neighborhood->middle->row[y], neighborhood->neighbors[RIGHT]->row[y]);
    case UP:
        return y > 0 ? neighborhood->middle->row[y - 1] : neighborhood->neighbors[UP]->row[BLOCK - 1];
    default:
        return y < BLOCK - 1 ? neighborhood->middle->row[y + 1] : neighborhood->neighbors[DOWN]->row[0];
    }
}

// Returns the faces on one side of a row of cells, from a field of left faces and a field of top faces.
LANE_FUNCTION f32x8 face_row(const neighborhood faces[2], side side, int y)
{
    return side == LEFT || side == UP ? faces[side / 2].middle->row[y]
                                      : neighbor_row(&faces[side / 2], side, y);
}

LANE_FUNCTION i32x8 is_liquid(f32x8 liquid_fraction)
{
    return less(splat(SURFACE_FRACTION), liquid_fraction);
}

LANE_FUNCTION i32x8 is_positive(f32x8 a)
{
    return less(splat(0), a);
}

// Returns a / b, or 0 where b is not positive.
LANE_FUNCTION f32x8 ratio(f32x8 a, f32x8 b)
{
    return only(is_positive(b), a / max8(b, splat(MIN_DIVISOR)));
}

// Returns the fraction of each face that neither terrain nor bodies close.
LANE_FUNCTION f32x8 open_fraction(f32x8 open, f32x8 face_solid_fraction)
{
    const f32x8 fraction = open * (1 - face_solid_fraction);
    return only(less(splat(MIN_OPEN_FRACTION), fraction), fraction);
}

// Returns the volume that terrain leaves open in each cell of a row.
LANE_FUNCTION f32x8 open_volume_row(const walls *walls, int y)
{
    const field *corners = walls->open_volume;
    return (corners[TOP_LEFT].row[y] + corners[TOP_RIGHT].row[y]) +
           (corners[BOTTOM_LEFT].row[y] + corners[BOTTOM_RIGHT].row[y]);
}
