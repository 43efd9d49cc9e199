// What the particles' tests share.
#pragma once

#include "support/checks.h"

// A world in which liquid keeps the form that it is given in.
silt_world *new_tank(int32_t width, int32_t height, uint32_t particle_size);

void pour(silt_world *world, uint32_t material, int32_t x, int32_t y, int32_t width, int32_t height);
void emit(silt_world *world, uint32_t material, silt_point at, silt_vec velocity);

// Of the particles of one material in a rectangle.
typedef struct crowd {
    int count, pixels;
    double x, y; // the means
    double right, fastest, mean_speed;
} crowd;

crowd crowd_in(const silt_world *world, uint32_t material, silt_rect rect);
crowd crowd_of(const silt_world *world, uint32_t material);

// Pixels in the terrain, and those that particles carry.
int amount_of(const silt_world *world, uint32_t material);

// For the caller to free.
silt_particle *read_particles(const silt_world *world, silt_rect rect, uint32_t *count);

// Gives the steps taken until no particle is left and nothing is awake, and fails if that is over `most`.
int run_until_settled(silt_world *world, int most);

silt_tally explode(silt_world *world, double x, double y, float radius, float debris);
