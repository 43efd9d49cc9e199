// What a walker does among loose pixels: it wades through powder, and climbs out of liquid.
#pragma once

#include "bodies/store/bodies.h"

// How a body is about to move, if nothing stops it.
typedef struct body_intent {
    vec velocity;
    float wading; // as in silt_gait; 1 for any other body
    bool on_foot; // it is a walker on the terrain, and the rest apply
    float step;   // px that it can step up
    float ankle;  // px under its centre, below which it steps onto what it meets
} body_intent;

body_intent sl_body_intent(const bodies *bodies, const body *body, const step_rules *rules);

// True if a walker is off the ground and is pressing against terrain in the direction that it wants to go.
bool sl_walker_seeks_bank(const bodies *bodies, const body *body);

// Has such a walker, which lies `depth` px deep in liquid, spring up onto the bank if that is low enough.
void sl_walker_climb_bank(const bodies *bodies, body *body, const step_rules *rules, float depth);
