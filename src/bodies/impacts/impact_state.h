// The working memory of continuous collision between bodies. impacts/resolve.c explains the method.
//
// Here a time is a fraction of the step, from 0 to 1.
#pragma once

#include "base/lanes.h"
#include "bodies/store/bodies.h"

// A straight stretch of a body's motion, which lasts until the end of the step.
typedef struct path {
    position from; // where the body is at `time`
    vec pace;      // px for each whole step
    float time;
} path;

// A body that has taken part in an impact in this step. Its record in its set keeps the state from before
// the step until the bodies are advanced.
typedef struct struck_body {
    body state; // its position is that at `time`, but its velocity is that for the end of the step
    body *original;
    vec pace, acceleration;
    float time;
    float turn, turn_pace; // rad: how far it has turned by `time`, and its turn for each whole step
    float clearance;       // as in the stepper's `clearances`
    float drift;       // px by which it will end up away from the path that its impacts were predicted for
    box entered;       // the pixels for which it has its latest entry in the hash grid
    uint32_t revision; // counts the predictions, so that those for an earlier path can be told
    uint16_t impacts;  // how many count against its limit
    bool in_open;      // it has stayed near its start, and no terrain is near there
    bool stalled;      // it has run out of impacts, and stays where it is for the rest of the step
} struck_body;

// A predicted meeting of two bodies, of which the first has the lower slot.
typedef struct impact_forecast {
    const body *bodies[2]; // the second is null for the terrain
    uint64_t slots;        // breaks ties, so that the order of the search does not matter
    uint32_t revisions[2];
    float time;
    float restitution, friction; // of the two surfaces together
} impact_forecast;

typedef ARRAY(impact_forecast) forecast_array;

// Two bodies that would meet in this step if they kept their velocities.
typedef struct approaching_pair {
    const body *bodies[2];
} approaching_pair;

// An impact that is being resolved.
typedef struct collision {
    struck_link ends[2];
    vec normal; // from the first to the second
    float mass, closing, restitution, friction;
    float normal_impulse, tangent_impulse;
} collision;

typedef int16_t i16x8 __attribute__((vector_size(16)));

// Up to eight stretches of fast bodies' paths, in one cell of the hash grid.
typedef struct path_group {
    // The pixels that each body covers on its stretch, from the cell's corner. What begins before the cell
    // begins at -1.
    i16x8 x0, y0, x1, y1;
    cell cell;
    uint32_t count;
    uint32_t next; // one more than the index of the next group in the bucket, or 0
    const body *bodies[LANES];
} path_group;

// A hash grid of the paths that lead too far for the grid of the awake set to find them.
typedef struct path_grid {
    ARRAY(path_group) groups;
    index_array buckets; // one more than the index of the newest group, or 0; the count is a power of two
    box bounds;          // the pixels of all paths
    int32_t cell_shift;  // a cell is 2 to this power px wide
} path_grid;

// An upright strip of the world, whose impacts one block resolves. See strips.c.
typedef struct strip {
    alignas(CACHE_LINE) span bands;
    int32_t left, right;  // px: it may strike the bodies that begin the step between these
    forecast_array queue; // a binary heap, earliest first
    ARRAY(collision) collisions;
    ARRAY(struck_body) struck;
    path_grid fast_paths;
    event_array hits;
    forecast_array postponed; // the impacts of bodies that it may not strike
    index_array departed;     // the awake bodies that it sent on paths too long for it to search
    bool out_of_memory;
} strip;

enum {
    WHOLE_WORLD // the index of the strip that may strike any body; the others follow it from left to right
};

typedef struct impact_state {
    index_array strays; // the awake bodies whose paths the pair search has not covered
    ARRAY(strip) strips;
    float strip_margin;          // px: a body that goes further sideways is left to the whole world's strip
    uint32_t first_running;      // the strip of this phase's first block
    index_array struck_sleepers; // indices of struck bodies in the whole world's strip
} impact_state;
