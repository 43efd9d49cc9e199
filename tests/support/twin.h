// Seeded random worlds, with a plain copy of what is in them for brute force to search.
#pragma once

#include "support/checks.h"

enum {
    TWIN_SIZE = 320, // px a side
    TWIN_BODIES = 500,
    TWIN_SEEDS = 6
};

typedef struct twin {
    silt_world *world;
    uint64_t random;
    silt_rect rect; // of the world, which holds it all
    silt_pixel *pixels;
    uint32_t count;
    silt_body ids[TWIN_BODIES];
    silt_body_def defs[TWIN_BODIES];
} twin;

// It has awake, sleeping, static, new and removed bodies of many sizes, sensors and projectiles. Odd seeds
// lie in the far corner of the largest world. The edges are open.
twin *twin_create(uint64_t seed);
void twin_destroy(twin *twin);

// A point up to `margin` px outside the twin's rectangle.
silt_point twin_point(twin *twin, double margin);

// True if queries with this mask see body `index`.
bool twin_sees(const twin *twin, uint32_t index, uint32_t mask);

// Takes coordinates within the rectangle.
bool twin_stops(const twin *twin, int32_t x, int32_t y, uint32_t stops);

// Returns the fraction of its move at which a circle first touches a pixel. That is 0 if it starts in one,
// and over 1 if it touches none.
double twin_cast_pixels(const twin *twin, const silt_ray *ray);

double distance(silt_point a, silt_point b);
silt_point position_of(const silt_world *world, silt_body body);

silt_body_def of_type(uint32_t type, double x, double y, float radius);
silt_body_def shot_from(double x, double y, float vx, float vy);
silt_joint_def joint_of(uint32_t kind, silt_body body, silt_body other);
silt_joint join(silt_world *world, silt_joint_def def);
silt_joint hang(silt_world *world, uint32_t kind, silt_body body, double x, double y);

// What some steps reported of one kind.
typedef struct event_log {
    uint32_t count;
    silt_event events[512];
} event_log;

event_log run_logging(silt_world *world, int steps, uint32_t kind);
