// Sleep for bodies that never become still, but get nowhere.
//
// The forces of loose pixels change in jumps, so a body whose place of rest lies at a jump chatters around
// it. A body that is wedged between stiff constraints may tremble too. Such a body is *lingering*: for
// seconds on end it stays within a pixel or so of one place. It then counts as still.
#pragma once

#include "bodies/solver/stepper.h"

// Looks at a body that has just been advanced in a sleep step. Returns true if it has lingered for long
// enough to sleep.
bool sl_has_lingered(const stepper *stepper, const body *body);

// Returns true if a body in matter has lingered for so long that it is about to sleep. It must then leave the
// powder alone, because grains that it loosened would land again and wake it.
bool sl_is_dozing(const bodies *bodies, const body *body, uint64_t step);
