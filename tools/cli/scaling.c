// Writes the results of `silt scale` as a table, JSON or CSV.
#include "cli/scaling.h"

#include <inttypes.h>

// NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument is declared
#define EACH_RUN(run, of) for (const scaling_run *run = (of)->runs; run < (of)->runs + (of)->run_count; run++)

enum {
    PHASE_COLUMN = 26
};

static const char *json_bool(bool value)
{
    return value ? "true" : "false";
}

static const char *verdict(const scaling *scaling, const scaling_run *run)
{
    if (is_over_cores(scaling, run))
        return "  more threads than cores";
    return efficiency_of(scaling, run) < TARGET_EFFICIENCY ? "  under 0.85 N" : "";
}

static void print_runs(output *out, const scaling *scaling)
{
    output_print(out, "%7s %10s %10s %10s %9s %7s %10s %7s  %s\n", "threads", "mean ms", "median", "p99",
                 "speed-up", "0.85 N", "efficiency", "serial", "hash");
    EACH_RUN (run, scaling)
        output_print(out, "%7u %#10.4g %#10.4g %#10.4g %9.2f %7.2f %9.0f%% %6.2f%%  %016" PRIx64 "%s\n",
                     run->threads, run->mean, run->median, run->p99, speedup_of(scaling, run),
                     TARGET_EFFICIENCY * run->threads / scaling->runs[0].threads,
                     100 * efficiency_of(scaling, run), 100 * serial_fraction(&run->schedule), run->hash,
                     verdict(scaling, run));
}

static void print_phases(output *out, const scaling *scaling)
{
    output_print(out, "\n%-*s", PHASE_COLUMN, "ms a step, by threads");
    EACH_RUN (run, scaling)
        output_print(out, " %9u", run->threads);
    output_print(out, "  longest blocks\n");
    for (size_t phase = 0; phase < scaling->phase_count; phase++) {
        output_print(out, "%-*s", PHASE_COLUMN, scaling->phases[phase]);
        EACH_RUN (run, scaling)
            output_print(out, " %9.4f", run->phases[phase]);
        output_print(out, " %15.4f\n", fewest_threads_run(scaling)->longest_blocks[phase]);
    }
    output_print(out, "%-*s", PHASE_COLUMN, "(outside phases)");
    EACH_RUN (run, scaling)
        output_print(out, " %9.4f", run->outside);
    output_print(out, "\n");
}

void scaling_write_table(output *out, const scaling *scaling)
{
    output_print(out, "%s: %u steps, %s, on a machine with %u usable core%s\n\n", scaling->input,
                 scaling->steps, simd_name(scaling->simd), scaling->cores, scaling->cores == 1 ? "" : "s");
    print_runs(out, scaling);
    output_print(out, "\nThe world held up to %.1f MiB.\n", scaling->runs[0].memory_mib);
    print_phases(out, scaling);
    output_print(out, "\nNot measured, but " PROJECTION_CAVEAT ":\n%7s %9s %10s\n", "cores", "speed-up",
                 "efficiency");
    for (size_t i = 0; i < PROJECTIONS; i++) {
        const double speedup = projected_speedup(&fewest_threads_run(scaling)->schedule, i);
        output_print(out, "%7u %9.2f %9.0f%%\n", projected_cores(i), speedup,
                     100 * speedup / projected_cores(i));
    }
}

static void write_json_run(output *out, const scaling *scaling, const scaling_run *run)
{
    output_print(
        out,
        "  {\"threads\": %u, \"ms_per_step\": %.6g, \"median_ms\": %.6g, \"p99_ms\": %.6g, \"speedup\": "
        "%.6g,\n"
        "   \"efficiency\": %.6g, \"over_cores\": %s, \"serial_share\": %.6g, \"hash\": \"%016" PRIx64 "\",\n"
        "   \"outside_phases_ms\": %.6g, \"memory_mib\": %.6g, \"phases\": [",
        run->threads, run->mean, run->median, run->p99, speedup_of(scaling, run), efficiency_of(scaling, run),
        json_bool(is_over_cores(scaling, run)), serial_fraction(&run->schedule), run->hash, run->outside,
        run->memory_mib);
    for (size_t phase = 0; phase < scaling->phase_count; phase++)
        output_print(out, "%s\n    {\"name\": \"%s\", \"ms_per_step\": %.6g, \"longest_blocks_ms\": %.6g}",
                     phase ? "," : "", scaling->phases[phase], run->phases[phase],
                     run->longest_blocks[phase]);
    output_print(out, "]}");
}

void scaling_write_json(output *out, const scaling *scaling)
{
    output_print(out, "{\"input\": ");
    output_json_string(out, scaling->input);
    output_print(out,
                 ", \"steps\": %u, \"simd\": \"%s\", \"cores\": %u, \"target_efficiency\": %g,\n \"runs\": [",
                 scaling->steps, simd_name(scaling->simd), scaling->cores, TARGET_EFFICIENCY);
    EACH_RUN (run, scaling) {
        output_print(out, "%s\n", run == scaling->runs ? "" : ",");
        write_json_run(out, scaling, run);
    }
    output_print(out, "],\n \"projection\": {\"note\": \"" PROJECTION_CAVEAT "\", \"points\": [");
    for (size_t i = 0; i < PROJECTIONS; i++)
        output_print(out, "%s\n  {\"cores\": %u, \"speedup\": %.6g}", i ? "," : "", projected_cores(i),
                     projected_speedup(&fewest_threads_run(scaling)->schedule, i));
    output_print(out, "]}}\n");
}

void scaling_write_csv(output *out, const scaling *scaling)
{
    enum {
        MEASURED_ONLY = 7 // the columns from ms_per_step to outside_phases_ms
    };
    output_print(out,
                 "kind,threads,speedup,efficiency,ms_per_step,median_ms,p99_ms,over_cores,serial_share,hash,"
                 "outside_phases_ms");
    for (size_t phase = 0; phase < scaling->phase_count; phase++)
        output_print(out, ",%s_ms", scaling->phases[phase]);
    EACH_RUN (run, scaling) {
        output_print(out, "\nmeasured,%u,%.6g,%.6g,%.6g,%.6g,%.6g,%s,%.6g,%016" PRIx64 ",%.6g", run->threads,
                     speedup_of(scaling, run), efficiency_of(scaling, run), run->mean, run->median, run->p99,
                     json_bool(is_over_cores(scaling, run)), serial_fraction(&run->schedule), run->hash,
                     run->outside);
        for (size_t phase = 0; phase < scaling->phase_count; phase++)
            output_print(out, ",%.6g", run->phases[phase]);
    }
    for (size_t i = 0; i < PROJECTIONS; i++) {
        const double speedup = projected_speedup(&fewest_threads_run(scaling)->schedule, i);
        output_print(out, "\nprojected,%u,%.6g,%.6g", projected_cores(i), speedup,
                     speedup / projected_cores(i));
        for (size_t column = 0; column < MEASURED_ONLY + scaling->phase_count; column++)
            output_print(out, ",");
    }
    output_print(out, "\n");
}
