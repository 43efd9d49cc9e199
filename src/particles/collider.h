// A body as the particles see it: a mask on the grid, an outline that stops a path, a velocity at a point and
// an impulse at a point. Its shape is known only to its geometry, and may be concave or thin.
#pragma once

#include "base/array.h"
#include "base/maths.h"
#include "jobs/jobs.h"

typedef struct collider collider;

typedef struct mask_row mask_row; // see block.h

// Where a path first meets a body.
typedef struct outline_hit {
    float fraction; // of the path; 0 if it starts inside
    vec normal;     // the way out, on the side that the path came from
    float depth;    // px: how far the path's end must move along the normal to be clear of this part
} outline_hit;

// Offsets are in px from the body's centre, along the world's axes. Workers call these functions.
typedef struct collider_geometry {
    // Fills the rows of a block that the body may cover, and returns their range. `corner` is the offset of
    // the block's top left corner, and a cell is `cell_width` px wide.
    span (*rasterize)(const collider *body, vec corner, float cell_width, mask_row *rows);
    // Tests the path from the offset `from`, taken before the body moved in this step, to the offset `to`,
    // taken after it. Returns false if the path stays outside, or starts inside and leaves.
    bool (*sweep)(const collider *body, vec from, vec to, outline_hit *hit);
    // Returns the distance in px from an offset to the outline, which is negative inside.
    float (*distance)(const collider *body, vec offset);
} collider_geometry;

struct collider {
    position at; // its centre of mass
    vec velocity;
    vec moved;                           // px in this step; zero in the first half of it
    float spin;                          // rad/s; zero if its turning moves no liquid aside
    float inverse_mass, inverse_inertia; // 0 if pressure does not move it, or does not turn it
    float extent;                        // px: no part of it is further from its centre
    uint32_t slot;
    bool porous; // it is a pebble, and liquid passes where it touches other things
    bool fixed;  // no force can ever move it, so it is told of none
    const collider_geometry *geometry;
    // The rest is for its geometry alone.
    const void *form;
    vec turn,
        turned; // the cosine and the sine of its angle, and of that through which it turned in this step
};

typedef ARRAY(collider) colliders;

// A small, free circle, as the particles see it when they move. Its floats are loaded four at a time.
typedef struct pebble {
    vec center;   // px from the corner of the box that was searched, halfway through its move
    float radius; // px that particles keep out of
    float inverse_squared_radius;
    vec moved, velocity;
    uint32_t slot;
} pebble;

typedef struct pebbles {
    cell origin; // the corner of that box
    ARRAY(pebble) list;
} pebbles;

typedef struct collider_source {
    // Fills the empty list with the bodies that may touch a box of pixels during the step, in a fixed order.
    // If `apart` is not null, the pebbles go into its list, which is empty too. Otherwise the box is a block
    // of the grid, and the bodies are those whose masks reach into it. Workers call it, and it returns false
    // if memory runs out. Null if there are no bodies at all.
    bool (*find)(const struct collider_source *source, box pixels, colliders *found, pebbles *apart);
    const void *context;
    int32_t margin; // px: `find` looks this much further, for bodies that have moved away
    uint32_t slot_count;
} collider_source;

static inline vec collider_velocity_at(const collider *body, vec offset)
{
    return vec_add_scaled(body->velocity, vec_perp(offset), body->spin);
}
