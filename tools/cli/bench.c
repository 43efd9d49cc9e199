// The command line of `silt bench`, which chooses the scenes to time and prints the results.
#include "cli/bench.h"

#include "cli/bench_runner.h"

#include <stdlib.h>
#include <string.h>

static const char *peer_name(size_t index)
{
    return PEERS[index] ? PEERS[index]->name : NULL;
}

static bool parse_peers(const option_spec *option, const char *text, void *member)
{
    (void)option;
    *(uint32_t *)member = 0;
    return strcmp(text, "none") == 0 || parse_names(text, peer_name, member);
}

static const option_spec OPTIONS[] = {
    RANGED_OPTION("threads", "LIST", "Run on each of these thread counts, such as 1,2,4 (default: 1).",
                  parse_number_list, bench_settings, threads, 1, SILT_MAX_THREADS),
    RANGED_OPTION("scale", "LIST", "Multiply each scene's contents by these factors, such as 1,10.",
                  parse_number_list, bench_settings, scales, 1, 1000),
    RANGED_OPTION("steps", "N", "Take N steps instead of each scene's own number.", parse_number,
                  bench_settings, steps, 1, UINT32_MAX),
    RANGED_OPTION("repeat", "N", "Run every engine N times, and keep its fastest time (default: 1).",
                  parse_number, bench_settings, repeat, 1, 1000),
    OPTION("peers", "LIST", "Compare with only these of box2d,chipmunk,liquidfun, or with none.", parse_peers,
           bench_settings, peers),
    OPTION("simd", "LEVEL", "Run Silt with auto, baseline or avx2.", parse_simd, bench_settings, host.simd),
    OPTION("json", NULL, "Print one JSON object instead of the table.", parse_flag, bench_settings, json),
    {0},
};

static bool is_chosen(const char *name, operands names)
{
    for (int i = 0; i < names.count; i++)
        if (strcmp(names.items[i], name) == 0)
            return true;
    return names.count == 0;
}

static exit_status check_choice(operands names, const bench_settings *settings)
{
    for (int i = 0; i < names.count; i++)
        if (!workload_find(names.items[i]) && !microbenchmark_find(names.items[i]))
            return command_usage_error(&BENCH_COMMAND, "there is no benchmark scene \"%s\"", names.items[i]);
    for (const workload *workload = WORKLOADS; workload < WORKLOADS + WORKLOAD_COUNT; workload++) {
        const bool scales = is_chosen(workload->name, names) && !workload->has_one_size;
        const uint32_t largest = scales ? workload_max_scale(workload) : UINT32_MAX;
        for (size_t i = 0; i < settings->scales.count; i++)
            if (settings->scales.items[i] > largest)
                return command_usage_error(&BENCH_COMMAND, "--scale may be at most %u for %s", largest,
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
    for (const microbenchmark *microbenchmark = MICROBENCHMARKS; microbenchmark->name; microbenchmark++)
        for (size_t i = 0; ok && is_chosen(microbenchmark->name, names) && i < settings.threads.count; i++)
            ok = run_microbenchmark(&results, &settings, microbenchmark, settings.threads.items[i]);
    output out;
    output_wrap(&out, stdout);
    if (ok && settings.json)
        results_write_json(&out, &results);
    else if (ok)
        results_write_table(&out, &results);
    free(results.items);
    return exit_status_of(ok && finish_stdout(&out));
}

const command BENCH_COMMAND = {
    .name = "bench",
    .operands = "[SCENE...]",
    .max_operands = INT_MAX,
    .summary = "Time the benchmark scenes, beside other engines that are installed",
    .details =
        "Scenes (default: all):\n"
        "  pile        20,000 bodies settle, 50 deep\n"
        "  swarm       100,000 elastic bodies bounce without gravity\n"
        "  rubble      2,000 concave rocks fall into a tank\n"
        "  pyramid     820 boxes stand in 40 rows\n"
        "  dam         100,000 particles of water, 100 deep, run out over a floor\n"
        "  rain        77,000 grains of sand fall\n"
        "  water       as many pixels of water fall, and level out through joined tanks\n"
        "  fire        a forest of as many pixels burns\n"
        "  avalanche   2.8 million grains fall\n"
        "  flood       a lake pours through caves with 600 balls in them\n"
        "  soak        3,000 bodies fall into sand and water\n"
        "  skirmish    a small game's frame: walkers, trickles, a fire and grenades\n"
        "  storm       rain gathers in puddles on 3,000 px of rough ground\n"
        "  mine        the shipped demo.yaml: balls, sand and water fall through galleries\n"
        "  valley      the shipped dam.yaml: a blast lets a lake out\n"
        "  everything  a million particles, a million grains, 100,000 circles and 2,000 shapes\n"
        "  rays        10,000 rays among 10,000 bodies\n"
        "  targets     10,000 bodies each find their nearest enemy\n"
        "  battle      10,000 units choose targets, with 20,000 shots in flight\n"
        "  layers      rays through terrain: every pixel, then chunks, sub-cells and threads\n"
        "  pairs       the contacts among 10,000 bodies: all pairs, then the grid\n"
        "  rollback    checkpoints, hashes and snapshots of 100 million pixels with one active screen\n"
        "  idle        single calls beside 100,000 idle things\n\n"
        "Examples:\n"
        "  silt bench\n"
        "  silt bench pile swarm --threads 1,2 --peers box2d\n"
        "  silt bench swarm --scale 1,10 --peers none --json\n",
    .options = OPTIONS,
    .main = bench_main,
};
