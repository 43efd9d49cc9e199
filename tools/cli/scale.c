// `silt scale`: runs one input on several thread counts and explains the difference.
//
// Tracing costs two clock readings a block. So each thread count runs once without it to measure times, and
// once with it to measure the serial fraction.
#include "cli/scale.h"

#include "cli/block_list.h"
#include "cli/input.h"
#include "cli/progress.h"
#include "cli/scaling.h"
#include "cli/scaling_chart.h"
#include "common/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_STEPS = 120,
    MAX_STEPS = 10000000
};

typedef struct scale_settings {
    scene_options input;
    uint32_t steps, repeat;
    number_list threads;
    bool json;
    const char *csv, *svg;
} scale_settings;

static const option_spec OPTIONS[] = {
    RANGED_OPTION("steps", "N", "Take N steps in each run (default: 120, or the benchmark scene's number).",
                  parse_number, scale_settings, steps, 1, MAX_STEPS),
    RANGED_OPTION("threads", "LIST",
                  "Compare these thread counts (default: 1,2,4 and so on, up to all cores).",
                  parse_number_list, scale_settings, threads, 1, SILT_MAX_THREADS),
    RANGED_OPTION("repeat", "N", "Run N times, and keep the fastest times (default: 1).", parse_number,
                  scale_settings, repeat, 1, 1000),
    OPTION("json", NULL, "Print one JSON object instead of the table.", parse_flag, scale_settings, json),
    OPTION("csv", "FILE", "Also write the figures as CSV.", parse_path, scale_settings, csv),
    OPTION("svg", "FILE", "Also draw a chart of speed-up against threads.", parse_path, scale_settings, svg),
    INPUT_OPTIONS(scale_settings, input),
    {0},
};

typedef bool pass(scaling *scaling, scene *scene, scaling_run *run);

static double ms_per_step(const scaling *scaling, uint64_t ns)
{
    return (double)ns / NS_PER_MS / scaling->steps;
}

// Returns the index of a phase, adding it if it is new. Phases that do not fit share the table's last entry.
static size_t index_of_phase(scaling *scaling, const char *name)
{
    size_t index = 0;
    while (index < scaling->phase_count && strcmp(scaling->phases[index], name) != 0)
        index++;
    if (index == MAX_SCALING_PHASES)
        return index - 1;
    if (index == scaling->phase_count)
        scaling->phases[scaling->phase_count++] = name;
    return index;
}

static bool add_step_times(scaling *scaling, const silt_world *world, uint64_t step_ns, scaling_run *run)
{
    silt_phase_time phases[MAX_SCALING_PHASES];
    uint32_t count;
    if (!check_library(silt_profile_get_phases(world, phases, sizeof *phases, MAX_SCALING_PHASES, &count)))
        return false;
    run->mean += ms_per_step(scaling, step_ns);
    run->outside += ms_per_step(scaling, step_ns);
    for (uint32_t i = 0; i < count; i++) {
        run->phases[index_of_phase(scaling, phases[i].name)] += ms_per_step(scaling, phases[i].nanoseconds);
        run->outside -= ms_per_step(scaling, phases[i].nanoseconds);
    }
    return true;
}

static bool time_pass(scaling *scaling, scene *scene, scaling_run *run)
{
    silt_world *world = scene_world(scene);
    silt_stats stats;
    if (!check_library(silt_world_get_stats(world, &stats, sizeof stats)))
        return false;
    scaling->simd = stats.simd;
    double *times = calloc(scaling->steps, sizeof *times);
    bool ok = check_memory(times);
    for (uint32_t step = 0; ok && step < scaling->steps; step++) {
        step_time time;
        ok = input_step(scene, &time) && add_step_times(scaling, world, time.length_ns, run) &&
             check_library(silt_world_get_stats(world, &stats, sizeof stats));
        times[step] = (double)time.length_ns / NS_PER_MS;
        run->memory_mib = fmax(run->memory_mib, (double)stats.memory_bytes / BYTES_PER_MIB);
    }
    if (ok) {
        run->median = percentile(times, scaling->steps, 0.5);
        run->p99 = percentile(times, scaling->steps, 0.99);
        run->hash = silt_world_hash(world);
    }
    free(times);
    return ok;
}

static void add_step_blocks(scaling *scaling, block_list *blocks, uint64_t step_ns, scaling_run *run)
{
    const uint64_t outside =
        min_times_update(&scaling->min_times, time_outside(blocks->items, blocks->count, step_ns));
    for (uint32_t i = 0; i < blocks->count; i++) {
        silt_trace_block *block = &blocks->items[i];
        block->end_ns =
            block->start_ns + min_times_update(&scaling->min_times, block->end_ns - block->start_ns);
    }
    schedule_add_step(&run->schedule, blocks->items, blocks->count, outside);
    for (uint32_t first = 0, length; first < blocks->count; first += length) {
        length = blocks_in_run(blocks->items + first, blocks->count - first);
        run->longest_blocks[index_of_phase(scaling, blocks->items[first].phase)] +=
            ms_per_step(scaling, longest_block(blocks->items + first, length));
    }
}

