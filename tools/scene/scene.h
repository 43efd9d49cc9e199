// Opens what a user names, a scene file, a map image or a snapshot, as a world with the actions still to
// come.
#pragma once

#include <silt/silt.h>

enum {
    SCENE_MESSAGE_SIZE = 1024
};

typedef struct scene scene;

// An error, or notices, ready to show: whole lines that name the file.
typedef struct scene_message {
    char text[SCENE_MESSAGE_SIZE];
} scene_message;

typedef struct scene_options {
    silt_host host;
    uint32_t air_color; // as in silt_stamp, for an input that is an image
    bool palette;       // likewise
} scene_options;

void scene_options_init(scene_options *options);

// Reads a colour as scenes spell it, or "none", into a value for `air_color`.
bool scene_parse_air_color(const char *text, uint32_t *color);

// Gives null and the error, or the scene and any notices, which are empty if there are none. The actions of
// step 0 are done.
scene *scene_open(const char *path, const scene_options *options, scene_message *message);
// Takes over a world that was built in code, as a scene with no actions. If memory runs out it destroys the
// world and gives null.
scene *scene_adopt(silt_world *world, const char *name);
void scene_close(scene *scene);

silt_world *scene_world(const scene *scene);

// The paths of the files that were read, the input first. Null past the last.
const char *scene_file(const scene *scene, uint32_t index);

// An index that no body has had, for the user data of a new one.
uint64_t scene_new_index(scene *scene);

// The answer to a `ray` or a `nearest`, which fills in only `hit.body`.
typedef struct probe {
    bool is_ray;
    silt_hit hit;
    uint64_t index; // of hit.body
} probe;

// Those so far, in order.
const probe *scene_probes(const scene *scene, size_t *count);

// Call both, in this order: one takes a step, and the other does the actions that are then due. They are
// apart so that a caller can time the step alone.
bool scene_step(scene *scene, scene_message *error);
bool scene_act(scene *scene, scene_message *error);
