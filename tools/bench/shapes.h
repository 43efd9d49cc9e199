// The benchmark scenes of shapes, and the outline of their bodies for any engine.
#pragma once

#include "bench/workloads.h"

enum {
    BENCH_PICTURE = 32 // px: holds any of the bodies, with its centre in the middle
};

void arrange_rubble(circle_box *box, uint32_t scale);
void arrange_pyramid(circle_box *box, uint32_t scale);

// The distance from a rock's centre to its outline in a direction, in px.
double rock_reach(const circle *rock, double direction);

// Creates one of a box's bodies as a shape.
silt_status create_bench_shape(silt_world *world, const silt_body_def *def, body_form form,
                               const circle *body);

// Sets a body's `at` and `angle` from where its shape is now.
void read_bench_shape(const silt_shape_state *state, circle *body);

// Takes a point that is measured from the body's centre, before it is turned.
bool form_covers(body_form form, const circle *body, double x, double y);
