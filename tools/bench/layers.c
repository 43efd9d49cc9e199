// Measures the speed-up from each acceleration layer of a ray cast: chunks, sub-cells and threads. The
// library cannot run without its layers, so the rows that lack them use reference code in this file, which
// must find the same hits.
#include "bench/layers.h"

#include "common/noise.h"

#include <math.h>
#include <stdlib.h>

enum {
    SIDE = 4096, // px
    CHUNKS = SIDE / SILT_CHUNK_SIZE,
    CLUSTERS = 14,
    ROCKS = 24, // in a cluster
    CLUSTER_REACH = 300,
    COUNT = 10000 // rays
};

static const double TOLERANCE = 0.01; // px within which two hits count as the same
static const double MISS = 2;         // a fraction past the ray's end, which means no hit

typedef struct ray_test {
    silt_world *world;
    silt_ray rays[COUNT];
    silt_hit hits[COUNT];
    double fractions[COUNT]; // the reference code's hits, as fractions of the rays
    bool skips_chunks;
    bool solid[SIDE][SIDE], occupied[CHUNKS][CHUNKS];
} ray_test;

// The state of a DDA traversal, which visits the cells of a grid along a ray.
typedef struct traversal {
    int cell[2], step[2];
    // These are fractions of the ray: where it next crosses a cell boundary on each axis, the distance
    // between crossings, and where it entered the current cell.
    double next_crossing[2], crossing_interval[2];
    double entered;
} traversal;

// Starts at `fraction` of the ray, in a grid of `count` by `count` cells of `size` px whose first cell is
// `first`.
static traversal start_traversal(const silt_ray *ray, double fraction, int size, const int first[2],
                                 int count)
{
    const double from[2] = {ray->from.x, ray->from.y}, delta[2] = {ray->to.x - from[0], ray->to.y - from[1]};
    traversal traversal = {.entered = fraction};
    for (int axis = 0; axis < 2; axis++) {
        const double cell = floor((from[axis] + fraction * delta[axis]) / size);
        traversal.cell[axis] = (int)fmin(fmax(cell, first[axis]), first[axis] + count - 1);
        traversal.step[axis] = delta[axis] < 0 ? -1 : 1;
        traversal.crossing_interval[axis] = fabs(size / delta[axis]);
        traversal.next_crossing[axis] =
            delta[axis] == 0 ? INFINITY
                             : ((traversal.cell[axis] + (delta[axis] > 0)) * size - from[axis]) / delta[axis];
    }
    return traversal;
}

// Moves to the next cell. Returns false once the ray has ended or left the grid.
static bool next_cell(traversal *traversal, const int first[2], int count)
{
    const int axis = traversal->next_crossing[1] < traversal->next_crossing[0];
    traversal->entered = traversal->next_crossing[axis];
    traversal->next_crossing[axis] += traversal->crossing_interval[axis];
    traversal->cell[axis] += traversal->step[axis];
    return traversal->entered <= 1 && traversal->cell[axis] >= first[axis] &&
           traversal->cell[axis] < first[axis] + count;
}

static double cast_through_pixels(const ray_test *test, const silt_ray *ray, double fraction,
                                  const int first[2], int count)
{
    traversal traversal = start_traversal(ray, fraction, 1, first, count);
    do {
        if (test->solid[traversal.cell[1]][traversal.cell[0]])
            return traversal.entered;
    } while (next_cell(&traversal, first, count));
    return MISS;
}

static double cast_through_chunks(const ray_test *test, const silt_ray *ray, const int origin[2])
{
    traversal traversal = start_traversal(ray, 0, SILT_CHUNK_SIZE, origin, CHUNKS);
    double fraction = MISS;
    do {
        const int first[2] = {traversal.cell[0] * SILT_CHUNK_SIZE, traversal.cell[1] * SILT_CHUNK_SIZE};
        if (test->occupied[traversal.cell[1]][traversal.cell[0]])
            fraction = cast_through_pixels(test, ray, traversal.entered, first, SILT_CHUNK_SIZE);
    } while (fraction == MISS && next_cell(&traversal, origin, CHUNKS));
    return fraction;
}

