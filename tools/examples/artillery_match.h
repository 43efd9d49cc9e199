// A match of artillery. People and the computer alike play it by holding keys.
#pragma once

#include "artillery_land.h"
#include "window.h"

enum {
    SOLDIERS = 6, // the even ones are Red's, and the odd ones Blue's
    FULL_HEALTH = 100,
    FULL_CHARGE = 75 // steps
};

#define GRAVITY 400.0F
#define SOLDIER_RADIUS 8.0F
#define SHOT_RADIUS 3.0F
#define MAX_SHOT_SPEED 700.0F // px/s
#define AIM_RATE 0.025F       // radians a step
#define MAX_ELEVATION 1.5F    // radians: just short of straight up

extern const uint32_t TEAM_COLORS[2];

typedef struct soldier {
    silt_body body; // null once it is out
    float health;
    float facing;    // 1 for right and -1 for left
    float elevation; // radians above the horizontal
} soldier;

typedef enum phase {
    PHASE_MOVING,
    PHASE_FLYING,   // a shot is under way
    PHASE_SETTLING, // the turn ends when all is at rest
    PHASE_OVER
} phase;

typedef struct match {
    silt_world *world;
    soldier soldiers[SOLDIERS];
    uint32_t last_of_team[2], active;
    phase phase;
    uint32_t turn, phase_steps;
    uint32_t keys;   // the keys that were down in the last step
    uint32_t charge; // for how many steps the trigger has been held
    bool grenade;    // a grenade bounces until its fuse ends; a shell explodes on its first hit
    silt_body shot;
    silt_joint rope;
    uint32_t craters, swings, soakings;
} match;

void match_start(match *match);
void match_step(match *match, uint32_t keys);

// How many of a team are left.
uint32_t match_team_size(const match *match, uint32_t team);

silt_point soldier_position(const match *match, const soldier *soldier);
silt_vec soldier_aim(const soldier *soldier);

// Finds the point where a rope would attach along the soldier's aim. Returns false if there is none in range.
bool match_find_rope_anchor(const match *match, const soldier *soldier, silt_point *anchor);
