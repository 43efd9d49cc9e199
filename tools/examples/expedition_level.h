// The expedition's level: its land, and the things that stand in it.
#pragma once

#include <silt/silt.h>

// The size of the level, and the places of its obstacles from left to right, in px.
enum {
    LEVEL_WIDTH = 2560,
    LEVEL_HEIGHT = 448,
    CLIFF_X = 330,
    LAKE_LEFT = 500,
    ARCH_X = 640, // a rock that hangs into the lake
    LAKE_RIGHT = 790,
    TUNNEL_LEFT = 860,
    BARRICADE_X = 930,
    WALL_X = 1150, // it has a keg of gunpowder at its foot
    PRESS_X = 1330,
    TUNNEL_RIGHT = 1380,
    BUGGY_X = 1450,
    GOAL_X = 2440,

    LAKE_LEVEL = 310,
    TUNNEL_FLOOR = 308,
    TUNNEL_HEIGHT = 40,
    SHAFT_HEIGHT = 76 // of the press, over the tunnel
};

// The user data of the bodies.
enum {
    THING_OTHER,
    THING_HERO,
    THING_MEDKIT,
    THING_GRENADE,
    THING_BUGGY
};

// Collision categories.
enum {
    CATEGORY_OTHER = 1,
    CATEGORY_HERO = 2,
    CATEGORY_BUGGY = 4
};

typedef struct cast {
    silt_body hero, press, chassis, goal;
    silt_joint axles[2];
} cast;

// Makes a world with the level in it, and stores the ids of what the game controls in `cast`.
silt_world *level_create(cast *cast);

int32_t level_ground(int32_t x);

// Where the centre of the press is at a step.
silt_point level_press_position(uint32_t step);