static bool trace_pass(scaling *scaling, scene *scene, scaling_run *run)
{
    scaling->min_times.next = 0;
    run->schedule = (schedule){0};
    memset(run->longest_blocks, 0, sizeof run->longest_blocks);
    block_list blocks = {0};
    bool ok = check_library(silt_profile_set_tracing(scene_world(scene), true));
    for (uint32_t step = 0; ok && step < scaling->steps; step++) {
        step_time time;
        ok = input_step(scene, &time) && read_blocks(scene_world(scene), &blocks);
        if (ok)
            add_step_blocks(scaling, &blocks, time.length_ns, run);
    }
    free(blocks.items);
    return ok;
}

static bool run_pass(scaling *scaling, scene_options options, pass *pass, scaling_run *run)
{
    options.host.threads = run->threads;
    const bool first = scaling->simd == SILT_SIMD_AUTO;
    scene *scene = input_open(scaling->input, &options, first);
    const bool ok = scene && pass(scaling, scene, run);
    scene_close(scene);
    return ok;
}

// Repeats cycle through all the thread counts, so that a slow spell of the machine does not affect only one
// of them.
static bool measure(scaling *scaling, const scale_settings *settings)
{
    scaling->run_count = settings->threads.count;
    progress_start("scaling", (uint64_t)scaling->steps * scaling->run_count * settings->repeat * 2);
    for (uint32_t round = 0; round < settings->repeat; round++) {
        for (size_t i = 0; i < scaling->run_count; i++) {
            scaling_run run = {.threads = settings->threads.items[i]};
            if (!run_pass(scaling, settings->input, time_pass, &run))
                return false;
            if (round == 0 || run.mean < scaling->runs[i].mean)
                scaling->runs[i] = run;
        }
    }
    for (size_t i = 0; i < scaling->run_count; i++) {
        scaling->min_times.count = 0;
        for (uint32_t round = 0; round < settings->repeat; round++)
            if (!run_pass(scaling, settings->input, trace_pass, &scaling->runs[i]))
                return false;
    }
    progress_erase();
    return true;
}

static bool write_file(const char *path, scaling_writer *write, const scaling *scaling)
{
    output out;
    if (!path)
        return true;
    if (!check_file(output_open(&out, path), path))
        return false;
    write(&out, scaling);
    return check_file(output_commit(&out), path);
}

static bool write_results(const scaling *scaling, const scale_settings *settings)
{
    output out;
    output_wrap(&out, stdout);
    if (settings->json)
        scaling_write_json(&out, scaling);
    else
        scaling_write_table(&out, scaling);
    return finish_stdout(&out) && write_file(settings->csv, scaling_write_csv, scaling) &&
           write_file(settings->svg, scaling_write_svg, scaling);
}

static number_list doublings_up_to(uint32_t cores)
{
    number_list list = {0};
    for (uint32_t threads = 1; threads < cores; threads *= 2)
        list.items[list.count++] = threads;
    list.items[list.count++] = cores;
    return list;
}

static exit_status scale_main(int count, char **arguments)
{
    scale_settings settings = {.repeat = 1};
    scene_options_init(&settings.input);
    const uint32_t cores = settings.input.host.threads;
    settings.threads = doublings_up_to(cores);
    const char *input = command_parse(&SCALE_COMMAND, count, arguments, &settings).items[0];
    if (!check_writable(settings.csv) || !check_writable(settings.svg))
        return EXIT_BAD_INPUT;

    scaling *scaling = calloc(1, sizeof *scaling);
    if (!check_memory(scaling))
        return EXIT_BAD_INPUT;
    const workload *workload = workload_find(input);
    scaling->input = input;
    scaling->cores = cores;
    const uint32_t default_steps = workload ? workload->steps : DEFAULT_STEPS;
    scaling->steps = settings.steps ? settings.steps : default_steps;
    pipe_copy kept_pipe = {0};
    settings.input.kept_pipe = &kept_pipe;
    const bool ok = measure(scaling, &settings) && write_results(scaling, &settings);
    pipe_copy_free(&kept_pipe);
    free(scaling->min_times.items);
    free(scaling);
    return exit_status_of(ok);
}

const command SCALE_COMMAND = {
    .name = "scale",
    .operands = "INPUT",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Compare thread counts, and show where the time goes",
    .details = INPUT_HELP "Examples:\n"
                          "  silt scale pile\n"
                          "  silt scale scene.yaml --steps 300 --threads 1,2,4,8 --repeat 3\n"
                          "  silt scale swarm --json --csv swarm.csv --svg swarm.svg\n",
    .options = OPTIONS,
    .main = scale_main,
};
