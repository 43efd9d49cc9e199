// Other engines, each given the same box of circles and the best settings known for it.
#pragma once

#include "bench/workloads.h"

enum {
    PEER_NOTE_SIZE = 512,
    PEER_WALL_THICKNESS = 100, // px
    PEER_WALLS = 4
};

#define PEER_STEP_SECONDS (1.0F / 60)

typedef struct peer {
    const char *name;
    // Says how it was built, as far as the library tells, and how it is set up.
    void (*describe)(char note[PEER_NOTE_SIZE]);
    // Whether it can run this box on that many threads.
    bool (*takes)(const circle_box *box, uint32_t threads);
    // Gives null if memory runs out.
    void *(*create)(const circle_box *box, uint32_t threads);
    void (*step)(void *simulation);
    silt_point (*position)(const void *simulation, uint32_t index);
    void (*destroy)(void *simulation);
} peer;

// Those that were installed when this program was built. The list ends with null.
extern const peer *const PEERS[];

// For the peers' own files.

extern const peer CHIPMUNK_PEER, BOX2D_PEER, LIQUIDFUN_PEER;

silt_rect peer_wall(const circle_box *box, int side);

// The file that holds a peer's exported function.
const char *peer_library(const char *symbol);
