// Giving a body other pixels, and describing the pieces that break off it.
#pragma once

#include "bodies/store/bodies.h"

// Returns the definition of a body whose shape is `piece`, which has the same picture as the shape in `slot`.
// Its pixels are where they are now, and move as they do now.
silt_body_def sl_describe_piece(const bodies *bodies, uint32_t slot, const shape *piece);

// Replaces a body's shape with another of the same picture, and wakes it. Its pixels and its joints stay
// where they are in the world. There must be room for one more body of its type: see sl_bodies_make_room.
void sl_bodies_reshape(bodies *bodies, uint32_t slot, shape *shape);
