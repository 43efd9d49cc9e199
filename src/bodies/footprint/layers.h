// What a footprint is made of. footprint.h has the questions that can be asked of one.
#pragma once

#include "bodies/shapes/pose.h"

// A pixel is in a layer if its centre lies within the body, once that has been grown or shrunk by a margin.
// Each layer holds all those after it. The margins given here are those of a circle.
typedef enum footprint_layer {
    LAYER_HALO, // 1.5 px out: the pixels that touch it
    // Half a pixel's diagonal out. Powder keeps out of this, so sand that closes around a body does not
    // squeeze it.
    LAYER_SKIN,
    LAYER_EXACT, // liquid and gas keep out of this
    LAYER_CORE,  // 0.25 px in: they are driven out of this, so a body that only trembles moves none of them
    LAYER_PORE,  // 0.55 px in: liquid comes this close where a pebble touches something
    LAYER_PORE_CORE, // 0.75 px in: and there it is driven out of this
    LAYER_DEEP,      // 1 px in: further than a contact lets a body sink into what it rests on
    LAYER_COUNT
} footprint_layer;

#define HALO_MARGIN 1.5F // px

// The 64 pixels of one row, in every layer.
typedef struct footprint_row {
    uint64_t layers[LAYER_COUNT];
} footprint_row;

enum {
    CACHED_BAND_ROWS = 16,
    CACHED_BANDS = 4
};

// The rows of a shape that were last asked for. A band of rows costs little more to rasterise than one.
typedef struct row_cache {
    cell corners[CACHED_BANDS]; // the first pixel of each band
    uint32_t filled;            // a bit for each band that holds anything
    footprint_row rows[CACHED_BANDS][CACHED_BAND_ROWS];
} row_cache;

#define MAX_SWEEP 64.0F // px a step: a longer wake is cut short

struct footprint;

// Rasterises up to TILE rows of 64 pixels of a shape, from `first` rightward and down.
typedef void polygon_rasterizer(const struct footprint *polygon, cell first, int32_t count,
                                footprint_row *rows);

// A body at some place, which need not be where it is.
typedef struct footprint {
    const body *body;
    pose pose;  // its shape is null for a circle
    vec moved;  // px in the last step
    vec turned; // the cosine and the sine of the angle through which a shape turned in that step
    // In px: the furthest that any part of a shape went in that step. It is 0 if that leaves no wake.
    float sweep;
    polygon_rasterizer *rasterize;
    row_cache *cache; // or null; it changes no result
} footprint;

// A straight piece of a body's outline. Its points are offsets from the body's centre, on the world's axes.
typedef struct outline_edge {
    vec from, to;
    vec normal;  // pointing out, and as long as the edge
    vec outside; // a point off its middle that is past the gap which pixels leave around a body
} outline_edge;

#define OUTSIDE_DISTANCE 1.25F   // px
#define OUTLINE_EDGE_LENGTH 3.0F // px: about that of the edges, while they are few enough

enum {
    MAX_OUTLINE_EDGES = 256
};
