// Finding the bodies that may overlap a box of pixels.
#pragma once

#include "bodies/store/bodies.h"

// Does what sl_set_visit does, over every set. Projectiles have no grid, so each of them is tested.
bool sl_bodies_visit_except(const bodies *bodies, uint32_t skipped, box pixels, body_visitor *visit,
                            void *context);

// Visits only the bodies that take up room, which excludes sensors and projectiles.
bool sl_bodies_visit(const bodies *bodies, box pixels, body_visitor *visit, void *context);

// No packing puts this many bodies over one point, unless they were made in a heap. Whoever visits all of a
// body's neighbours stops there, so that a heap does not cost the square of its size.
enum {
    BURYING_BODIES = 16
};