static silt_status cast_with_reference(void *context)
{
    static const int ORIGIN[2] = {0, 0};
    ray_test *test = context;
    for (int i = 0; i < COUNT; i++)
        test->fractions[i] = test->skips_chunks ? cast_through_chunks(test, &test->rays[i], ORIGIN)
                                                : cast_through_pixels(test, &test->rays[i], 0, ORIGIN, SIDE);
    return SILT_OK;
}

static silt_status cast_with_silt(void *context)
{
    ray_test *test = context;
    return silt_cast_batch(test->world, test->rays, sizeof(silt_ray), COUNT, test->hits, sizeof(silt_hit));
}

static silt_point random_point(int item, int stream, double side)
{
    return (silt_point){side * white_noise(item, 2 * stream), side * white_noise(item, 2 * stream + 1)};
}

// Clusters of rocks in open space, and rays from anywhere to anywhere.
static silt_status set_up(bench_context *bench, ray_test *test)
{
    silt_status status = bench_create_top_down_world(bench, SIDE, SIDE, &test->world);
    silt_brush stone;
    silt_brush_init(&stone, sizeof stone, SILT_STONE);
    for (int rock = 0; rock < CLUSTERS * ROCKS && status == SILT_OK; rock++) {
        const silt_point corner = random_point(rock / ROCKS, 0, SIDE - 2 * CLUSTER_REACH),
                         offset = random_point(rock, 1, 2 * CLUSTER_REACH);
        status =
            silt_terrain_paint_circle(test->world, (silt_point){corner.x + offset.x, corner.y + offset.y},
                                      4 + 20 * white_noise(rock, 9), &stone);
    }
    silt_pixel row[SIDE];
    for (int y = 0; y < SIDE && status == SILT_OK; y++) {
        status = silt_terrain_read(test->world, (silt_rect){0, y, SIDE, 1}, row, sizeof row);
        for (int x = 0; x < SIDE; x++) {
            test->solid[y][x] = row[x].material != SILT_AIR;
            test->occupied[y / SILT_CHUNK_SIZE][x / SILT_CHUNK_SIZE] |= test->solid[y][x];
        }
    }
    for (int i = 0; i < COUNT; i++)
        silt_ray_init(&test->rays[i], sizeof(silt_ray), random_point(i, 2, SIDE), random_point(i, 3, SIDE));
    return status;
}

static metric count_same_hits(const ray_test *test)
{
    metric same = {"same_answers", "", " the same", 0, 0};
    for (int i = 0; i < COUNT; i++) {
        const double fraction = test->hits[i].what == SILT_HIT_NOTHING ? MISS : test->hits[i].share;
        same.value += fabs(fraction - test->fractions[i]) * SIDE < TOLERANCE;
    }
    return same;
}

static silt_status time_layers(bench_context *bench, ray_test *test)
{
    const uint32_t threads = bench->host.threads > 1 ? bench->host.threads : bench->cores;
    silt_status status = silt_world_set_threads(test->world, 1);
    if (status == SILT_OK)
        status = cast_with_silt(test);
    for (int layer = 0; layer < 2 && status == SILT_OK; layer++) {
        test->skips_chunks = layer == 1;
        status = bench_time_next_method(bench, test->skips_chunks ? "chunks" : "every pixel", COUNT, 1,
                                        cast_with_reference, test);
        bench->rows[layer].metric = count_same_hits(test);
    }
    if (status == SILT_OK)
        status = bench_time_next_method(bench, "sub-cells", COUNT, 1, cast_with_silt, test);
    if (status == SILT_OK)
        status = silt_world_set_threads(test->world, threads);
    return status == SILT_OK ? bench_time_next_method(bench, "threads", COUNT, threads, cast_with_silt, test)
                             : status;
}

silt_status bench_layers(bench_context *bench)
{
    ray_test *test = calloc(1, sizeof *test);
    if (!test)
        return SILT_ERROR_MEMORY;
    silt_status status = set_up(bench, test);
    if (status == SILT_OK)
        status = time_layers(bench, test);
    silt_world_destroy(test->world);
    free(test);
    return status;
}
