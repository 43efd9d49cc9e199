// The working memory that a band needs for its shapes.
#pragma once

#include "bodies/solver/wide_body.h"
#include "bodies/store/bodies.h"

// An awake shape at the start of a step. See stances.h.
typedef struct stance {
    const shape *shape;
    vec turn;
    float rim_radius;
    float terrain_room; // px: how far any part of it can move and not get too deep into the terrain
    bool calm;          // it is so near to where its contacts were searched for that they need not be again
} stance;

// An awake body, and a body near it. At least one of them is a shape.
typedef struct shape_pair {
    const body *other;
    uint32_t index;
} shape_pair;

// Each part of a manifold is four floats, so that the same part can be gathered from eight of them.
typedef struct manifold_point {
    alignas(f32x4) vec normal; // from a to b; zero in a point that is not used
    float separation;
    float normal_impulse;
    vec arm_a, arm_b; // from each centre, in units of that body's rim radius
} manifold_point;

// One or two contacts between the same two bodies, which are solved together.
typedef struct manifold {
    manifold_point points[2];
    float tangent_impulses[2], friction, restitution;
    float inverse_radius_a, inverse_radius_b; // of the rims
    float rolling_limit, rolling_impulse;     // as in a contact

    float max_impulse; // of each point in one substep; infinite unless it is a resistance
    uint32_t a, b;     // as in a contact
    uint32_t first;    // the index of its first contact among the band's; a second follows it
    uint16_t count;
    uint8_t color;
    bool was_pressed;     // these two bodies pressed on each other in the last step
    uint32_t lane;        // its batch's index times LANES, plus its lane in that batch
    bool caches_rolling;  // it is a circle's first, whose cached contact has no use for a key
    bool moves_with_a[2]; // the point is a corner or the rim of `a`, and not of `b`
} manifold;

// One point of each of eight manifolds.
typedef struct point_batch {
    f32x8 normal_x, normal_y;
    f32x8 lever_a, lever_b;                 // what each rim's speed adds to the speed along the normal
    f32x8 tangent_lever_a, tangent_lever_b; // and to that along the tangent
    f32x8 response;                         // the speed along the normal that a unit impulse gives
    f32x8 tangent_mass;
    f32x8 separation, initial_separation;
    f32x8 normal_impulse, tangent_impulse;
    f32x8 peak_impulse; // the greatest of any substep
    f32x8 closing;      // px/s, before the solver
} point_batch;

// Eight manifolds that share no body.
typedef struct manifold_batch {
    body_offsets a, b;
    point_batch points[2];
    f32x8 coupling;              // the speed at one point that a unit impulse at the other gives
    f32x8 compliance, bias_rate; // of the spring that an overlap acts as
    f32x8 friction, restitution, max_impulse;
    f32x8 inverse_radius_a, inverse_radius_b, rolling_limit, rolling_impulse;
} manifold_batch;

typedef struct shape_workspace {
    ARRAY(shape_pair) pairs;    // from the pair search, in the order of the band's bodies
    ARRAY(shape_pair) partners; // of one body
    ARRAY(manifold) manifolds;
    ARRAY(manifold_batch) batches;
    index_array lanes;              // the manifold in each lane of the batches
    struct outline_cache *outlines; // null until it is needed
    event_array hits;               // from the sweep
    index_array strays;             // see pair_sweep.h
    float longest_move;             // px along either axis, of any body of the band
    bool touches_sleeper, has_rolling, has_restitution;
    bool has_all_contacts; // the band has manifolds, and no other contacts
} shape_workspace;

static inline void shape_workspace_reset(shape_workspace *workspace)
{
    workspace->pairs.count = workspace->manifolds.count = workspace->batches.count = 0;
    workspace->touches_sleeper = workspace->has_rolling = workspace->has_restitution =
        workspace->has_all_contacts = false;
}

// Returns null if memory runs out.
struct outline_cache *sl_workspace_outlines(shape_workspace *workspace, heap *heap);

void sl_shape_workspace_free(shape_workspace *workspace, heap *heap);
