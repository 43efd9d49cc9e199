// The benchmark scenes of shapes, and the outline of their bodies for any engine.
#pragma once

#include "bench/workloads.h"

void arrange_rubble(circle_box *box, uint32_t scale);
void arrange_pyramid(circle_box *box, uint32_t scale);

// The distance from a rock's centre to its outline in a direction, in px.
double rock_reach(const circle *rock, double direction);

// Creates one of a box's bodies as a shape.
silt_status create_bench_shape(silt_world *world, const silt_body_def *def, body_form form,
                               const circle *body);

// Sets a body's `at` and `angle` from where its shape is now.
void read_bench_shape(const silt_shape_state *state, circle *body);

// The percentage of the covered pixels that two bodies cover. Returns NaN if memory runs out.
double shape_overlap_percent(const circle_box *box, const circle *bodies);
