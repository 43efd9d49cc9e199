// Listing the pairs of bodies that touch or nearly touch.
#pragma once

#include "bodies/store/bodies.h"

#include <silt/query.h>

// Finds the pairs of bodies that pass `mask` and are at most `gap` px apart. The first `capacity` of them are
// written to `pairs`, whose stride must be aligned and must cover both ids. `count` gets the number found.
silt_status sl_bodies_close_pairs(const bodies *bodies, float gap, uint32_t mask, silt_pair *pairs,
                                  size_t stride, uint32_t capacity, uint32_t *count);
