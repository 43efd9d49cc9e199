// Finding the bodies that may overlap a box of pixels.
#pragma once

#include "bodies/store/bodies.h"

// Does what sl_set_visit does, over every set. Projectiles have no grid, so each of them is tested.
bool sl_bodies_visit_except(const bodies *bodies, uint32_t skipped, box pixels, body_visitor *visit,
                            void *context);

// Visits only the bodies that take up room, which excludes sensors and projectiles.
bool sl_bodies_visit(const bodies *bodies, box pixels, body_visitor *visit, void *context);

enum {
    BURYING_BODIES = 16 // no packing puts this many over one point, unless they were made in a heap
};

// Returns true if the bounding squares of BURYING_BODIES bodies cover a body's centre. Whoever would
// otherwise visit all of its neighbours asks this first, so that a heap does not cost the square of its size.
bool sl_body_is_buried(const bodies *bodies, const body *body);
