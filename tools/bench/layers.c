// What each layer buys. The library cannot do without its layers, so the rows that lack them are plain
// programs here, which must find the same answers.
#include "bench/studies.h"

#include "common/noise.h"

#include <stdlib.h>

enum {
    SIDE = 4096, // px
    CHUNKS = SIDE / SILT_CHUNK_SIZE,
    CLUSTERS = 14,
    ROCKS = 24, // in a cluster
    CLUSTER_REACH = 300,
    COUNT = 10000, // rays, or bodies
    CROWD_SIDE = 2000
};

static const double AGREEMENT = 0.01; // px
static const double MISS = 2;         // a share of the way that no hit has

typedef struct range {
    silt_world *world;
    silt_ray rays[COUNT];
    silt_hit hits[COUNT];
    double shares[COUNT]; // the plain program's
    bool skips_chunks;
    bool solid[SIDE][SIDE], occupied[CHUNKS][CHUNKS];
} range;

// A ray's way through a grid of squares, one square at a time.
typedef struct walk {
    int cell[2], heading[2];
    double leaves[2], stride[2]; // as shares of the ray
    double entered;
} walk;

// Of the `count` squares a side from `first`, it starts in the one that the ray is in at `share` of its way.
static walk walk_from(const silt_ray *ray, double share, int size, const int first[2], int count)
{
    const double from[2] = {ray->from.x, ray->from.y}, way[2] = {ray->to.x - from[0], ray->to.y - from[1]};
    walk walk = {.entered = share};
    for (int axis = 0; axis < 2; axis++) {
        const double cell = floor((from[axis] + share * way[axis]) / size);
        walk.cell[axis] = (int)fmin(fmax(cell, first[axis]), first[axis] + count - 1);
        walk.heading[axis] = way[axis] < 0 ? -1 : 1;
        walk.stride[axis] = fabs(size / way[axis]);
        walk.leaves[axis] =
            way[axis] == 0 ? INFINITY : ((walk.cell[axis] + (way[axis] > 0)) * size - from[axis]) / way[axis];
    }
    return walk;
}

// Gives whether it is still short of the ray's end, and among the `count` squares from `first`.
static bool walk_on(walk *walk, const int first[2], int count)
{
    const int axis = walk->leaves[1] < walk->leaves[0];
    walk->entered = walk->leaves[axis];
    walk->leaves[axis] += walk->stride[axis];
    walk->cell[axis] += walk->heading[axis];
    return walk->entered <= 1 && walk->cell[axis] >= first[axis] && walk->cell[axis] < first[axis] + count;
}

static double walk_pixels(const range *range, const silt_ray *ray, double share, const int first[2],
                          int count)
{
    walk walk = walk_from(ray, share, 1, first, count);
    do {
        if (range->solid[walk.cell[1]][walk.cell[0]])
            return walk.entered;
    } while (walk_on(&walk, first, count));
    return MISS;
}

static double walk_chunks(const range *range, const silt_ray *ray, const int origin[2])
{
    walk walk = walk_from(ray, 0, SILT_CHUNK_SIZE, origin, CHUNKS);
    double share = MISS;
    do {
        const int first[2] = {walk.cell[0] * SILT_CHUNK_SIZE, walk.cell[1] * SILT_CHUNK_SIZE};
        if (range->occupied[walk.cell[1]][walk.cell[0]])
            share = walk_pixels(range, ray, walk.entered, first, SILT_CHUNK_SIZE);
    } while (share == MISS && walk_on(&walk, origin, CHUNKS));
    return share;
}

static silt_status cast_plainly(void *context)
{
    static const int ORIGIN[2] = {0, 0};
    range *range = context;
    for (int i = 0; i < COUNT; i++)
        range->shares[i] = range->skips_chunks ? walk_chunks(range, &range->rays[i], ORIGIN)
                                               : walk_pixels(range, &range->rays[i], 0, ORIGIN, SIDE);
    return SILT_OK;
}

static silt_status cast_with_silt(void *context)
{
    range *range = context;
    return silt_cast_batch(range->world, range->rays, sizeof(silt_ray), COUNT, range->hits, sizeof(silt_hit));
}

static silt_point scattered(int item, int draw, double side)
{
    return (silt_point){side * white_noise(item, 2 * draw), side * white_noise(item, 2 * draw + 1)};
}

