// The live graph of time per phase.
#pragma once

#include "ink.h"
#include "stage.h"

enum {
    GRAPH_SAMPLES = 120,
    GRAPH_SERIES = MAX_PHASES // further phases are counted with the last
};

typedef struct graph {
    const char *names[GRAPH_SERIES];
    int series_count;
    float milliseconds[GRAPH_SAMPLES][GRAPH_SERIES]; // a ring
    uint64_t sample_count;
} graph;

// Adds the survey's step.
void graph_record(graph *graph, const survey *survey);

// The mean time of the latest steps.
float graph_step_milliseconds(const graph *graph);

// Draws it in the top right corner of `area`.
void graph_draw(const graph *graph, const ink *ink, SDL_FRect area);

// One of many colours that can be told apart.
uint32_t graph_color(int place);
