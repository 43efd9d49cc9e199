// Parsing a command's options, printing its help and explaining failures.
#include "cli/command.h"

#include "cli/progress.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OPTIONS = 32,
    FIRST_OPTION_CODE = 256, // clear of the letters that getopt returns
    HELP_COLUMN = 24
};

static const char *const SIMD_NAMES[] = {
    [SILT_SIMD_AUTO] = "auto", [SILT_SIMD_BASELINE] = "baseline", [SILT_SIMD_AVX2] = "avx2"};

void complain(const char *format, ...)
{
    progress_erase();
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
}

bool check_library(silt_status status)
{
    if (status != SILT_OK)
        complain("silt: %s", silt_error_message());
    return status == SILT_OK;
}

bool check_file(bool succeeded, const char *path)
{
    if (!succeeded)
        complain("%s: %s", path, strerror(errno));
    return succeeded;
}

exit_status command_misused(const command *command, const char *format, ...)
{
    char problem[SCENE_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    complain("silt %s: %s\nTry: silt %s --help", command->name, problem, command->name);
    return EXIT_BAD_USAGE;
}

bool check_writable(const char *path)
{
    return !path || check_file(output_is_possible(path), path);
}

bool finish_stdout(output *out)
{
    return check_file(output_commit(out), "standard output");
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
    output_print(&out, "Usage: silt %s %s [options]\n\n%s.\n\n", command->name, command->operands,
                 command->summary);
    for (const option_spec *option = command->options; option->name; option++)
        print_option(&out, option->name, option->value, option->help);
    print_option(&out, "help", NULL, "show this text");
    print_option(&out, "version", NULL, "show the version");
    output_print(&out, "\n%s", command->details);
    return exit_status_of(finish_stdout(&out));
}

static exit_status refuse_value(const command *command, const option_spec *option, const char *text)
{
    if (option->most > 0)
        return command_misused(command, "--%s takes %s, in whole numbers from %u to %u, and not \"%s\"",
                               option->name, option->value, option->least, option->most, text);
    return command_misused(command, "--%s cannot be \"%s\" (%s: %s)", option->name, text, option->value,
                           option->help);
}

static void take_option(const command *command, int code, const char *written, void *settings)
{
    if (code == 'h')
        exit(print_help(command));
    if (code == 'V')
        exit(print_version());
    if (code == ':')
        exit(command_misused(command, "%s needs a value", written));
    if (code < FIRST_OPTION_CODE && optopt > 0 && optopt < FIRST_OPTION_CODE)
        exit(command_misused(command, "there is no option -%c; options start with two dashes", optopt));
    if (code < FIRST_OPTION_CODE)
        exit(command_misused(command, "there is no option %s", written));
    const option_spec *option = &command->options[code - FIRST_OPTION_CODE];
    if (!option->parse(option, optarg, (char *)settings + option->offset))
        exit(refuse_value(command, option, optarg));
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
        take_option(command, code, arguments[optind - 1], settings);

    const operands found = {arguments + optind, count - optind};
    if (found.count < command->least_operands)
        exit(command_misused(command, "%s is missing", command->operands));
    if (found.count > command->most_operands)
        exit(command_misused(command, "\"%s\" is one argument too many", found.at[command->most_operands]));
    return found;
}

bool parse_flag(const option_spec *option, const char *text, void *slot)
{
    (void)option, (void)text;
    *(bool *)slot = true;
    return true;
}

bool parse_path(const option_spec *option, const char *text, void *slot)
{
    (void)option;
    *(const char **)slot = text;
    return *text != '\0';
}

size_t parse_numbers(const option_spec *option, const char *text, char separator, uint32_t *numbers,
                     size_t capacity)
{
    for (size_t count = 0; count < capacity && isdigit((unsigned char)*text);) {
        char *end;
        const unsigned long long number = strtoull(text, &end, 10);
        if (number < option->least || number > option->most || (*end && *end != separator))
            break;
        numbers[count++] = (uint32_t)number;
        if (!*end)
            return count;
        text = end + 1 + strspn(end + 1, " ");
    }
    return 0;
}

bool parse_names(const char *text, const char *(*name_at)(size_t place), uint32_t *bits)
{
    *bits = 0;
    for (text += strspn(text, ", "); *text; text += strspn(text, ", ")) {
        const size_t length = strcspn(text, ", ");
        size_t place = 0;
        while (name_at(place) && (strncmp(name_at(place), text, length) != 0 || name_at(place)[length]))
            place++;
        if (!name_at(place))
            return false;
        *bits |= 1U << place;
        text += length;
    }
    return *bits != 0;
}

bool parse_number(const option_spec *option, const char *text, void *slot)
{
    return parse_numbers(option, text, ',', slot, 1) == 1;
}

bool parse_number_list(const option_spec *option, const char *text, void *slot)
{
    number_list *list = slot;
    list->count = parse_numbers(option, text, ',', list->at, MAX_LISTED);
    return list->count > 0;
}

bool parse_mib(const option_spec *option, const char *text, void *slot)
{
    uint32_t mib;
    if (!parse_number(option, text, &mib))
        return false;
    *(uint64_t *)slot = (uint64_t)mib * BYTES_PER_MIB;
    return true;
}

bool parse_simd(const option_spec *option, const char *text, void *slot)
{
    (void)option;
    for (uint32_t simd = 0; simd < LENGTH_OF(SIMD_NAMES); simd++) {
        if (strcmp(text, SIMD_NAMES[simd]) == 0) {
            *(uint32_t *)slot = simd;
            return true;
        }
    }
    return false;
}

bool parse_air(const option_spec *option, const char *text, void *slot)
{
    (void)option;
    return scene_parse_air_color(text, slot);
}

const char *simd_name(uint32_t simd)
{
    return SIMD_NAMES[simd];
}
