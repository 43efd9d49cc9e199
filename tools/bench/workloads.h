// The benchmark scenes. Bodies may not sleep and pixels are still moving at the end, so that no engine wins
// by skipping work.
#pragma once

#include <silt/silt.h>

typedef struct circle {
    silt_point at;
    silt_vec velocity;
    float radius;
    uint32_t category; // for queries
} circle;

// Bodies or particles in a closed box whose top-left corner is the origin, in terms that any engine can
// follow.
typedef struct circle_box {
    int32_t width, height;
    float gravity, friction, restitution;
    bool pixel_walls;       // Silt's floor and right wall are terrain, and not the world's edges
    uint32_t particle_size; // if not 0, the circles are particles of water, this far apart
    silt_rect liquid;       // what those fill
    uint32_t count;
    circle *circles;
} circle_box;

#define WALL_FRICTION 0.6F // steel's

// A workload is either a box of circles or a field of pixels.
typedef struct workload {
    const char *name;
    uint32_t steps;
    // Fills a box whose `circles` the caller frees. They are null if memory ran out.
    void (*arrange)(circle_box *box, uint32_t scale);
    int32_t width, height;
    // Paints one of the `scale` fields that stand side by side.
    silt_status (*paint)(silt_world *world, silt_rect field);
    const char *yardstick; // null, or the workload of the same size that its cost is compared with
} workload;

extern const workload WORKLOADS[];
extern const size_t WORKLOAD_COUNT;

// Null if there is none of that name.
const workload *workload_find(const char *name);

// The largest `scale` that Silt's limits allow.
uint32_t workload_largest_scale(const workload *workload);

// Makes a world with `scale` times the bodies or pixels, at the same density and depth. On failure gives null
// and points `error` at the cause.
silt_world *workload_create(const workload *workload, uint32_t scale, const silt_host *host,
                            const char **error);
