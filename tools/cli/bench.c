// `silt bench`: times the benchmark scenes on Silt, and in the same run on each peer that is installed.
#include "bench/quality.h"
#include "bench/studies.h"
#include "cli/input.h"
#include "cli/progress.h"
#include "cli/results.h"
#include "common/lists.h"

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
    RANGED_OPTION("scale", "LIST", "multiply the bodies, particles or pixels, such as 1,10 (default: 1)",
                  parse_number_list, bench_settings, scales, 1, 1000),
    RANGED_OPTION("steps", "N", "in place of each scene's own number", parse_number, bench_settings, steps, 1,
                  UINT32_MAX),
    RANGED_OPTION("repeat", "N", "run every engine N times and keep its fastest (default: 1)", parse_number,
                  bench_settings, repeat, 1, 1000),
    OPTION("peers", "LIST", "of box2d,chipmunk,liquidfun if installed, or none (default: all)", parse_peers,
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

// A workload at one scale and on one number of threads, for each engine in turn.
typedef struct trial {
    const workload *workload;
    const bench_settings *settings;
    circle_box box; // it has no circles if the workload is a field of pixels
    finding blank;
    uint32_t simd;
} trial;

static bool judge(const circle_box *box, circle *circles, uint32_t count, finding *row)
{
    row->items = count;
    row->evidence =
        box->particle_size
            ? (evidence){"volume_percent", "volume ", "%", 1, 100 * volume_kept(box, circles, count)}
            : (evidence){"overlap_p99", "overlap p99 ", " px", 3, overlap_p99(circles, count)};
    return !isnan(row->evidence.value) || check_memory(NULL);
}

static bool judge_world(const circle_box *box, const silt_world *world, finding *row)
{
    uint32_t body_count, particle_count;
    silt_body_state *bodies = list_bodies(world, &body_count);
    silt_particle *particles = list_particles(world, &particle_count);
    circle *circles = calloc(body_count + particle_count + 1, sizeof *circles);
    bool ok = check_memory(bodies) && check_memory(particles) && check_memory(circles);
    for (uint32_t i = 0; ok && i < body_count; i++)
        circles[i] = (circle){.at = bodies[i].position, .radius = bodies[i].radius};
    for (uint32_t i = 0; ok && i < particle_count; i++)
        circles[body_count + i].at = particles[i].position;
    ok = ok && judge(box, circles, body_count + particle_count, row);
    free(bodies);
    free(particles);
    free(circles);
    return ok;
}

static bool time_scene(trial *trial, scene *scene, finding *row)
{
    silt_world *world = scene_world(scene);
    if (!trial->box.circles && !count_pixels(world, &row->items))
        return false;
    for (uint32_t step = 0; step < row->steps; step++) {
        step_time time;
        if (!input_step(scene, &time))
            return false;
        row->ms_per_step += (double)time.length_ns / NS_PER_MS / row->steps;
    }
    silt_stats stats;
    if (!check_library(silt_world_get_stats(world, &stats, sizeof stats)))
        return false;
    trial->simd = stats.simd;
    row->hash = silt_world_hash(world);
    row->awake_tiles = stats.awake_tiles;
    return !trial->box.circles || judge_world(&trial->box, world, row);
}

static bool time_silt(trial *trial, finding *row)
{
    silt_host host = trial->settings->host;
    host.threads = row->threads;
    scene *scene = input_open_workload(trial->workload, row->scale, &host);
    const bool ok = scene && time_scene(trial, scene, row);
    scene_close(scene);
    return ok;
}

static bool time_simulation(const circle_box *box, void *simulation, finding *row)
{
    for (uint32_t step = 0; step < row->steps; step++) {
        const uint64_t start_ns = monotonic_ns();
        row->peer->step(simulation);
        row->ms_per_step += (double)(monotonic_ns() - start_ns) / NS_PER_MS / row->steps;
        progress_advance();
    }
    circle *circles = calloc(box->count, sizeof *circles);
    for (uint32_t i = 0; circles && i < box->count; i++)
        circles[i] = (circle){.at = row->peer->position(simulation, i), .radius = box->circles[i].radius};
    const bool ok = check_memory(circles) && judge(box, circles, box->count, row);
    free(circles);
    return ok;
}

static bool time_peer(const circle_box *box, finding *row)
{
    void *simulation = row->peer->create(box, row->threads);
    const bool ok = check_memory(simulation) && time_simulation(box, simulation, row);
    if (simulation)
        row->peer->destroy(simulation);
    return ok;
}

// A peer's time is compared with Silt's, and that of a scene with a yardstick with the yardstick's.
static void compare(const bench_results *results, const char *yardstick, finding *row)
{
    const char *scene = row->peer ? row->scene : yardstick;
    const finding *other = scene ? results_find(results, scene, OWN_ENGINE, row) : NULL;
    if (other) {
        row->ratio_to = row->peer ? OWN_ENGINE : scene;
        row->ratio = row->ms_per_step / other->ms_per_step;
    }
}

// Adds the fastest of the repeats, on `peer` or else on Silt.
static bool add_engine(bench_results *results, trial *trial, const peer *peer)
{
    finding best = {.ms_per_step = INFINITY};
    progress_start(peer ? peer->name : trial->workload->name,
                   (uint64_t)trial->blank.steps * trial->settings->repeat);
    for (uint32_t round = 0; round < trial->settings->repeat; round++) {
        finding row = trial->blank;
        row.engine = peer ? peer->name : OWN_ENGINE;
        row.peer = peer;
        if (!(peer ? time_peer(&trial->box, &row) : time_silt(trial, &row)))
            return false;
        if (row.ms_per_step < best.ms_per_step)
            best = row;
    }
    progress_erase();
    results->simd = trial->simd;
    compare(results, trial->workload->yardstick, &best);
    return results_add(results, best);
}

static bool compare_engines(bench_results *results, trial trial)
{
    if (trial.workload->arrange)
        trial.workload->arrange(&trial.box, trial.blank.scale);
    bool ok =
        (!trial.workload->arrange || check_memory(trial.box.circles)) && add_engine(results, &trial, NULL);
    for (size_t i = 0; ok && trial.box.circles && PEERS[i]; i++)
        if (trial.settings->peers >> i & 1 && PEERS[i]->takes(&trial.box, trial.blank.threads))
            ok = add_engine(results, &trial, PEERS[i]);
    free(trial.box.circles);
    return ok;
}

static bool run_workload(bench_results *results, const bench_settings *settings, const workload *workload)
{
    for (size_t scale = 0; scale < settings->scales.count; scale++) {
        for (size_t threads = 0; threads < settings->threads.count; threads++) {
            const finding blank = {.scene = workload->name,
                                   .scale = settings->scales.at[scale],
                                   .threads = settings->threads.at[threads],
                                   .steps = settings->steps ? settings->steps : workload->steps};
            if (!compare_engines(results, (trial){workload, settings, .blank = blank}))
                return false;
        }
    }
    return true;
}

static bool run_study(bench_results *results, const bench_settings *settings, const study *study,
                      uint32_t threads)
{
    inquiry inquiry = {settings->host, results->cores, settings->repeat, settings->peers,
                       .blank = {.scene = study->name,
                                 .scale = 1,
                                 .threads = threads,
                                 .steps = settings->steps ? settings->steps : study->steps}};
    inquiry.host.threads = threads;
    const silt_status status = study->run(&inquiry);
    bool ok = status == SILT_ERROR_MEMORY ? check_memory(NULL) : check_library(status);
    results->simd = inquiry.simd;
    if (ok && study->yardstick)
        compare(results, study->yardstick, &inquiry.rows[0]);
    for (size_t i = 0; ok && i < inquiry.row_count; i++)
        ok = results_add(results, inquiry.rows[i]);
    return ok;
}

static bool is_chosen(const char *name, operands names)
{
    for (int i = 0; i < names.count; i++)
        if (strcmp(names.at[i], name) == 0)
            return true;
    return names.count == 0;
}

static exit_status check_choice(operands names, const bench_settings *settings)
{
    for (int i = 0; i < names.count; i++)
        if (!workload_find(names.at[i]) && !study_find(names.at[i]))
            return command_misused(&BENCH_COMMAND, "there is no benchmark scene \"%s\"", names.at[i]);
    for (const workload *workload = WORKLOADS; workload < WORKLOADS + WORKLOAD_COUNT; workload++) {
        const uint32_t largest =
            is_chosen(workload->name, names) ? workload_largest_scale(workload) : UINT32_MAX;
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
        ok = !is_chosen(WORKLOADS[i].name, names) || run_workload(&results, &settings, &WORKLOADS[i]);
    for (const study *study = STUDIES; study->name; study++)
        for (size_t i = 0; ok && is_chosen(study->name, names) && i < settings.threads.count; i++)
            ok = run_study(&results, &settings, study, settings.threads.at[i]);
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
    .details =
        "Scenes (default: all):\n"
        "  pile       20,000 bodies settle, 50 deep\n"
        "  swarm      100,000 elastic bodies bounce without gravity\n"
        "  dam        100,000 particles of water, 100 deep, run out over a floor\n"
        "  rain       77,000 grains of sand fall\n"
        "  water      as many pixels of water fall, and level out through joined tanks\n"
        "  fire       a forest of as many pixels burns\n"
        "  avalanche  2.8 million grains fall\n"
        "  rays       10,000 rays among 10,000 bodies\n"
        "  targets    10,000 bodies each find their nearest enemy\n"
        "  battle     10,000 units choose targets, with 20,000 shots in flight\n"
        "  layers     rays through terrain: every pixel, then chunks, sub-cells and threads\n"
        "  pairs      the contacts among 10,000 bodies: all pairs, then the grid\n"
        "  rollback   checkpoints, hashes and snapshots of 100 million pixels with one active screen\n\n"
        "Examples:\n"
        "  silt bench\n"
        "  silt bench pile swarm --threads 1,2 --peers box2d\n"
        "  silt bench swarm --scale 1,10 --peers none --json\n",
    .options = OPTIONS,
    .main = bench_main,
};
