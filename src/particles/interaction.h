// The records that the particles exchange with the rest of the world during a step.
#pragma once

#include "base/maths.h"

// What the liquid does to one body in a step.
typedef struct immersion {
    uint32_t slot;
    vec impulse;           // of the pressure
    float angular_impulse; // about its centre; zero if pressure does not turn it
    vec current;           // the liquid's velocity around it
    float density;         // of the liquid, times the fraction of the body's rim that is in it
    float viscosity;
    float full_density; // of particle liquid, however little of the body is in it
} immersion;

// A deferred command is a change that a worker finds during the move, and that is carried out after it.
typedef enum command_kind {
    COMMAND_SETTLE,             // it has come to rest, or is inside terrain, and is to become pixels
    COMMAND_REACT_WITH_PIXEL,   // it can react with the pixel `at`
    COMMAND_REACT_WITH_PARTICLE // it can react with the particle `other`
} command_kind;

typedef struct particle_command {
    command_kind kind;
    uint32_t index, other;
    cell at;
} particle_command;
