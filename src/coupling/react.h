// The phase that carries out the reactions in which particles take part.
#pragma once

#include "coupling/coupling.h"

// An explosive pixel or particle that a reaction has changed.
typedef struct detonation {
    cell at;
    float radius;
    uint32_t material;
} detonation;

// Like the cellular step, this sets off at most one blast in a tile.
typedef struct detonations {
    cell_map tiles;
    ARRAY(detonation) list;
} detonations;

// Carries out the reactions that the particles' last move found. Their products are appended to the
// particles. False means no memory, and then some reactions have not happened.
bool sl_react_particles(coupling *coupling, detonations *lit);

// Sets off the blasts, and frees the list. False means no memory.
bool sl_set_off_detonations(coupling *coupling, detonations *lit);
