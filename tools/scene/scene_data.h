// The data of an open scene, which only the files of this folder see.
#pragma once

#include "scene/fields.h"

typedef struct action action;

struct scene {
    char **files; // the input, and then each image that it names
    size_t file_count, file_capacity;
    silt_world *world;
    silt_body *bodies; // by index
    uint32_t body_count;
    size_t body_capacity;
    // The next body's index; it exceeds body_count once actions create bodies.
    uint64_t next_index;
    silt_joint *joints; // by index
    uint32_t joint_count;
    size_t joint_capacity;
    probe *probes;
    size_t probe_count, probe_capacity;
    action *actions;
    size_t action_count, action_capacity;
    // For each action, a step before which it is not due. These are far quicker to search than the actions.
    uint64_t *next_steps;
    scene_script *script; // or null
    const void *script_context;
    uint64_t step; // the world's step count when actions last ran
};

// The pieces that the library makes take their indices from the same sequence as the scene's own bodies.
static inline uint64_t scene_first_unused_index(const scene *scene)
{
    const uint64_t piece = silt_world_next_piece_number(scene->world);
    return piece != SILT_NO_NUMBERING && piece > scene->next_index ? piece : scene->next_index;
}

static inline void scene_use_indices_below(scene *scene, uint64_t end)
{
    scene->next_index = end;
    (void)silt_world_set_next_piece_number(scene->world, end); // It fails only without a world.
}
