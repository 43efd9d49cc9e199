// The hash of all the slots, with their cached contacts.
#pragma once

#include "bodies/store/bodies.h"

// It covers their components, but not the joints.
uint64_t sl_bodies_hash(bodies *bodies);
