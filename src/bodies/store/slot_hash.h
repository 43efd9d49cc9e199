// The hash of all the slots, with their cached contacts.
#pragma once

#include "bodies/store/bodies.h"

// It does not cover the components.
uint64_t sl_bodies_hash(bodies *bodies);
