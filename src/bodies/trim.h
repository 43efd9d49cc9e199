// Giving back the memory that a spike in the number of bodies, contacts or events took.
#pragma once

#include "bodies/store/bodies.h"

// Call this at the start of a step, before its working memory is used. It changes no result.
void sl_bodies_trim(bodies *bodies);
