// Naming the corner and the edge that make a contact between two shapes.
//
// A contact's cached `rolling` holds its key. A negative key names its features, and any other its place: see
// warm_start.h.
#pragma once

#include "bodies/shapes/pose.h"

enum {
    // With the side, two indices below this fit the 24 bits that a float holds.
    MAX_NAMED_EDGES = 2048
};

// `side` is 0 if the corner is the first shape's. A corner has the index of the edge that starts at it.
typedef struct features {
    uint32_t side, corner, edge;
} features;

static inline float features_key(features named)
{
    return -1 - (float)((named.side * MAX_NAMED_EDGES + named.corner) * MAX_NAMED_EDGES + named.edge);
}

// Returns the key of the same features as the other shape sees them.
static inline float flip_features_key(float key)
{
    const float side = MAX_NAMED_EDGES * MAX_NAMED_EDGES;
    return key < -side ? key + side : key - side;
}

// Two shapes, whose centres are measured from that of the first.
typedef struct shape_couple {
    const shape *shapes[2];
    vec centers[2], turns[2];
} shape_couple;

// Unpacks a negative key, which the second shape cached if it is `flipped`. Returns false if the shapes have
// no such features, as when one has lost pixels or a file is damaged.
static inline bool read_features(const shape_couple *couple, float key, bool flipped, features *named)
{
    const uint32_t bits = (uint32_t)clamp_f(-1 - key, 0, 0x1p24F);
    *named = (features){(bits / (MAX_NAMED_EDGES * MAX_NAMED_EDGES) & 1) ^ flipped,
                        bits / MAX_NAMED_EDGES % MAX_NAMED_EDGES, bits % MAX_NAMED_EDGES};
    return named->corner < couple->shapes[named->side]->edge_count &&
           named->edge < couple->shapes[!named->side]->edge_count;
}

// Where a corner is now, as in a touch_point.
typedef struct feature_contact {
    vec at, normal;
    float separation;
} feature_contact;

static inline feature_contact measure_features(const shape_couple *couple, features named)
{
    const uint32_t own = named.side, other = !named.side;
    const edge *face = &couple->shapes[other]->edges[named.edge];
    const vec at = vec_add(couple->centers[own],
                           vec_rotate(couple->shapes[own]->edges[named.corner].from, couple->turns[own]));
    const vec outward = vec_rotate(face->normal, couple->turns[other]);
    return (feature_contact){at, vec_scale(outward, 2 * (float)own - 1),
                             vec_dot(vec_sub(at, couple->centers[other]), outward) -
                                 vec_dot(face->from, face->normal)};
}
