// Finding the points at which two colliders touch, or may touch within the step.
#pragma once

#include "bodies/shapes/collider.h"

enum {
    MAX_TOUCH_POINTS = 64
};

// In px. Surfaces this near get a contact even if they are not closing.
#define SHAPE_MARGIN CONTACT_MARGIN

// In px. A corner that is deeper than this counts only if it is in a pixel, or was in contact a step ago.
// Otherwise it may belong to something small that lies behind a thin wall.
#define CERTAIN_DEPTH 1.0F

typedef enum touch_kind {
    TOUCH_FIRST_CORNER,  // a corner of the first collider, on an edge of the second
    TOUCH_SECOND_CORNER, // the other way round
    TOUCH_CIRCLE,
    TOUCH_TANGLE // see untangle.h
} touch_kind;

typedef struct touch_point {
    vec at;     // from the first collider's centre, along the world's axes
    vec normal; // from the first to the second
    float separation;
    float rank; // px: the lower it is, the more the point matters
    uint8_t kind;
    bool doubtful;         // it is beyond CERTAIN_DEPTH, and in no pixel
    uint16_t corner, edge; // of a corner on an edge: their indices, or the low bits of those
} touch_point;

typedef struct touch {
    uint32_t count;
    bool apart;          // a straight line runs between the two
    bool may_be_tangled; // a corner or a centre is deep in the other's pixels
    touch_point points[MAX_TOUCH_POINTS];
} touch;

// `jolt` is added to the second's move, as the first sees it, for a second guess at the step: the one in
// which either of them is stopped by something else. At most one of the two is a circle.
typedef void touch_finder(const collider *first, const collider *second, vec jolt, touch *found);
touch_finder sl_find_touch_baseline, sl_find_touch_avx2;

static inline void find_touch(const jobs *jobs, const collider *first, const collider *second, vec jolt,
                              touch *found)
{
    PICK_KERNEL(jobs, sl_find_touch)(first, second, jolt, found);
}
