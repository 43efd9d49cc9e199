// The list of studies, and what they share.
#include "bench/studies.h"

#include "common/basics.h"

#include <math.h>
#include <string.h>

const study STUDIES[] = {
    {"rays", 10, .run = study_rays},
    {"targets", 10, .run = study_targets},
    {"battle", 120, study_battle, .yardstick = "swarm"},
    {"layers", 5, .run = study_layers},
    {"pairs", 5, .run = study_pairs},
    {"rollback", 60, study_rollback, NULL},
    {0},
};

const study *study_find(const char *name)
{
    for (const study *study = STUDIES; study->name; study++)
        if (strcmp(study->name, name) == 0)
            return study;
    return NULL;
}

silt_status inquiry_create_world(inquiry *inquiry, const silt_world_config *config, silt_world **world)
{
    silt_stats stats = {0};
    silt_status status = silt_world_create(config, &inquiry->host, world);
    if (status == SILT_OK)
        status = silt_world_get_stats(*world, &stats, sizeof stats);
    inquiry->simd = stats.simd;
    return status;
}

silt_status inquiry_create_field(inquiry *inquiry, int32_t width, int32_t height, silt_world **world)
{
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = width;
    config.height = height;
    config.edges = SILT_EDGES_OPEN;
    config.gravity.y = 0;
    config.sleep = 0;
    return inquiry_create_world(inquiry, &config, world);
}

finding *inquiry_add(inquiry *inquiry, const char *engine, uint64_t items)
{
    finding *row = &inquiry->rows[inquiry->row_count++];
    *row = inquiry->blank;
    row->engine = engine;
    row->items = items;
    return row;
}

silt_status inquiry_time(const inquiry *inquiry, finding *row, timed_job *job, void *context)
{
    silt_status status = SILT_OK;
    row->ms_per_step = INFINITY;
    for (uint32_t round = 0; round < inquiry->repeat; round++) {
        const uint64_t start_ns = monotonic_ns();
        for (uint32_t step = 0; step < row->steps && status == SILT_OK; step++)
            status = job(context);
        row->ms_per_step =
            fmin(row->ms_per_step, (double)(monotonic_ns() - start_ns) / NS_PER_MS / row->steps);
    }
    return status;
}
