// The live graph of time per phase.
#pragma once

#include "painter.h"
#include "simulation.h"

enum {
    GRAPH_SAMPLES = 120,
    GRAPH_SERIES = MAX_PHASES // further phases are counted with the last
};

typedef struct graph {
    const char *names[GRAPH_SERIES];
    int series_count;
    float milliseconds[GRAPH_SAMPLES][GRAPH_SERIES]; // a ring buffer
    uint64_t sample_count;
} graph;

// Records the phase times of the latest step.
void graph_record(graph *graph, const world_info *info);

// The mean time of the latest steps.
float graph_step_milliseconds(const graph *graph);

// Draws it in the top right corner of `area`.
void graph_draw(const graph *graph, const painter *painter, SDL_FRect area);

// Returns a colour from a palette whose entries are easy to tell apart.
uint32_t graph_color(int index);
