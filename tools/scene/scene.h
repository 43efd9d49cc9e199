// Opens a scene file, a map image or a snapshot as a world, together with the actions that are still to run.
#pragma once

#include <silt/silt.h>
#include <stdlib.h>

enum {
    SCENE_MESSAGE_SIZE = 1024
};

typedef struct scene scene;

// An error or notices, ready to show. The text is whole lines, and names the file.
typedef struct scene_message {
    char text[SCENE_MESSAGE_SIZE];
} scene_message;

// What was read from a pipe, kept so that it can be opened again. A zeroed one is empty.
typedef struct pipe_copy {
    char *path;
    uint8_t *bytes;
    size_t size;
} pipe_copy;

static inline void pipe_copy_free(pipe_copy *copy)
{
    free(copy->path);
    free(copy->bytes);
    *copy = (pipe_copy){0};
}

typedef struct scene_options {
    silt_host host;
    uint32_t air_color;   // as in silt_stamp, for an input that is an image
    bool palette;         // as in silt_stamp, for an input that is an image
    bool collapse;        // the default for a map or a scene; a snapshot has its own setting
    pipe_copy *kept_pipe; // null, unless the input may be opened more than once
} scene_options;

void scene_options_init(scene_options *options);

// Parses a colour as it is written in scenes, or "none", into a value for `air_color`.
bool scene_parse_air_color(const char *text, uint32_t *color);

// On failure, returns null and puts the error in `message`. On success, `message` holds any notices, and the
// actions of step 0 have run.
scene *scene_open(const char *path, const scene_options *options, scene_message *message);
// Takes ownership of a world that was built in code, as a scene with no actions. If memory runs out, it
// destroys the world and returns null.
scene *scene_adopt(silt_world *world, const char *name);
// Has `script` run after each step of an adopted world, as its action. `step` counts the steps so far.
typedef silt_status scene_script(const void *context, silt_world *world, uint64_t step);
void scene_set_script(scene *scene, scene_script *script, const void *context);
void scene_close(scene *scene);

silt_world *scene_world(const scene *scene);

// Returns the path of a file that was read, starting with the input, or null if `index` is past the last.
const char *scene_file(const scene *scene, uint32_t index);

// Returns an index that no body has had, to be the user data of a new one.
uint64_t scene_new_index(scene *scene);

enum {
    MAX_PROBED_MATERIALS = 16
};

// What a `touching` action found of a body.
typedef struct touching {
    uint32_t contacts;
    double force; // the sum of theirs
    uint32_t material_count;
    struct {
        uint32_t id, pixels;
    } materials[MAX_PROBED_MATERIALS]; // those with the lowest ids
} touching;

// The answer to a `ray`, a `nearest` or a `touching` action. Of `hit`, the last two fill in only `body`.
typedef struct probe {
    bool is_ray, is_touching;
    silt_hit hit;
    uint64_t index; // the index of hit.body
    touching touching;
} probe;

// Returns the answers so far, in order.
const probe *scene_probes(const scene *scene, size_t *count);

// Call both, in this order. The first takes a step, and the second runs the actions that are then due. They
// are separate so that a caller can time the step alone.
bool scene_step(scene *scene, scene_message *error);
bool scene_act(scene *scene, scene_message *error);
