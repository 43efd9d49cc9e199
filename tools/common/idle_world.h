// Worlds in which a few bodies move beside many things that do nothing.
#pragma once

#include <silt/silt.h>

typedef enum idle_kind {
    IDLE_SLEEPERS,
    IDLE_STATICS,
    IDLE_SENSORS,   // each has a sleeper inside it
    IDLE_REPORTERS, // sleepers that report liquid
    IDLE_WALKERS,
    IDLE_ROUTES, // kinematic bodies that have a route, and a speed of 0
    IDLE_JOINTS, // each hangs a sleeper from the world
    IDLE_TILES,
    IDLE_PARTICLES, // no step is taken among these
    IDLE_KIND_COUNT
} idle_kind;

enum {
    IDLE_LEFT = 1024 // px: the idle things lie to the right of this, and the moving bodies far to its left
};

typedef struct idle_world {
    silt_world *world;
    idle_kind kind;
    uint32_t count, replaced;
    silt_body *bodies; // of each idle thing that has one
} idle_world;

// Makes the world, and steps it until the idle things sleep. It must be destroyed after a failure too.
silt_status idle_world_create(idle_world *idle, const silt_host *host, idle_kind kind, uint32_t count);
void idle_world_destroy(idle_world *idle);

// Removes the oldest of the idle things, and makes it again in the same place.
silt_status idle_world_replace_one(idle_world *idle);

// Returns the centre of an idle thing.
silt_point idle_place(idle_kind kind, uint32_t index);
