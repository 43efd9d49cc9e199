// Streams each step's tallies of reactions to their file, naming each material by its id.
#include "cli/reactions.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static const silt_rect EVERYWHERE = {0, 0, SILT_MAX_WORLD_SIZE, SILT_MAX_WORLD_SIZE};

bool reaction_log_open(event_log *log, silt_world *world, const char *path)
{
    if (!check_library(silt_reactions_set_recording(world, true)) ||
        !check_file(output_open(&log->out, path), path))
        return false;
    log->path = path;
    output_print(&log->out, "step,first,second,first_into,second_into,count,x,y\n");
    return true;
}

bool reaction_log_add_step(event_log *log, const silt_world *world, uint64_t step)
{
    uint32_t count;
    if (!log->path ||
        silt_reactions_tally(world, EVERYWHERE, NULL, sizeof(silt_reaction_tally), 0, &count) == SILT_OK)
        return true;
    silt_reaction_tally *tallies = calloc(count, sizeof *tallies);
    if (!tallies)
        return check_file(false, log->path);
    const bool listed =
        check_library(silt_reactions_tally(world, EVERYWHERE, tallies, sizeof *tallies, count, &count));
    for (const silt_reaction_tally *each = tallies; listed && each < tallies + count; each++)
        output_print(&log->out, "%" PRIu64 ",%u,%u,%u,%u,%" PRIu64 ",%.4f,%.4f\n", step, each->between[0],
                     each->between[1], each->into[0], each->into[1], each->count, each->center.x,
                     each->center.y);
    free(tallies);
    errno = log->out.error;
    return listed && check_file(!log->out.error, log->path);
}
