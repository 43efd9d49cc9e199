// Parses a subcommand's command line, and prints its help.
#include "cli/command.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OPTIONS = 32,
    FIRST_OPTION_CODE = 256, // clear of the letters that getopt returns
    HELP_COLUMN = 24
};

exit_status command_usage_error(const command *command, const char *format, ...)
{
    char problem[SCENE_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    print_error("silt %s: %s\nTry: silt %s --help", command->name, problem, command->name);
    return EXIT_BAD_USAGE;
}

exit_status print_version(void)
{
    output out;
    output_wrap(&out, stdout);
    output_print(&out, "silt %s (simulation revision %u)\n", silt_version_string(),
                 silt_simulation_revision());
    return exit_status_of(finish_stdout(&out));
}

static void print_option(output *out, const char *name, const char *value, const char *help)
{
    output_print(out, "  --%s %-*s%s\n", name, HELP_COLUMN - 5 - (int)strlen(name), value ? value : "", help);
}

static exit_status print_help(const command *command)
{
    output out;
    output_wrap(&out, stdout);
    output_print(&out, "Usage: silt %s %s%s[options]\n\n%s.\n\n", command->name, command->operands,
                 *command->operands ? " " : "", command->summary);
    for (const option_spec *option = command->options; option->name; option++)
        print_option(&out, option->name, option->value, option->help);
    print_option(&out, "help", NULL, "Show this text.");
    print_option(&out, "version", NULL, "Show the version.");
    output_print(&out, "\n%s", command->details);
    return exit_status_of(finish_stdout(&out));
}

static exit_status report_bad_value(const command *command, const option_spec *option, const char *text)
{
    if (option->max > 0)
        return command_usage_error(command, "--%s takes %s, in whole numbers from %u to %u, and not \"%s\"",
                                   option->name, option->value, option->min, option->max, text);
    return command_usage_error(command, "--%s cannot be \"%s\". %s", option->name, text, option->help);
}

static void handle_option(const command *command, int code, const char *argument, void *settings)
{
    if (code == 'h')
        exit(print_help(command));
    if (code == 'V')
        exit(print_version());
    if (code == ':')
        exit(command_usage_error(command, "%s needs a value", argument));
    if (code < FIRST_OPTION_CODE && optopt > 0 && optopt < FIRST_OPTION_CODE)
        exit(command_usage_error(command, "there is no option -%c; options start with two dashes", optopt));
    if (code < FIRST_OPTION_CODE)
        exit(command_usage_error(command, "there is no option %s", argument));
    const option_spec *option = &command->options[code - FIRST_OPTION_CODE];
    if (!option->parse(option, optarg, (char *)settings + option->offset))
        exit(report_bad_value(command, option, optarg));
}

operands command_parse(const command *command, int count, char **arguments, void *settings)
{
    struct option known[MAX_OPTIONS] = {{"help", no_argument, NULL, 'h'},
                                        {"version", no_argument, NULL, 'V'}};
    for (int i = 0; command->options[i].name; i++)
        known[i + 2] = (struct option){command->options[i].name,
                                       command->options[i].value ? required_argument : no_argument, NULL,
                                       FIRST_OPTION_CODE + i};
    for (int code; (code = getopt_long(count, arguments, ":hV", known, NULL)) != -1;)
        handle_option(command, code, arguments[optind - 1], settings);

    const operands found = {arguments + optind, count - optind};
    if (found.count < command->min_operands)
        exit(command_usage_error(command, "%s is missing", command->operands));
    if (found.count > command->max_operands)
        exit(command_usage_error(command, "\"%s\" is one argument too many",
                                 found.items[command->max_operands]));
    return found;
}
