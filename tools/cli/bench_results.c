// Collects the results of `silt bench`, and writes them as a table or JSON.
#include "cli/bench_results.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    ENGINE_WIDTH = 18,
    METRIC_WIDTH = 21
};

#ifdef __clang__
#define COMPILER "Clang " __clang_version__
#else
#define COMPILER "GCC " __VERSION__
#endif
#ifdef __OPTIMIZE__
#define OPTIMISED "optimised"
#else
#define OPTIMISED "NOT optimised"
#endif

bool results_add(bench_results *results, bench_row row)
{
    struct bench_row *grown = realloc(results->items, (results->count + 1) * sizeof *grown);
    if (!check_memory(grown))
        return false;
    results->items = grown;
    results->items[results->count++] = row;
    return true;
}

const bench_row *results_find(const bench_results *results, const char *scene, const char *engine,
                              const bench_row *like)
{
    for (size_t i = results->count; i-- > 0;) {
        const bench_row *row = &results->items[i];
        if (strcmp(row->scene, scene) == 0 && strcmp(row->engine, engine) == 0 && row->scale == like->scale &&
            row->threads == like->threads)
            return row;
    }
    return NULL;
}

static bool took_part(const bench_results *results, const peer *peer)
{
    for (size_t i = 0; i < results->count; i++)
        if (results->items[i].peer == peer)
            return true;
    return false;
}

static void describe_silt(const bench_results *results, char note[PEER_NOTE_SIZE])
{
    (void)snprintf(note, PEER_NOTE_SIZE,
                   "Silt %s by " COMPILER ", " OPTIMISED ", %s; default settings, no sleep",
                   silt_version_string(), simd_name(results->simd));
}

static double ns_per_item(const bench_row *row)
{
    return row->ms_per_step * NS_PER_MS / (double)row->items;
}

// Prints a column that is blank where the row has no such figure.
static void print_figure(output *out, double value)
{
    if (value > 0)
        output_print(out, " %#9.4g", value);
    else
        output_print(out, " %9s", "");
}

static void print_row(output *out, const bench_row *row)
{
    char ratio[48] = "", metric[48] = "";
    if (row->ratio_to)
        (void)snprintf(ratio, sizeof ratio, "%.*fx %s", row->ratio < 100 ? 2 : 0, row->ratio, row->ratio_to);
    if (row->metric.key)
        (void)snprintf(metric, sizeof metric, "%s%.*f%s", row->metric.before, row->metric.decimals,
                       row->metric.value, row->metric.after);
    output_print(out, "%-10s %-*s %9" PRIu64 " %5u %7u %#9.4g %9.1f", row->scene, ENGINE_WIDTH, row->engine,
                 row->items, row->steps, row->threads, row->ms_per_step, ns_per_item(row));
    print_figure(out, row->median_ms);
    print_figure(out, row->p99_ms);
    print_figure(out, row->memory_mib);
    output_print(out, " %16s  %-*s", ratio, row->hash ? METRIC_WIDTH : 0, metric);
    if (row->hash)
        output_print(out, " %016" PRIx64, row->hash);
    output_print(out, "\n");
}

void results_write_table(output *out, const bench_results *results)
{
    output_print(out, "%-10s %-*s %9s %5s %7s %9s %9s %9s %9s %9s %16s  %-*s %s\n", "scene", ENGINE_WIDTH,
                 "engine", "items", "steps", "threads", "ms/step", "ns/item", "median", "p99", "MiB",
                 "time ratio", METRIC_WIDTH, "result", "hash");
    for (size_t i = 0; i < results->count; i++)
        print_row(out, &results->items[i]);

    char note[PEER_NOTE_SIZE];
    describe_silt(results, note);
    output_print(out, "\nUsable cores: %u\n%s\n", results->cores, note);
    for (const peer *const *peer = PEERS; *peer; peer++) {
        if (!took_part(results, *peer))
            continue;
        (*peer)->describe(note);
        output_print(out, "%s\n", note);
    }
    if (!PEERS[0])
        output_print(
            out,
            "No peer was installed when this was built: Chipmunk 7, Box2D 3 and LiquidFun would be used.\n");
}

static void write_json_row(output *out, const bench_row *row)
{
    output_print(out,
                 "  {\"scene\": \"%s\", \"engine\": \"%s\", \"scale\": %u, \"items\": %" PRIu64
                 ", \"steps\": %u, \"threads\": %u, \"ms_per_step\": %.6g, \"ns_per_item\": %.6g",
                 row->scene, row->engine, row->scale, row->items, row->steps, row->threads, row->ms_per_step,
                 ns_per_item(row));
    if (row->p99_ms > 0)
        output_print(out, ", \"median_ms\": %.6g, \"p99_ms\": %.6g", row->median_ms, row->p99_ms);
    if (row->memory_mib > 0)
        output_print(out, ", \"memory_mib\": %.6g", row->memory_mib);
    if (row->ratio_to)
        output_print(out, ", \"ratio\": %.6g, \"ratio_to\": \"%s\"", row->ratio, row->ratio_to);
    if (row->metric.key)
        output_print(out, ", \"%s\": %.9g", row->metric.key, row->metric.value);
    if (row->hash)
        output_print(out, ", \"awake_tiles\": %" PRIu64 ", \"hash\": \"%016" PRIx64 "\"", row->awake_tiles,
                     row->hash);
    output_print(out, "}");
}

void results_write_json(output *out, const bench_results *results)
{
    char note[PEER_NOTE_SIZE];
    describe_silt(results, note);
    output_print(out, "{\"cores\": %u,\n \"engines\": {\n  \"silt\": ", results->cores);
    output_json_string(out, note);
    for (const peer *const *peer = PEERS; *peer; peer++) {
        if (!took_part(results, *peer))
            continue;
        (*peer)->describe(note);
        output_print(out, ",\n  \"%s\": ", (*peer)->name);
        output_json_string(out, note);
    }
    output_print(out, "},\n \"runs\": [");
    for (size_t i = 0; i < results->count; i++) {
        output_print(out, "%s\n", i ? "," : "");
        write_json_row(out, &results->items[i]);
    }
    output_print(out, "]}\n");
}
