// Listing the bodies with which one awake body may have contacts that involve a shape.
#pragma once

#include "bodies/solver/stepper.h"

// In px. A search allows for another body's move up to this length.
#define LONGEST_TRACKED_MOVE 64.0F

// Fills the `partners` of the body's band. `*next_pair` is the first of the band's pairs that has not been
// read, and bodies must come in the band's order. False means no memory.
bool sl_list_partners(const stepper *stepper, band *band, uint32_t index, uint32_t *next_pair);

// Returns what would be added to the move of `second`, as `first` sees it, if the one in front were stopped.
// Bodies that fall together land one upon another, within a single step.
vec sl_pair_jolt(const body *first, const body *second, float seconds);

bool sl_can_collide(const bodies *bodies, const body *a, const body *b);

// True if an offset gets shorter than `reach` while `move` is added to it.
bool sl_comes_near(vec offset, vec move, float reach);
