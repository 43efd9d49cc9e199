// A world: the terrain, the simulations on it, and what passes between them.
#pragma once

#include "base/check.h"
#include "base/error.h"
#include "bodies/bodies.h"
#include "bodies/query/joint_grid.h"
#include "bodies/query/targets.h"
#include "coupling/coupling.h"
#include "platform/float_mode.h"
#include "sand/sand.h"

#include <silt/silt.h>

struct silt_world {
    heap heap;
    jobs jobs;

    // The rest is the world's contents, which loading a snapshot replaces.
    silt_world_config config;
    uint64_t step;
    byte_array user_data;
    ARRAY(silt_rect) active_regions; // as the game set them; a step passes them on to the terrain
    terrain terrain;
    sand sand;
    bodies bodies;
    particles particles, frozen_particles;
    coupling coupling;
    joint_grid joint_grid;
    target_query target_query;            // the working memory of silt_find_targets
    ARRAY(struct checkpoint) checkpoints; // oldest first
    silt_checkpoint last_checkpoint;
    silt_capture *captures; // a list, newest first
};

// Wakes everything if the gravity changes.
void sl_world_set_gravity(silt_world *world, silt_vec gravity);

// Wakes the terrain if the wind takes a new direction along either axis.
void sl_world_set_wind(silt_world *world, silt_vec wind);

// To be called after any write to the terrain: wakes the bodies that it disturbed.
void sl_world_after_edit(silt_world *world);

// Packs pages until the world is within its memory budget. During a step it does nothing.
void sl_world_meet_budget(silt_world *world);

static inline box box_from_rect(silt_rect rect)
{
    return (box){rect.x, rect.y, rect.x + rect.width, rect.y + rect.height};
}
