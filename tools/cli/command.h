// A subcommand of `silt`. Its table of options drives both its parser and its help.
#pragma once

#include "cli/errors.h"
#include "cli/options.h"

typedef struct command {
    const char *name;
    const char *operands; // as the usage line shows them
    int min_operands, max_operands;
    const char *summary;
    const char *details; // whole lines, with examples
    const option_spec *options;
    exit_status (*main)(int count, char **arguments);
} command;

typedef struct operands {
    char **items;
    int count;
} operands;

// Parses the options into `settings`, and returns the operands. It exits the program after --help, --version
// or a usage error.
operands command_parse(const command *command, int count, char **arguments, void *settings);

// Says what is wrong with the command line, and where to find help.
exit_status command_usage_error(const command *command, const char *format, ...) PRINTF_LIKE(2);

exit_status print_version(void);
