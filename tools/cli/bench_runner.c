// Times each engine on a benchmark scene, and measures the quality of its result.
#include "cli/bench_runner.h"

#include "bench/quality.h"
#include "bench/shapes.h"
#include "cli/input.h"
#include "cli/progress.h"
#include "common/lists.h"
#include "common/statistics.h"

#include <math.h>
#include <stdlib.h>

// Counts the pixels that can move, burn or be blasted. In these scenes that is all but air and steel.
static bool count_pixels(const silt_world *world, uint64_t *count)
{
    silt_world_config config;
    if (!check_library(silt_world_get_config(world, &config, sizeof config)))
        return false;
    const size_t width = (size_t)config.width;
    silt_pixel *row = calloc(width, sizeof *row);
    bool ok = check_memory(row);
    for (int32_t y = 0; ok && y < config.height; y++) {
        ok = check_library(
            silt_terrain_read(world, (silt_rect){0, y, config.width, 1}, row, width * sizeof *row));
        for (size_t x = 0; x < width; x++)
            *count += row[x].material != SILT_AIR && row[x].material != SILT_STEEL;
    }
    free(row);
    return ok;
}

// A workload at one scale and on one number of threads, for each engine in turn.
typedef struct trial {
    const workload *workload;
    const bench_settings *settings;
    circle_box box; // it has no circles if the workload is a field of pixels
    bench_row row_template;
    uint32_t simd;
    double *step_ms; // room for the time of each step
} trial;

static bool measure_quality(const circle_box *box, circle *circles, uint32_t count, bench_row *row)
{
    row->items = count;
    if (box->form != FORM_CIRCLE)
        row->metric = (metric){"overlap_percent", "overlap ", "%", 2, shape_overlap_percent(box, circles)};
    else
        row->metric =
            box->particle_size
                ? (metric){"volume_percent", "volume ", "%", 1, 100 * volume_kept(box, circles, count)}
                : (metric){"overlap_p99", "overlap p99 ", " px", 3, overlap_p99(circles, count)};
    // A metric is NaN only if memory ran out.
    return !isnan(row->metric.value) || check_memory(NULL);
}

static bool measure_shape_quality(const circle_box *box, const silt_world *world, bench_row *row)
{
    uint32_t count;
    silt_shape_state *shapes = list_shapes(world, &count);
    circle *bodies = calloc(box->count, sizeof *bodies);
    bool ok = check_memory(shapes) && check_memory(bodies);
    for (uint32_t i = 0; ok && i < count; i++) {
        bodies[i] = box->circles[shapes[i].user_data];
        read_bench_shape(&shapes[i], &bodies[i]);
    }
    ok = ok && measure_quality(box, bodies, count, row);
    free(shapes);
    free(bodies);
    return ok;
}

static bool measure_world_quality(const circle_box *box, const silt_world *world, bench_row *row)
{
    if (box->form != FORM_CIRCLE)
        return measure_shape_quality(box, world, row);
    uint32_t body_count, particle_count;
    silt_body_state *bodies = list_bodies(world, &body_count);
    silt_particle *particles = list_particles(world, &particle_count);
    circle *circles = calloc(body_count + particle_count + 1, sizeof *circles);
    bool ok = check_memory(bodies) && check_memory(particles) && check_memory(circles);
    for (uint32_t i = 0; ok && i < body_count; i++)
        circles[i] = (circle){.at = bodies[i].position, .radius = bodies[i].radius};
    for (uint32_t i = 0; ok && i < particle_count; i++)
        circles[body_count + i].at = particles[i].position;
    ok = ok && measure_quality(box, circles, body_count + particle_count, row);
    free(bodies);
    free(particles);
    free(circles);
    return ok;
}

static void summarize_times(double *step_ms, bench_row *row)
{
    for (uint32_t step = 0; step < row->steps; step++)
        row->ms_per_step += step_ms[step] / row->steps;
    row->median_ms = percentile(step_ms, row->steps, 0.5);
    row->p99_ms = percentile(step_ms, row->steps, 0.99);
}

static bool time_scene(trial *trial, scene *scene, bench_row *row)
{
    silt_world *world = scene_world(scene);
    if (!trial->box.circles && !count_pixels(world, &row->items))
        return false;
    silt_stats stats = {0};
    for (uint32_t step = 0; step < row->steps; step++) {
        step_time time;
        if (!input_step(scene, &time) || !check_library(silt_world_get_stats(world, &stats, sizeof stats)))
            return false;
        trial->step_ms[step] = (double)time.length_ns / NS_PER_MS;
        row->memory_mib = fmax(row->memory_mib, (double)stats.memory_bytes / BYTES_PER_MIB);
    }
    summarize_times(trial->step_ms, row);
    trial->simd = stats.simd;
    row->hash = silt_world_hash(world);
    row->awake_tiles = stats.awake_tiles;
    return !trial->box.circles || measure_world_quality(&trial->box, world, row);
}

static bool time_silt(trial *trial, bench_row *row)
{
    silt_host host = trial->settings->host;
    host.threads = row->threads;
    scene *scene = input_open_workload(trial->workload, row->scale, &host);
    const bool ok = scene && time_scene(trial, scene, row);
    scene_close(scene);
    return ok;
}

