// Explosions: a crater, what flies out of it, and a push on the bodies and particles nearby.
#pragma once

#include "coupling/coupling.h"

// The caller's array for the bodies that are hit. If `count` is null, none are listed.
typedef struct hit_list {
    silt_blast_hit *hits;
    size_t stride;
    uint32_t capacity, *count;
} hit_list;

extern const silt_blast sl_default_blast;

// `material` is the explosive that goes off, or air. `removed` may be null. If the call fails, nothing has
// changed, unless memory ran out only for a shape or a loose piece, which then stays as it was.
silt_status sl_explode(coupling *coupling, const silt_blast *blast, uint32_t material, silt_tally *removed,
                       hit_list list);

// Sets off the explosive at and around a pixel. False means no memory.
bool sl_detonate(coupling *coupling, cell pixel, float radius, uint32_t material);

// Sets off the explosive pixels that the last cellular step changed. False means no memory.
bool sl_detonate_pixels(coupling *coupling);
