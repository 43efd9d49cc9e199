// Streams events to their file, naming each body by its index.
#include "cli/events.h"

#include <errno.h>
#include <inttypes.h>

bool event_log_open(event_log *log, const char *path)
{
    if (!check_file(output_open(&log->out, path), path))
        return false;
    log->path = path;
    output_print(&log->out, "step,kind,body,other,x,y\n");
    return true;
}

bool event_log_add_step(event_log *log, const silt_world *world, uint64_t step)
{
    if (!log->path)
        return true;
    for (uint32_t i = 0; i < silt_event_count(world); i++) {
        silt_event event;
        if (!check_library(silt_event_get(world, i, &event, sizeof event)))
            return false;
        output_print(&log->out, "%" PRIu64 ",%s,", step, silt_event_name(event.kind));
        if (event.body)
            output_print(&log->out, "%" PRIu64, event.user_data);
        output_print(&log->out, ",");
        if (event.other)
            output_print(&log->out, "%" PRIu64, event.other_user_data);
        output_print(&log->out, ",%.4f,%.4f\n", event.point.x, event.point.y);
    }
    errno = log->out.error;
    return check_file(!log->out.error, log->path);
}

bool event_log_close(event_log *log, bool complete)
{
    if (log->path && complete)
        return check_file(output_commit(&log->out), log->path);
    output_abandon(&log->out);
    return complete;
}
