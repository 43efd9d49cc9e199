// The expedition's rules. All that they remember is the world's user data, so a checkpoint or a snapshot of
// the world is one of the whole game.
#pragma once

#include "expedition_level.h"

enum {
    FULL_HEALTH = 100,
    FULL_FUEL = 60,    // steps of flight
    FULL_BREATH = 360, // steps under water
    MAX_GRENADES = 4   // in the air at once
};

typedef enum harm {
    HARM_FIRE,
    HARM_BLAST,
    HARM_FALL,
    HARM_CRUSHING,
    HARM_DROWNING,
    HARM_KINDS
} harm;

// Its bytes are hashed, so it has no padding.
typedef struct game {
    cast cast;
    silt_joint seat; // holds the hero in the buggy; null while on foot
    silt_body grenades[MAX_GRENADES];
    uint32_t fuses[MAX_GRENADES]; // steps left
    uint32_t step, keys;          // the keys are those of the last step
    int32_t facing;               // 1 for right, or -1
    uint32_t fuel, breath;
    uint32_t flying, won; // 0 or 1
    float health;
    float harms[HARM_KINDS]; // the health lost to each

    // For the summary.
    uint32_t steps_flown, steps_swum, steps_driven;
    uint32_t pixels_burnt, grenade_blasts, powder_blasts, medkits;
} game;

silt_world *game_create(void);
game game_of(const silt_world *world);

// Plays one step with the KEY_ bits that are down.
void game_step(silt_world *world, uint32_t keys);

silt_body_state game_hero(const silt_world *world, const game *game);
bool game_is_swimming(const silt_world *world, const game *game);
