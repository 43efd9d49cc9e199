// A light in the world. Its rays are lines of sight, so they pass glass and water and stop at rock and
// bodies.
#pragma once

#include "camera.h"

enum {
    LAMP_RAYS = 2048
};

typedef struct lamp {
    bool lit;
    silt_point at;
    float reach;
    silt_ray rays[LAMP_RAYS];
    silt_hit hits[LAMP_RAYS];
    float lengths[LAMP_RAYS]; // of the rays as last cast
    SDL_Texture *glow;        // a coarse picture of the light over the view; it goes with its renderer
} lamp;

// The world must be free.
silt_status lamp_cast(lamp *lamp, silt_world *world);

// Darkens the view, but for what the lamp lights.
void lamp_draw(lamp *lamp, SDL_Renderer *renderer, const camera *camera);
