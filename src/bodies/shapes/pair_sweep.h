// Keeping bodies from passing through shapes when the solver sends them where no contact was looked for.
#pragma once

#include "bodies/solver/stepper.h"

// Lists the strays of a band: the bodies that leave the path that their velocity foretold, or are thin and
// move. Its sweep against the terrain must be done.
void sl_list_strays(const stepper *stepper, band *band);

// Corrects the motions of the strays, and of the bodies that they would cross.
void sl_sweep_pairs(stepper *stepper);
