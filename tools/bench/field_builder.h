// The strokes from which the mixed benchmark scenes are built. Places are measured from the corner of a
// field.
#pragma once

#include <silt/silt.h>

// Once a call fails, `status` keeps the failure and later calls are skipped.
typedef struct field_builder {
    silt_world *world;
    int32_t left; // of the field
    uint64_t random;
    silt_status status;
} field_builder;

#define ATTEMPT(builder, call) ((builder)->status = (builder)->status == SILT_OK ? (call) : (builder)->status)

// Returns the builder's next random number. Every machine gets the same ones.
float field_random(field_builder *builder, float min, float max);

// `fill` is the fraction of the pixels that are painted.
void field_paint(field_builder *builder, uint32_t material, float fill, silt_rect rect);

// Scatters rocks over an area. Each is a chain of overlapping discs, up to `radius` px in size.
void field_scatter_rocks(field_builder *builder, silt_rect area, int count, float radius);

// Fills a rectangle with particles of water.
void field_pour(field_builder *builder, silt_rect rect, silt_vec velocity);

void field_explode(field_builder *builder, silt_point at, float radius, float debris);
