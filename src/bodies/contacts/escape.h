// Freeing a body whose centre is in a solid pixel.
#pragma once

#include "bodies/solver/stepper.h"

// Keeps a buried body's contacts with the terrain from the last step, as contacts that never push. They tell
// it which side of those surfaces it was on.
void sl_keep_buried_contacts(const stepper *stepper, band *band, uint32_t index);

// Moves a buried body toward open space on its own side of every wall, without giving it any velocity. If
// there is none, it stays where it is.
void sl_escape_terrain(const stepper *stepper, body *body);
