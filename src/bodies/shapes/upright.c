// Measuring the room above and below an upright shape, column by column.
#include "bodies/shapes/upright.h"

#include "bodies/contacts/terrain.h"

// A surface is a wall if the y of its normal is within this of 0, which is about 17 degrees.
static const float WALL_NORMAL_Y = 0.3F;

float sl_walker_foot(const bodies *bodies, const body *body)
{
    const shape *shape = bodies_shape(bodies, body->slot);
    return shape ? (float)shape->bounds.y1 - shape->mass.center.y : body->radius;
}

float sl_walker_half_width(const bodies *bodies, const body *body)
{
    const shape *shape = bodies_shape(bodies, body->slot);
    return shape ? max_f((float)shape->bounds.x1 - shape->mass.center.x,
                         shape->mass.center.x - (float)shape->bounds.x0)
                 : body->radius;
}

// A shape's picture on the terrain's grid.
typedef struct placement {
    const terrain *terrain;
    const shape *shape;
    cell corner;  // the pixel that holds the picture's corner
    vec fraction; // how far into that pixel it is
    bool over_own,
        over_next; // whether a column of the picture lies over that of the same number, and the next
} placement;

// Returns how far a column of the picture reaches: to the bottom of its lowest pixel for a `side` of 1, and
// to the top of its highest for -1. It is NAN if the column is empty.
static float column_end(const shape *shape, int32_t x, int32_t side)
{
    for (int32_t y = side > 0 ? shape->bounds.y1 - 1 : shape->bounds.y0;
         y >= shape->bounds.y0 && y < shape->bounds.y1; y -= side)
        if (shape_has(shape, (cell){x, y}))
            return (float)(y + (side > 0));
    return NAN;
}

// Lowers `*travel` to how far 64 columns from `x` on can move: down for a `side` of 1, and up for -1.
static void limit_travel(const placement *at, int32_t x, int32_t side, float *travel, cell *touched)
{
    const shape *shape = at->shape;
    const float furthest = (float)(side > 0 ? shape->bounds.y1 : shape->bounds.y0);
    uint64_t open = bit_span(0, shape->bounds.x1 - x);
    for (int32_t row = floor_i(shape->mass.center.y + at->fraction.y) + (side > 0); open; row += side) {
        const float face = (float)(row + (side < 0)) - at->fraction.y;
        if ((face - furthest) * (float)side >= *travel)
            return;
        const cell first = {at->corner.x + x, at->corner.y + row};
        const uint64_t own = at->over_own ? terrain_bits(at->terrain, MASK_SOLID, first.x, first.y) : 0;
        const uint64_t next = at->over_next ? terrain_bits(at->terrain, MASK_SOLID, first.x + 1, first.y) : 0;
        EACH_BIT (column, (own | next) & open) {
            const float room = (face - column_end(shape, x + column, side)) * (float)side;
            if (room < *travel) {
                *travel = room;
                *touched = (cell){first.x + column + !(own >> column & 1), first.y};
            }
        }
        open &= ~(own | next);
    }
}

vertical_clearance sl_upright_clearance(const terrain *terrain, const shape *shape, position center,
                                        float slop, float reach)
{
    const position corner = position_add(center, vec_scale(shape->mass.center, -1));
    const vec fraction = position_fraction(corner);
    const placement at = {terrain, shape, position_pixel(corner), fraction,
                          fraction.x<1 - slop, fraction.x> slop};
    vertical_clearance room = {.floor = reach + 1};
    float up = reach + 1;
    cell ceiling_pixel;
    for (int32_t x = shape->bounds.x0; x < shape->bounds.x1; x += TILE) {
        limit_travel(&at, x, 1, &room.floor, &room.support);
        limit_travel(&at, x, -1, &up, &ceiling_pixel);
    }
    room.ceiling = -up;
    return room;
}

void sl_square_upright_touch(const bodies *bodies, const body *body, touch *touch)
{
    if (touch->count == 0 &&
        sl_upright_clearance(bodies->terrain, bodies_shape(bodies, body->slot), body->at, 0, 1).floor > 1)
        return;
    walker *walker = bodies_walker(bodies, body->slot);
    const float foot = sl_walker_foot(bodies, body), knee = foot - min_f(walker->step_height, foot);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < touch->count && kept < MAX_TOUCH_POINTS - 1; i++) {
        touch_point point = touch->points[i];
        if (fabsf(point.normal.y) > WALL_NORMAL_Y || point.at.y > knee - SHAPE_MARGIN ||
            point.separation > WALKER_SLOP)
            continue;
        point.normal = (vec){point.normal.x < 0 ? -1 : 1, 0};
        walker->blocked |= point.normal.x * walker->speed > 0;
        touch->points[kept++] = point;
    }
    touch->points[kept] = (touch_point){.at = {0, foot}, .normal = {0, 1}, .kind = TOUCH_FIRST_CORNER};
    touch->count = kept + 1;
}
