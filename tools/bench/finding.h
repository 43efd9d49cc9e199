// One row of the benchmark's results: one engine, or one way of doing a job, on one scene.
#pragma once

#include "bench/peers.h"

// A figure that shows how well the work was done, or that it was the same work.
typedef struct evidence {
    const char *key;            // in JSON; null if there is none
    const char *before, *after; // its words in the table
    int decimals;
    double value;
} evidence;

typedef struct finding {
    const char *scene, *engine;
    const peer *peer; // null unless the engine is one
    uint32_t scale, threads, steps;
    uint64_t items; // bodies, particles, queries, or pixels that can move or burn
    double ms_per_step;
    const char *ratio_to; // the engine or scene that its time is compared with, or null
    double ratio;
    evidence evidence;
    uint64_t hash; // 0 unless it stepped a world of Silt's
    uint64_t awake_tiles;
} finding;

#define OWN_ENGINE "silt"
