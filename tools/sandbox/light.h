// A point light. It casts line-of-sight rays, which pass through glass and water and stop at rock and bodies.
#pragma once

#include "camera.h"

enum {
    LIGHT_RAYS = 2048
};

typedef struct light {
    bool enabled;
    silt_point position;
    float range;
    silt_ray rays[LIGHT_RAYS];
    silt_hit hits[LIGHT_RAYS];
    float lengths[LIGHT_RAYS]; // how far each ray travelled when it was last cast
    SDL_Texture *light_map;    // a low-resolution light map of the view, destroyed with its renderer
} light;

// Casts the rays. The world must be idle.
silt_status light_cast_rays(light *light, silt_world *world);

// Darkens the view, except where the light reaches.
void light_draw(light *light, SDL_Renderer *renderer, const camera *camera);
