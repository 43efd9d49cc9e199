// Finding where the motion of a step takes a corner of one outline too far behind an edge of another.
//
// The motion is cut into legs that turn so little that corners move in straight lines.
#pragma once

#include "bodies/shapes/collider.h"

// In px: how deep a corner may get. That is more than contacts allow, and less than half of the thinnest
// wall.
#define SWEEP_DEPTH 0.4F

// A corner that gets too deep.
typedef struct crossing {
    float time;   // the fraction of the leg; over 1 if there is none
    float excess; // px by which it ends too deep
    vec normal;   // out of the second collider, along the world's axes
    position at;  // where the corner ends
} crossing;

// A collider, with its poses at both ends of a leg.
typedef struct leg {
    const collider *collider;
    pose poses[2];
} leg;

// Returns into how many legs a turn, in radians, of a shape must be cut.
int32_t sl_leg_count(float turn, float radius);

// Returns the earliest crossing at which a corner gets over `depth` px deep. Either collider may be a circle,
// which crosses only when its centre does.
crossing sl_first_crossing(const leg *first, const leg *second, float depth);
