// Copying the bodies of an area from one world to another, with all that belongs to them.
#pragma once

#include "bodies/store/bodies.h"

// A list of bodies in order of slot. Each key is a slot, and the caller may use the values freely.
typedef ARRAY(sort_entry) selection;

// Selects the bodies whose centres lie in a box. Returns false if memory runs out. The selection must be
// freed either way.
bool sl_bodies_select(const bodies *bodies, box pixels, selection *selection);

// Copies the bodies whose centres lie in a box, moved by `shift` px. A joint is copied if all of its bodies
// are. On failure nothing is added. The copies are awake, and keep their cached contacts with one another and
// with the terrain, so that a pile does not sag. `material_ids` is as in sl_shape_import.
silt_status sl_bodies_transplant(bodies *to, const bodies *from, box pixels, cell shift,
                                 const uint8_t *material_ids);
