// Keeping bodies from passing through shapes when the solver sends them where no contact was looked for.
#pragma once

#include "bodies/solver/stepper.h"

// Lists an awake body among its band's strays if it leaves the path that its velocity foretold, or is thin
// and moves. Its sweep against the terrain must be done.
void sl_note_stray(const stepper *stepper, band *band, uint32_t index);

// Corrects the motions of the strays, and of the bodies that they would cross.
void sl_sweep_pairs(stepper *stepper);
