// Copying the bodies of an area from one world to another, with all that belongs to them.
#pragma once

#include "bodies/store/bodies.h"

// Some bodies, by rising slot. Each key is a slot, and the values are the owner's to use.
typedef ARRAY(sort_entry) selection;

// Selects the bodies whose centres lie in a box. False means no memory. It must be freed either way.
bool sl_bodies_select(const bodies *bodies, box pixels, selection *selection);

// Adds copies of the bodies whose centres lie in a box and of the joints that have no other body, moved by
// `shift` px, or fails and adds none. They are awake, and remember their contacts with one another and with
// the terrain, so that a pile does not sag.
silt_status sl_bodies_transplant(bodies *to, const bodies *from, box pixels, cell shift);
