// The benchmark scenes in which a game keeps acting on the world. Each has one function that fills a field,
// and one that acts on it after each step.
#pragma once

#include <silt/silt.h>

enum {
    SKIRMISH_WIDTH = 1280,
    SKIRMISH_HEIGHT = 576,
    STORM_WIDTH = 3000,
    STORM_HEIGHT = 700
};

// An ordinary frame of a small game: walkers wade through a pool, a tower burns, sand and water trickle onto
// some balls, and a grenade goes off every second.
silt_status build_skirmish(silt_world *world, silt_rect field);
silt_status act_in_skirmish(silt_world *world, silt_rect field, uint64_t step);

// Rain falls on rough ground, and gathers in puddles.
silt_status build_storm(silt_world *world, silt_rect field);
silt_status act_in_storm(silt_world *world, silt_rect field, uint64_t step);
