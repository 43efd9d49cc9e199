// Tracing the outline of a mask of pixels, as polygons that have no staircases.
#pragma once

#include "base/array.h"
#include "base/maths.h"

// Rows of bits, whose bit 0 is the leftmost. All around them is empty.
typedef struct bitmap {
    const uint64_t *rows;
    int32_t words, height; // a row has `words` words
} bitmap;

static inline bool bitmap_has(const bitmap *bitmap, cell at)
{
    return (uint32_t)at.y < (uint32_t)bitmap->height && (uint32_t)at.x < (uint32_t)bitmap->words * 64 &&
           bitmap->rows[at.y * bitmap->words + (at.x >> 6)] >> (at.x & 63) & 1;
}

// One side of a polygon. An outer polygon runs clockwise on screen, and that of a hole runs the other way.
// The edges of a polygon follow one another in their array.
typedef struct edge {
    vec from, to;
    vec normal;        // of unit length, pointing out of the pixels
    vec before, after; // the normals of the edges that meet it at `from` and at `to`
} edge;

typedef ARRAY(edge) edge_array;

// The working memory of tracing. It starts as zeros, and may be used many times.
typedef struct tracer {
    heap *heap;
    ARRAY(uint64_t) visited; // a bit for each pixel whose top side has been traced
    ARRAY(struct run) runs;
    ARRAY(struct vertex) vertices, cut;
    edge_array edges; // the result, in the bitmap's coordinates
} tracer;

// Traces every polygon of a bitmap. Pixels that share only a corner are joined. False means no memory.
bool sl_trace_outline(tracer *tracer, const bitmap *bitmap);

// Traces only the edges within a square, which runs from `min` to `max` along both axes. Where the outline
// leaves the square it is cut at a point that depends only on the pixels within OUTLINE_REACH px, so the
// outlines of neighbouring squares meet. The limits must not be multiples of 0.5.
bool sl_trace_outline_within(tracer *tracer, const bitmap *bitmap, float min, float max);

enum {
    OUTLINE_REACH = 15
};

void sl_tracer_free(tracer *tracer);
