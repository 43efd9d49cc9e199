// The rigid bodies of a world. This header also includes those that most other modules need.
//
// Each part of this module includes only the parts that are listed before it:
//   store/     the bodies, their components and their events, as plain data
//   shapes/    the pixels of bodies that are not circles, and their collisions; the store holds their records
//   query/     searches that change nothing: overlaps, casts and targets
//   solver/    the step's working memory, bands, the contact solver and sleep
//   contacts/  finding contacts, sweeping against the terrain, and reporting hits
//   joints/    joints and their constraints
//   actors/    walkers, routes, projectiles and sensors
// The files in this folder use all of those. step.c lists the phases of a step.
#pragma once

#include "bodies/actors/routes.h"
#include "bodies/actors/walkers.h"
#include "bodies/joints/joints.h"
#include "bodies/lifecycle.h"
#include "bodies/query/overlap.h"
#include "bodies/solver/bands.h"
#include "bodies/solver/sleep.h"
#include "bodies/step.h"
#include "bodies/store/events.h"

// The struct must be zeroed first. It can be freed even if this fails.
silt_status sl_bodies_init(bodies *bodies, jobs *jobs, const terrain *terrain,
                           const silt_world_config *config);
void sl_bodies_free(bodies *bodies);
