// The `silt` program: picks a command.
#include "cli/bench.h"
#include "cli/input.h"
#include "cli/run.h"
#include "cli/scale.h"
#include "cli/validate.h"
#include "common/system.h"

#include <string.h>

static const command *const COMMANDS[] = {&RUN_COMMAND, &SCALE_COMMAND, &BENCH_COMMAND, &VALIDATE_COMMAND,
                                          NULL};

static bool print_overview(FILE *stream)
{
    output out;
    output_wrap(&out, stream);
    output_print(&out, "Usage: silt COMMAND [options]\n\n"
                       "Runs worlds of destructible pixels, falling sand and circles, without a window.\n\n");
    for (size_t i = 0; COMMANDS[i]; i++)
        output_print(&out, "  %-10s%s.\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    output_print(&out, "\nExamples:\n"
                       "  silt run cave.png --steps 300 --picture after.png\n"
                       "  silt scale pile --threads 1,2,4\n"
                       "  silt bench swarm\n"
                       "  silt run --help\n"
                       "  silt --version\n");
    return finish_stdout(&out);
}

int main(int count, char **arguments)
{
    system_survive_file_size_limit();
    input_set_program(count > 0 ? arguments[0] : "");

    const char *name = count > 1 ? arguments[1] : "";
    for (size_t i = 0; COMMANDS[i]; i++)
        if (strcmp(name, COMMANDS[i]->name) == 0)
            return (int)COMMANDS[i]->main(count - 1, arguments + 1);
    if (strcmp(name, "--version") == 0 || strcmp(name, "-V") == 0)
        return (int)print_version();
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        return (int)exit_status_of(print_overview(stdout));
    if (count > 1)
        print_error("silt: there is no command \"%s\"\n", name);
    (void)print_overview(stderr);
    return EXIT_BAD_USAGE;
}
