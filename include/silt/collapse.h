/// Turning terrain into shapes, and shapes into terrain.
///
/// With `collapse` on in silt_world_config, this happens by itself. Solid pixels are joined at their edges
/// and corners, and powder joins nothing. When a removal parts them, each piece falls unless it is held: by
/// an indestructible pixel, by the edge of the world, or by having more than `collapse_limit` pixels. If none
/// is held, the largest stays. The functions here work whether `collapse` is on or off.
#ifndef SILT_COLLAPSE_H
#define SILT_COLLAPSE_H

#include "shape.h"

SILT_BEGIN_DECLS

#define SILT_NO_NUMBERING UINT64_MAX ///< See silt_world_set_next_piece_number.

/// Takes the solid pixels in `rect` out of the terrain, indestructible ones too, and makes a dynamic shape of
/// each piece. Stores the id of the largest in `body` unless that is null. Other pieces may be crumbs, which
/// become debris. With `rejoin`, the shapes become terrain again as pieces that fell do. The next step
/// reports each with SILT_EVENT_DETACHED.
///
/// Fails with SILT_ERROR_ARGUMENT if `rect` has no solid pixels, and with SILT_ERROR_LIMIT if the part of it
/// in the world is wider or higher than SILT_MAX_SHAPE_SIZE or the world is full of bodies. If it fails,
/// nothing has changed. If only a smaller piece meets a limit, that stays terrain and is reported with
/// SILT_EVENT_PIECE_STUCK.
/// Threads: exclusive access.
SILT_API silt_status silt_terrain_detach(silt_world *world, silt_rect rect, bool rejoin, silt_body *body);

/// Sets a shape into the terrain where it is, and removes its body and its joints. Every pixel is kept. One
/// whose place is solid or under another body moves to the nearest free place on the shape's rim, and loose
/// pixels make way.
///
/// Fails with SILT_ERROR_ARGUMENT if the body is a circle, and with SILT_ERROR_LIMIT if there is no room for
/// all of its pixels. If it fails, nothing has changed.
/// Threads: exclusive access.
SILT_API silt_status silt_terrain_embed(silt_world *world, silt_body body);

/// Makes `next` the user data of the next body that Silt makes by itself, and counts up from there. With
/// SILT_NO_NUMBERING, which is how a world starts, a piece of a shape has that shape's user data, and a piece
/// of terrain has 0.
/// Threads: exclusive access.
SILT_API silt_status silt_world_set_next_piece_number(silt_world *world, uint64_t next);

/// Returns the number that the next piece will get, or SILT_NO_NUMBERING if pieces are not numbered or
/// `world` is null.
/// Threads: shared access.
SILT_API uint64_t silt_world_next_piece_number(const silt_world *world);

SILT_END_DECLS

#endif
