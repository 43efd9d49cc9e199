// Streams the trace to its file, so that a long run needs no more memory than a short one.
#include "cli/trace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static const double NS_PER_US = 1e3;

bool trace_open(trace *trace, silt_world *world, const char *path)
{
    silt_stats stats;
    if (!check_library(silt_world_get_stats(world, &stats, sizeof stats)) ||
        !check_library(silt_profile_set_tracing(world, true)) ||
        !check_file(output_open(&trace->out, path), path))
        return false;
    trace->path = path;
    trace->origin_ns = monotonic_ns();
    output_print(&trace->out,
                 "{\"traceEvents\": [\n"
                 "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"silt\"}}");
    for (uint32_t worker = 0; worker < stats.threads; worker++)
        output_print(&trace->out,
                     ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%u,\"name\":\"thread_name\","
                     "\"args\":{\"name\":\"worker %u\"}}",
                     worker, worker);
    return true;
}

bool trace_add_step(trace *trace, const silt_world *world, uint64_t step, uint64_t start_ns)
{
    if (!trace->path)
        return true;
    if (!read_blocks(world, &trace->blocks))
        return false;
    output_print(&trace->out,
                 ",\n{\"ph\":\"i\",\"pid\":1,\"tid\":0,\"name\":\"step %" PRIu64 "\",\"ts\":%.3f}", step,
                 (double)(start_ns - trace->origin_ns) / NS_PER_US);
    for (uint32_t i = 0; i < trace->blocks.count; i++) {
        const silt_trace_block *block = &trace->blocks.items[i];
        output_print(&trace->out,
                     ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%u,\"name\":\"%s\",\"ts\":%.3f,\"dur\":%.3f}",
                     block->worker, block->phase, (double)(block->start_ns - trace->origin_ns) / NS_PER_US,
                     (double)(block->end_ns - block->start_ns) / NS_PER_US);
    }
    errno = trace->out.error;
    return check_file(!trace->out.error, trace->path);
}

bool trace_close(trace *trace, bool complete)
{
    free(trace->blocks.items);
    if (!trace->path || !complete) {
        output_abandon(&trace->out);
        return complete;
    }
    output_print(&trace->out, "\n]}\n");
    return check_file(output_commit(&trace->out), trace->path);
}
