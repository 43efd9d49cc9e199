// The findings of `silt bench` as a table and as JSON.
#include "cli/results.h"

#include <inttypes.h>
#include <string.h>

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

static const char *engine_of(const peer *peer)
{
    return peer ? peer->name : "silt";
}

static bool took_part(const bench_results *results, const peer *peer)
{
    for (size_t i = 0; i < results->count; i++)
        if (results->at[i].peer == peer)
            return true;
    return false;
}

static void describe_silt(const bench_results *results, char note[PEER_NOTE_SIZE])
{
    (void)snprintf(note, PEER_NOTE_SIZE,
                   "Silt %s by " COMPILER ", " OPTIMISED ", %s; default settings, no sleep",
                   silt_version_string(), simd_name(results->simd));
}

static double ns_per_item(const bench_result *result)
{
    return result->ms_per_step * NS_PER_MS / (double)result->items;
}

// A peer's time is compared with Silt's, and that of a scene with a yardstick with the yardstick's. Gives the
// name of what it is compared with, or null.
static const char *find_ratio(const bench_results *results, const bench_result *result, double *ratio)
{
    if (result->peer) {
        *ratio = result->ms_per_step / result->silt_ms_per_step;
        return engine_of(NULL);
    }
    const char *yardstick = result->workload->yardstick;
    for (const bench_result *other = results->at; yardstick && other < results->at + results->count;
         other++) {
        if (!other->peer && strcmp(other->workload->name, yardstick) == 0 && other->scale == result->scale &&
            other->threads == result->threads) {
            *ratio = result->ms_per_step / other->ms_per_step;
            return yardstick;
        }
    }
    return NULL;
}

static void print_row(output *out, const bench_results *results, const bench_result *result)
{
    char ratio_text[32] = "", overlap_text[32] = "";
    double ratio;
    const char *other = find_ratio(results, result, &ratio);
    if (other)
        (void)snprintf(ratio_text, sizeof ratio_text, "%.2fx %s", ratio, other);
    if (result->workload->arrange)
        (void)snprintf(overlap_text, sizeof overlap_text, "%.3f px", result->overlap_p99);
    output_print(out, "%-10s %-9s %9" PRIu64 " %5u %7u %#9.4g %8.1f %12s %11s", result->workload->name,
                 engine_of(result->peer), result->items, result->steps, result->threads, result->ms_per_step,
                 ns_per_item(result), ratio_text, overlap_text);
    if (!result->peer)
        output_print(out, "  %016" PRIx64, result->hash);
    output_print(out, "\n");
}

void results_write_table(output *out, const bench_results *results)
{
    output_print(out, "%-10s %-9s %9s %5s %7s %9s %8s %12s %11s  %s\n", "scene", "engine", "items", "steps",
                 "threads", "ms/step", "ns/item", "time ratio", "overlap p99", "hash");
    for (size_t i = 0; i < results->count; i++)
        print_row(out, results, &results->at[i]);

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
        output_print(out,
                     "No peer was installed when this was built: Chipmunk 7 and Box2D 3 would be used.\n");
}

static void write_json_result(output *out, const bench_results *results, const bench_result *result)
{
    output_print(out,
                 "  {\"scene\": \"%s\", \"engine\": \"%s\", \"scale\": %u, \"items\": %" PRIu64
                 ", \"steps\": %u, \"threads\": %u, \"ms_per_step\": %.6g, \"ns_per_item\": %.6g",
                 result->workload->name, engine_of(result->peer), result->scale, result->items, result->steps,
                 result->threads, result->ms_per_step, ns_per_item(result));
    double ratio;
    const char *other = find_ratio(results, result, &ratio);
    if (other)
        output_print(out, ", \"ratio\": %.6g, \"ratio_to\": \"%s\"", ratio, other);
    if (result->workload->arrange)
        output_print(out, ", \"overlap_p99\": %.6g", result->overlap_p99);
    if (!result->peer)
        output_print(out, ", \"awake_tiles\": %" PRIu64 ", \"hash\": \"%016" PRIx64 "\"", result->awake_tiles,
                     result->hash);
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
        write_json_result(out, results, &results->at[i]);
    }
    output_print(out, "]}\n");
}
