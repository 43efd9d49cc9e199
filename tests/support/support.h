// What the suites share. Everything here goes through the public header, and fails the test if a call does.
#pragma once

#include <silt/silt.h>

#include <criterion/criterion.h>
#include <math.h>

#define OK(call) cr_assert_eq(call, SILT_OK, "%s: %s", #call, silt_error_message())
#define NEAR(value, expected, tolerance) assert_near(value, expected, tolerance, #value)

#define GRAVITY 400.0
#define RATE 60

void assert_near(double value, double expected, double tolerance, const char *what);

// A seeded stream of numbers from `least` up to `most`.
double uniform(uint64_t *state, double least, double most);

silt_world_config config_for(int32_t width, int32_t height);
silt_world *world_from(const silt_world_config *config, uint32_t threads);
silt_world *new_world(int32_t width, int32_t height);
silt_world *new_weightless_world(int32_t width, int32_t height);

void run(silt_world *world, int steps);
silt_stats stats_of(const silt_world *world);

// Gives the steps taken until nothing is awake, and fails if that is over `most`.
int run_until_rest(silt_world *world, int most);

void paint(silt_world *world, uint32_t material, int32_t x, int32_t y, int32_t width, int32_t height);
void paint_disc(silt_world *world, uint32_t material, double x, double y, float radius);
void sprinkle(silt_world *world, uint32_t material, silt_rect rect, float fill);

// A closed wall 1 px thick whose pixels touch only at their corners.
void paint_diamond(silt_world *world, int32_t x, int32_t y, int32_t reach);

silt_pixel pixel_at(const silt_world *world, int32_t x, int32_t y);
silt_rect whole(const silt_world *world);

typedef struct census {
    int count;
    double x, y;                  // the mean of the centres
    int left, top, right, bottom; // the outermost pixels
} census;

census count_in(const silt_world *world, uint32_t material, silt_rect rect);
int count_of(const silt_world *world, uint32_t material);

uint32_t define(silt_world *world, const char *name, uint32_t kind, float density);

silt_body_def ball(double x, double y, float radius);
silt_body add(silt_world *world, silt_body_def def);
silt_body_state state_of(const silt_world *world, silt_body body);
double speed_of(silt_body_state state);
