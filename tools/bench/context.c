// Creates worlds, adds rows and times jobs for the microbenchmarks.
#include "bench/context.h"

#include "common/basics.h"

#include <math.h>

silt_status bench_create_world(bench_context *bench, const silt_world_config *config, silt_world **world)
{
    silt_stats stats = {0};
    silt_status status = silt_world_create(config, &bench->host, world);
    if (status == SILT_OK)
        status = silt_world_get_stats(*world, &stats, sizeof stats);
    bench->simd = stats.simd;
    return status;
}

silt_status bench_create_top_down_world(bench_context *bench, int32_t width, int32_t height,
                                        silt_world **world)
{
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = width;
    config.height = height;
    config.edges = SILT_EDGES_OPEN;
    config.gravity.y = 0;
    config.sleep = 0;
    return bench_create_world(bench, &config, world);
}

bench_row *bench_add_row(bench_context *bench, const char *engine, uint64_t items)
{
    bench_row *row = &bench->rows[bench->row_count++];
    *row = bench->row_template;
    row->engine = engine;
    row->items = items;
    return row;
}

silt_status bench_time(const bench_context *bench, bench_row *row, timed_job *job, void *job_context)
{
    silt_status status = SILT_OK;
    row->ms_per_step = INFINITY;
    for (uint32_t round = 0; round < bench->repeat; round++) {
        const uint64_t start_ns = monotonic_ns();
        for (uint32_t step = 0; step < row->steps && status == SILT_OK; step++)
            status = job(job_context);
        row->ms_per_step =
            fmin(row->ms_per_step, (double)(monotonic_ns() - start_ns) / NS_PER_MS / row->steps);
    }
    return status;
}

silt_status bench_time_next_method(bench_context *bench, const char *name, uint64_t items, uint32_t threads,
                                   timed_job *job, void *job_context)
{
    bench_row *row = bench_add_row(bench, name, items);
    row->threads = threads;
    const silt_status status = bench_time(bench, row, job, job_context);
    if (bench->row_count > 1)
        compare_rows(row - 1, row);
    return status;
}
