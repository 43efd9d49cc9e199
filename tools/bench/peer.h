// The interface that each peer implements, and the helpers that peers share. A peer is another engine to
// compare with. Each gets the same box of circles and the best settings known for it.
#pragma once

#include "bench/workloads.h"

enum {
    PEER_NOTE_SIZE = 512,
    PEER_WALL_THICKNESS = 100, // px
    PEER_WALLS = 4
};

#define PEER_STEP_SECONDS (1.0F / 60)

#define NO_CIRCLE UINT32_MAX

// Each query returns the index of a circle, or NO_CIRCLE.
typedef struct peer_queries {
    uint32_t index_kinds;
    // Returns null if memory runs out.
    void *(*create)(const circle *circles, uint32_t count, uint32_t index_kind);
    uint32_t (*cast)(void *index, silt_point from, silt_point to);
    uint32_t (*nearest)(void *index, silt_point at, float range_to_edge, uint32_t mask);
    void (*destroy)(void *index);
} peer_queries;

typedef struct peer {
    const char *name;
    // Describes how the engine was built, as far as it reveals that, and how it is configured.
    void (*describe)(char note[PEER_NOTE_SIZE]);
    // Returns whether it can run this box on that many threads.
    bool (*supports)(const circle_box *box, uint32_t threads);
    // Returns null if memory runs out.
    void *(*create)(const circle_box *box, uint32_t threads);
    void (*step)(void *simulation);
    silt_point (*position)(const void *simulation, uint32_t index);
    void (*destroy)(void *simulation);
    const peer_queries *queries;                            // or null
    float (*angle)(const void *simulation, uint32_t index); // null if it runs only circles
} peer;

// Returns one of the PEER_WALLS rectangles that enclose the box.
silt_rect peer_wall(const circle_box *box, int side);

// Returns the path of the library that exports `symbol`.
const char *peer_library(const char *symbol);
