// `silt bench`: times the benchmark scenes on Silt, and in the same run on each peer that is installed.
#include "bench/overlap.h"
#include "cli/input.h"
#include "cli/progress.h"
#include "cli/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct bench_settings {
    silt_host host;
    number_list threads, scales;
    uint32_t steps, repeat;
    uint32_t peers; // a bit for each place in PEERS
    bool json;
} bench_settings;

static const char *peer_name(size_t place)
{
    return PEERS[place] ? PEERS[place]->name : NULL;
}

static bool parse_peers(const option_spec *option, const char *text, void *slot)
{
    (void)option;
    *(uint32_t *)slot = 0;
    return strcmp(text, "none") == 0 || parse_names(text, peer_name, slot);
}

static const option_spec OPTIONS[] = {
    RANGED_OPTION("threads", "LIST", "such as 1,2,4 (default: 1)", parse_number_list, bench_settings, threads,
                  1, SILT_MAX_THREADS),
    RANGED_OPTION("scale", "LIST", "multiply the bodies or pixels, such as 1,10 (default: 1)",
                  parse_number_list, bench_settings, scales, 1, 1000),
    RANGED_OPTION("steps", "N", "in place of each scene's own number", parse_number, bench_settings, steps, 1,
                  UINT32_MAX),
    RANGED_OPTION("repeat", "N", "run every engine N times and keep its fastest (default: 1)", parse_number,
                  bench_settings, repeat, 1, 1000),
    OPTION("peers", "LIST", "those of box2d,chipmunk that are installed, or none (default: all)", parse_peers,
           bench_settings, peers),
    OPTION("simd", "LEVEL", "Silt's: auto, baseline or avx2", parse_simd, bench_settings, host.simd),
    OPTION("json", NULL, "print one JSON object in place of the table", parse_flag, bench_settings, json),
    {0},
};

// Steel is only scenery.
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

static bool measure_overlap(circle *circles, uint32_t count, bench_result *result)
{
    result->items = count;
    result->overlap_p99 = overlap_p99(circles, count);
    return !isnan(result->overlap_p99) || check_memory(NULL);
}

static bool examine_bodies(const silt_world *world, uint32_t count, bench_result *result)
{
    silt_body_state *bodies = calloc(count, sizeof *bodies);
    circle *circles = calloc(count, sizeof *circles);
    bool ok = check_memory(bodies) && check_memory(circles) &&
              check_library(silt_bodies_get_all(world, bodies, sizeof *bodies, count, &count));
    for (uint32_t i = 0; ok && i < count; i++)
        circles[i] = (circle){bodies[i].position, bodies[i].velocity, bodies[i].radius};
    ok = ok && measure_overlap(circles, count, result);
    free(bodies);
    free(circles);
    return ok;
}

static bool time_scene(scene *scene, bench_result *result, uint32_t *simd)
{
    silt_world *world = scene_world(scene);
    if (result->workload->paint && !count_pixels(world, &result->items))
        return false;
    for (uint32_t step = 0; step < result->steps; step++) {
        step_time time;
        if (!input_step(scene, &time))
            return false;
        result->ms_per_step += (double)time.length_ns / NS_PER_MS / result->steps;
    }
    silt_stats stats;
    if (!check_library(silt_world_stats(world, &stats, sizeof stats)))
        return false;
    *simd = stats.simd;
    result->hash = silt_world_hash(world);
    result->awake_tiles = stats.awake_tiles;
    return stats.bodies == 0 || examine_bodies(world, (uint32_t)stats.bodies, result);
}

static bool time_silt(silt_host host, bench_result *result, uint32_t *simd)
{
    host.threads = result->threads;
    scene *scene = input_open_workload(result->workload, result->scale, &host);
    const bool ok = scene && time_scene(scene, result, simd);
    scene_close(scene);
    return ok;
}

static bool time_box(const peer *peer, circle_box *box, bench_result *result)
{
    void *simulation = peer->create(box, result->threads);
    if (!check_memory(simulation))
        return false;
    for (uint32_t step = 0; step < result->steps; step++) {
        const uint64_t start_ns = monotonic_ns();
        peer->step(simulation);
        result->ms_per_step += (double)(monotonic_ns() - start_ns) / NS_PER_MS / result->steps;
        progress_advance();
    }
    for (uint32_t i = 0; i < box->count; i++)
        box->circles[i].at = peer->position(simulation, i);
    peer->destroy(simulation);
    return measure_overlap(box->circles, box->count, result);
}

static bool time_peer(bench_result *result)
{
    circle_box box;
    result->workload->arrange(&box, result->scale);
    const bool ok = check_memory(box.circles) && time_box(result->peer, &box, result);
    free(box.circles);
    return ok;
}

