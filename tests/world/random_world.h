// Small random worlds in which every kind of body, joint, powder and liquid meets every other.
//
// A steel wall 1 px thick parts each world into two rooms, and some have a closed ring of bodies in the left
// one. Each room, and the ring, is filled with loose materials that are found nowhere else. So a pixel that
// crosses a wall or a body gives itself away.
#pragma once

#include "support/checks.h"

enum {
    LEFT_ROOM,
    RIGHT_ROOM,
    IN_RING,
    PLACES,
    MAX_LISTED_BODIES = 512, // with the shapes and their pieces
    MAX_RANDOM_BODIES = 128
};

typedef struct random_world {
    silt_world *world;
    uint64_t random;
    int32_t width, height;
    int32_t wall_x, wall_lean; // the wall is at x = wall_x + wall_lean * (y - height / 2) / 2
    uint32_t powders[PLACES], liquids[PLACES];
    silt_body ring;     // one of its bodies, or null
    silt_vec to_center; // from that body
    float ring_radius;  // to the centres of its bodies
    uint32_t body_count;
    silt_body bodies[MAX_RANDOM_BODIES];
    int rooms[MAX_RANDOM_BODIES];
} random_world;

random_world make_random_world(uint64_t seed, uint32_t threads);

// Does one random thing that a game might: a blast, a kick, a jump, a lift, or moving or adding a body.
void meddle_at_random(random_world *world);

// Stops the walkers, motors and kinematic bodies, so that nothing drives the world any more.
void stop_driving(random_world *world);

// Returns the room that a point is in, or PLACES if it is too near the wall to tell.
int room_of(const random_world *world, double x, double y);

// Returns how far a point lies outside the circle through the ring's bodies.
double distance_beyond_ring(const random_world *world, double x, double y);
