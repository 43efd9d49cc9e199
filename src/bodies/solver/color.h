// Colouring a band's contacts, so that those of one colour share no body.
#pragma once

#include "jobs/kernel.h"

// A job on the running bands. It gives each contact a place in the contact cache and a lane in the band's
// `lanes`, and adds its bodies to the solver. If memory runs out, no contact gets a lane.
DECLARE_KERNEL(sl_color_contacts);
