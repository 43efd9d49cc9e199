// The phases that lift pixels into particles by themselves, within the splash budget.
//
// Liquid is lifted at a breach, in the way of a current or a fast body, and where it lies on particles. All
// that stands on lifted liquid goes too. It settles again only at a lower speed than lifts it, so the two
// forms do not flicker. Powder is lifted where a current scours it.
#pragma once

#include "coupling/coupling.h"

// False means no memory, and then some pixels have stayed as they were.
bool sl_lift_disturbed_pixels(coupling *coupling);

// Lifts the liquid ahead of some bodies that are crossing its surface at speed. False means no memory.
bool sl_lift_before_bodies(coupling *coupling, const index_array *slots);
