/// Silt: a world of destructible pixels, falling sand, liquid and circle bodies.
///
/// This header includes all the others. Start with world.h.
///
/// Units are pixels and seconds. The origin is top left and y points down. Pixel (x, y) covers
/// [x, x + 1) x [y, y + 1). Water has density 1. Angles are radians, clockwise on screen.
///
/// Threads: a function that takes a `const silt_world *` may run on many threads at once. One that
/// takes a `silt_world *` needs the world to itself. Separate worlds share nothing.
#ifndef SILT_SILT_H
#define SILT_SILT_H

#include "body.h"
#include "core.h"
#include "draw.h"
#include "event.h"
#include "image.h"
#include "joint.h"
#include "material.h"
#include "mover.h"
#include "particle.h"
#include "profile.h"
#include "query.h"
#include "rollback.h"
#include "snapshot.h"
#include "stream.h"
#include "terrain.h"
#include "world.h"

#endif
