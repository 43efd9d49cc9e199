/// Silt simulates a world of destructible pixels, falling sand, liquid and rigid bodies.
///
/// This header includes all the others. Start with world.h. The rules that every function follows, for
/// errors, structs, buffers and threads, are at the top of core.h.
///
/// Lengths are in pixels (px) and times in seconds. The origin is the top-left corner of the world, and y
/// points down. Pixel (x, y) covers [x, x + 1) x [y, y + 1). Angles are in radians, and run clockwise on
/// screen. Water has density 1, and mass is density times area, so one pixel of water has mass 1.
#ifndef SILT_SILT_H
#define SILT_SILT_H

#include "body.h"
#include "collapse.h"
#include "contact.h"
#include "core.h"
#include "draw.h"
#include "event.h"
#include "file.h"
#include "image.h"
#include "joint.h"
#include "material.h"
#include "mover.h"
#include "particle.h"
#include "profile.h"
#include "query.h"
#include "rollback.h"
#include "shape.h"
#include "snapshot.h"
#include "stream.h"
#include "terrain.h"
#include "world.h"

#endif
