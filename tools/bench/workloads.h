// The benchmark scenes. Where engines are compared, bodies may not sleep, so that none wins by skipping work.
// Pixels are still moving at the end.
#pragma once

#include <silt/silt.h>

typedef struct circle {
    silt_point at;
    silt_vec velocity;
    float radius;
    uint32_t category; // for queries
    float angle;
    float lumps[2]; // of a rock: the phases of the two waves in its outline
} circle;

// What a box's circles stand for. The radius of a rock is its mean, and that of a box is half of its side.
typedef enum body_form {
    FORM_CIRCLE,
    FORM_ROCK,
    FORM_BOX
} body_form;

// Bodies or particles in a closed box, described so that any engine can build them. The origin is the box's
// top-left corner.
typedef struct circle_box {
    int32_t width, height;
    float gravity, friction, restitution;
    bool pixel_walls;       // Silt's floor and right wall are terrain, and not the world's edges
    uint32_t particle_size; // if not 0, the circles are particles of water, this far apart
    silt_rect liquid;       // the rectangle that the particles fill
    body_form form;
    uint32_t count;
    circle *circles;
} circle_box;

#define WALL_FRICTION 0.6F // the friction of steel

// A workload is a box of circles, a field of pixels that may hold bodies too, or a scene that ships with
// Silt.
typedef struct workload {
    const char *name;
    uint32_t steps;
    // Fills in the box. The caller frees its `circles`, which is null if memory ran out.
    void (*arrange)(circle_box *box, uint32_t scale);
    int32_t width, height;
    // Paints one of the `scale` fields that stand side by side.
    silt_status (*paint)(silt_world *world, silt_rect field);
    // If not null, this acts on each field after each step. `step` counts the steps so far.
    silt_status (*act)(silt_world *world, silt_rect field, uint64_t step);
    const char *map;      // the scene's file in the folder of maps, which the caller opens
    bool has_one_size;    // `scale` is always 1
    const char *baseline; // null, or the workload of the same size that its cost is compared with
} workload;

extern const workload WORKLOADS[];
extern const size_t WORKLOAD_COUNT;

// Returns null if none has that name.
const workload *workload_find(const char *name);

// The largest `scale` that Silt's limits allow.
uint32_t workload_max_scale(const workload *workload);

// Creates a world with `scale` times the bodies or pixels, at the same density and depth. On failure it
// returns null and points `error` at the cause.
silt_world *workload_create(const workload *workload, uint32_t scale, const silt_host *host,
                            const char **error);

// Does what a workload does to its world after a step.
silt_status workload_act(const workload *workload, silt_world *world, uint64_t step);