static bool time_simulation(const trial *trial, void *simulation, bench_row *row)
{
    const circle_box *box = &trial->box;
    for (uint32_t step = 0; step < row->steps; step++) {
        const uint64_t start_ns = monotonic_ns();
        row->peer->step(simulation);
        trial->step_ms[step] = (double)(monotonic_ns() - start_ns) / NS_PER_MS;
        progress_advance();
    }
    summarize_times(trial->step_ms, row);
    circle *circles = calloc(box->count, sizeof *circles);
    for (uint32_t i = 0; circles && i < box->count; i++) {
        circles[i] = box->circles[i];
        circles[i].at = row->peer->position(simulation, i);
        circles[i].angle = row->peer->angle ? row->peer->angle(simulation, i) : 0;
    }
    const bool ok = check_memory(circles) && measure_quality(box, circles, box->count, row);
    free(circles);
    return ok;
}

static bool time_peer(const trial *trial, bench_row *row)
{
    void *simulation = row->peer->create(&trial->box, row->threads);
    const bool ok = check_memory(simulation) && time_simulation(trial, simulation, row);
    if (simulation)
        row->peer->destroy(simulation);
    return ok;
}

// A peer's time is compared with Silt's. Silt's is compared with that of the scene's baseline, if it has one.
static void set_time_ratio(const bench_results *results, const char *baseline, bench_row *row)
{
    const char *scene = row->peer ? row->scene : baseline;
    const bench_row *other = scene ? results_find(results, scene, SILT_ENGINE_NAME, row) : NULL;
    if (other) {
        row->ratio_to = row->peer ? SILT_ENGINE_NAME : scene;
        row->ratio = row->ms_per_step / other->ms_per_step;
    }
}

// Runs `peer`, or Silt if that is null, and adds the fastest of the repeats.
static bool add_engine(bench_results *results, trial *trial, const peer *peer)
{
    bench_row best = {.ms_per_step = INFINITY};
    progress_start(peer ? peer->name : trial->workload->name,
                   (uint64_t)trial->row_template.steps * trial->settings->repeat);
    for (uint32_t round = 0; round < trial->settings->repeat; round++) {
        bench_row row = trial->row_template;
        row.engine = peer ? peer->name : SILT_ENGINE_NAME;
        row.peer = peer;
        if (!(peer ? time_peer(trial, &row) : time_silt(trial, &row)))
            return false;
        if (row.ms_per_step < best.ms_per_step)
            best = row;
    }
    progress_erase();
    results->simd = trial->simd;
    set_time_ratio(results, trial->workload->baseline, &best);
    return results_add(results, best);
}

static bool compare_engines(bench_results *results, trial trial)
{
    if (trial.workload->arrange)
        trial.workload->arrange(&trial.box, trial.row_template.scale);
    trial.step_ms = calloc(trial.row_template.steps, sizeof *trial.step_ms);
    bool ok = check_memory(trial.step_ms) && (!trial.workload->arrange || check_memory(trial.box.circles)) &&
              add_engine(results, &trial, NULL);
    for (size_t i = 0; ok && trial.box.circles && PEERS[i]; i++)
        if (trial.settings->peers >> i & 1 && PEERS[i]->supports(&trial.box, trial.row_template.threads))
            ok = add_engine(results, &trial, PEERS[i]);
    free(trial.box.circles);
    free(trial.step_ms);
    return ok;
}

bool run_workload(bench_results *results, const bench_settings *settings, const workload *workload)
{
    const number_list scales = workload->has_one_size ? (number_list){{1}, 1} : settings->scales;
    for (size_t scale = 0; scale < scales.count; scale++) {
        for (size_t threads = 0; threads < settings->threads.count; threads++) {
            const bench_row row_template = {.scene = workload->name,
                                            .scale = scales.items[scale],
                                            .threads = settings->threads.items[threads],
                                            .steps = settings->steps ? settings->steps : workload->steps};
            if (!compare_engines(results, (trial){workload, settings, .row_template = row_template}))
                return false;
        }
    }
    return true;
}

bool run_microbenchmark(bench_results *results, const bench_settings *settings,
                        const microbenchmark *microbenchmark, uint32_t threads)
{
    bench_context bench = {
        settings->host, results->cores, settings->repeat, settings->peers,
        .row_template = {.scene = microbenchmark->name,
                         .scale = 1,
                         .threads = threads,
                         .steps = settings->steps ? settings->steps : microbenchmark->steps}};
    bench.host.threads = threads;
    const silt_status status = microbenchmark->run(&bench);
    bool ok = status == SILT_ERROR_MEMORY ? check_memory(NULL) : check_library(status);
    results->simd = bench.simd;
    if (ok && microbenchmark->baseline)
        set_time_ratio(results, microbenchmark->baseline, &bench.rows[0]);
    for (size_t i = 0; ok && i < bench.row_count; i++)
        ok = results_add(results, bench.rows[i]);
    return ok;
}