// Clusters of rocks in open space, and rays from anywhere to anywhere.
static silt_status set_up_range(inquiry *inquiry, range *range)
{
    silt_status status = inquiry_create_field(inquiry, SIDE, SIDE, &range->world);
    silt_brush stone;
    silt_brush_init(&stone, sizeof stone, SILT_STONE);
    for (int rock = 0; rock < CLUSTERS * ROCKS && status == SILT_OK; rock++) {
        const silt_point corner = scattered(rock / ROCKS, 0, SIDE - 2 * CLUSTER_REACH),
                         offset = scattered(rock, 1, 2 * CLUSTER_REACH);
        status =
            silt_terrain_paint_circle(range->world, (silt_point){corner.x + offset.x, corner.y + offset.y},
                                      4 + 20 * white_noise(rock, 9), &stone);
    }
    silt_pixel row[SIDE];
    for (int y = 0; y < SIDE && status == SILT_OK; y++) {
        status = silt_terrain_read(range->world, (silt_rect){0, y, SIDE, 1}, row, sizeof row);
        for (int x = 0; x < SIDE; x++) {
            range->solid[y][x] = row[x].material != SILT_AIR;
            range->occupied[y / SILT_CHUNK_SIZE][x / SILT_CHUNK_SIZE] |= range->solid[y][x];
        }
    }
    for (int i = 0; i < COUNT; i++)
        silt_ray_init(&range->rays[i], sizeof(silt_ray), scattered(i, 2, SIDE), scattered(i, 3, SIDE));
    return status;
}

static evidence agreement(const range *range)
{
    evidence same = {"same_answers", "", " the same", 0, 0};
    for (int i = 0; i < COUNT; i++) {
        const double share = range->hits[i].what == SILT_HIT_NOTHING ? MISS : range->hits[i].share;
        same.value += fabs(share - range->shares[i]) * SIDE < AGREEMENT;
    }
    return same;
}

// Each row is compared with the next, so its ratio is what the next layer buys.
static silt_status add_layer(inquiry *inquiry, const char *name, uint32_t threads, timed_job *job,
                             void *context)
{
    finding *row = inquiry_add(inquiry, name, COUNT);
    row->threads = threads;
    const silt_status status = inquiry_time(inquiry, row, job, context);
    if (inquiry->row_count > 1)
        compare_rows(row - 1, row);
    return status;
}

static silt_status time_layers(inquiry *inquiry, range *range)
{
    const uint32_t threads = inquiry->host.threads > 1 ? inquiry->host.threads : inquiry->cores;
    silt_status status = silt_world_set_threads(range->world, 1);
    if (status == SILT_OK)
        status = cast_with_silt(range);
    for (int layer = 0; layer < 2 && status == SILT_OK; layer++) {
        range->skips_chunks = layer == 1;
        status = add_layer(inquiry, range->skips_chunks ? "chunks" : "every pixel", 1, cast_plainly, range);
        inquiry->rows[layer].evidence = agreement(range);
    }
    if (status == SILT_OK)
        status = add_layer(inquiry, "sub-cells", 1, cast_with_silt, range);
    if (status == SILT_OK)
        status = silt_world_set_threads(range->world, threads);
    return status == SILT_OK ? add_layer(inquiry, "threads", threads, cast_with_silt, range) : status;
}

silt_status study_layers(inquiry *inquiry)
{
    range *range = calloc(1, sizeof *range);
    if (!range)
        return SILT_ERROR_MEMORY;
    silt_status status = set_up_range(inquiry, range);
    if (status == SILT_OK)
        status = time_layers(inquiry, range);
    silt_world_destroy(range->world);
    free(range);
    return status;
}

typedef struct crowd {
    silt_world *world;
    circle circles[COUNT];
    silt_pair pairs[COUNT];
    uint32_t found;
} crowd;

static silt_status try_all_pairs(void *context)
{
    crowd *crowd = context;
    uint32_t found = 0;
    for (const circle *a = crowd->circles; a < crowd->circles + COUNT; a++) {
        for (const circle *b = crowd->circles; b < a; b++) {
            const double dx = a->at.x - b->at.x, dy = a->at.y - b->at.y, reach = a->radius + b->radius;
            found += dx * dx + dy * dy <= reach * reach;
        }
    }
    crowd->found = found;
    return SILT_OK;
}

static silt_status ask_the_grid(void *context)
{
    crowd *crowd = context;
    return silt_query_pairs(crowd->world, 0, SILT_ALL_CATEGORIES, crowd->pairs, sizeof(silt_pair), COUNT,
                            &crowd->found);
}

silt_status study_pairs(inquiry *inquiry)
{
    crowd *crowd = calloc(1, sizeof *crowd);
    if (!crowd)
        return SILT_ERROR_MEMORY;
    silt_status status = inquiry_create_field(inquiry, CROWD_SIDE, CROWD_SIDE, &crowd->world);
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.mask = 0; // so that the step, which sorts them into the grid, does not push them apart
    for (int i = 0; i < COUNT && status == SILT_OK; i++) {
        def.position = scattered(i, 0, CROWD_SIDE);
        def.radius = 3 + 2 * white_noise(i, 2);
        crowd->circles[i] = (circle){.at = def.position, .radius = def.radius};
        status = silt_body_create(crowd->world, &def, NULL);
    }
    if (status == SILT_OK)
        status = silt_world_step(crowd->world);
    for (int layer = 0; layer < 2 && status == SILT_OK; layer++) {
        status =
            add_layer(inquiry, layer ? "grid" : "all pairs", 1, layer ? ask_the_grid : try_all_pairs, crowd);
        inquiry->rows[layer].evidence = (evidence){"pairs", "", " pairs", 0, crowd->found};
    }
    silt_world_destroy(crowd->world);
    free(crowd);
    return status;
}
