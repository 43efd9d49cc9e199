// A world that uses most features, and the inputs that go with it. It needs no test framework.
//
// Its inputs follow from the step count and the world alone, so it can be played on from any snapshot or
// checkpoint. Its own arithmetic is exact, so only the library's can differ from one machine to the next.
#pragma once

#include "../../tools/common/attempt.h"

#include <silt/silt.h>

enum {
    SHOWCASE_WIDTH = 600,
    SHOWCASE_HEIGHT = 400,
    DIORAMA_SIZE = 2 * SILT_TILE_SIZE
};

// The user data of the diorama's bodies.
enum {
    SHOWCASE_PEG = 1001, // static, at (64.25, 20.5)
    SHOWCASE_BOB,        // hangs from the peg by a rod
    SHOWCASE_WEIGHT,     // hangs from the bob by a spring, and from a point by a rope that breaks
    SHOWCASE_WHEEL,      // pinned, with a motor
    SHOWCASE_WALKER,
    SHOWCASE_LIFT, // kinematic, on a route
    SHOWCASE_SENSOR,
    SHOWCASE_SLEEPER,
    SHOWCASE_SHELL // a slow projectile
};

// Puts the diorama, which has one of each kind of thing, in the top-left corner of a world. Nothing in it
// reacts, so it keeps its matter.
silt_status showcase_furnish(silt_world *world);

// Stops at the first call that fails. `world` is set, and must be destroyed, even then.
silt_status showcase_create(const silt_host *host, silt_world **world);

silt_status showcase_play(silt_world *world, int steps);

// Null if no body has this user data.
silt_body showcase_find(const silt_world *world, uint64_t user_data);