// Adds the fastest of the repeats of `trial`, which says what to run.
static bool add_result(bench_results *results, const bench_settings *settings, bench_result trial)
{
    bench_result *grown = realloc(results->at, (results->count + 1) * sizeof *grown);
    if (!check_memory(grown))
        return false;
    results->at = grown;
    bench_result *best = &results->at[results->count++];
    *best = (bench_result){.ms_per_step = INFINITY};
    progress_start(trial.peer ? trial.peer->name : trial.workload->name,
                   (uint64_t)trial.steps * settings->repeat);
    for (uint32_t round = 0; round < settings->repeat; round++) {
        bench_result result = trial;
        if (!(trial.peer ? time_peer(&result) : time_silt(settings->host, &result, &results->simd)))
            return false;
        if (result.ms_per_step < best->ms_per_step)
            *best = result;
    }
    progress_erase();
    return true;
}

static bool compare_engines(bench_results *results, const bench_settings *settings, bench_result trial)
{
    if (!add_result(results, settings, trial))
        return false;
    trial.silt_ms_per_step = results->at[results->count - 1].ms_per_step;
    for (size_t i = 0; PEERS[i]; i++) {
        trial.peer = PEERS[i];
        if (trial.workload->arrange && settings->peers >> i & 1 &&
            trial.threads <= trial.peer->most_threads() && !add_result(results, settings, trial))
            return false;
    }
    return true;
}

static bool run_workload(bench_results *results, const bench_settings *settings, const workload *workload)
{
    for (size_t scale = 0; scale < settings->scales.count; scale++) {
        for (size_t threads = 0; threads < settings->threads.count; threads++) {
            const bench_result trial = {.workload = workload,
                                        .scale = settings->scales.at[scale],
                                        .threads = settings->threads.at[threads],
                                        .steps = settings->steps ? settings->steps : workload->steps};
            if (!compare_engines(results, settings, trial))
                return false;
        }
    }
    return true;
}

static bool is_chosen(const workload *workload, operands names)
{
    for (int i = 0; i < names.count; i++)
        if (workload_find(names.at[i]) == workload)
            return true;
    return names.count == 0;
}

static exit_status check_choice(operands names, const bench_settings *settings)
{
    for (int i = 0; i < names.count; i++)
        if (!workload_find(names.at[i]))
            return command_misused(&BENCH_COMMAND, "there is no benchmark scene \"%s\"", names.at[i]);
    for (const workload *workload = WORKLOADS; workload < WORKLOADS + WORKLOAD_COUNT; workload++) {
        const uint32_t largest = is_chosen(workload, names) ? workload_largest_scale(workload) : UINT32_MAX;
        for (size_t i = 0; i < settings->scales.count; i++)
            if (settings->scales.at[i] > largest)
                return command_misused(&BENCH_COMMAND, "--scale may be at most %u for %s", largest,
                                       workload->name);
    }
    return EXIT_DONE;
}

static exit_status bench_main(int count, char **arguments)
{
    bench_settings settings = {.threads = {{1}, 1}, .scales = {{1}, 1}, .repeat = 1, .peers = UINT32_MAX};
    silt_host_init(&settings.host, sizeof settings.host);
    const operands names = command_parse(&BENCH_COMMAND, count, arguments, &settings);
    if (check_choice(names, &settings) != EXIT_DONE)
        return EXIT_BAD_USAGE;

    bench_results results = {.cores = settings.host.threads};
    bool ok = true;
    for (size_t i = 0; ok && i < WORKLOAD_COUNT; i++)
        ok = !is_chosen(&WORKLOADS[i], names) || run_workload(&results, &settings, &WORKLOADS[i]);
    output out;
    output_wrap(&out, stdout);
    if (ok)
        (settings.json ? results_write_json : results_write_table)(&out, &results);
    free(results.at);
    return exit_status_of(ok && finish_stdout(&out));
}

const command BENCH_COMMAND = {
    .name = "bench",
    .operands = "[SCENE...]",
    .most_operands = INT_MAX,
    .summary = "Time the benchmark scenes, beside other engines that are installed",
    .details = "Scenes (default: all):\n"
               "  pile       20,000 bodies settle, 50 deep\n"
               "  swarm      100,000 elastic bodies bounce without gravity\n"
               "  rain       77,000 grains of sand fall\n"
               "  water      as many pixels of water fall, and level out through joined tanks\n"
               "  fire       a forest of as many pixels burns\n"
               "  avalanche  2.8 million grains fall\n\n"
               "Examples:\n"
               "  silt bench\n"
               "  silt bench pile swarm --threads 1,2 --peers box2d\n"
               "  silt bench swarm --scale 1,10 --peers none --json\n",
    .options = OPTIONS,
    .main = bench_main,
};
