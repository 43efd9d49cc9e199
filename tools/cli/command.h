// The commands of `silt`. Each is a table of options, from which both its parser and its help are made.
#pragma once

#include "common/output.h"
#include "scene/scene.h"

typedef enum exit_status {
    EXIT_DONE = 0,
    EXIT_BAD_INPUT = 1, // or failed I/O
    EXIT_BAD_USAGE = 2
} exit_status;

typedef struct option_spec option_spec;

// Reads `text` into `slot`, the option's member of the settings. It is null for an option without a value.
typedef bool option_parser(const option_spec *option, const char *text, void *slot);

// A table of options ends with a null name.
struct option_spec {
    const char *name;
    const char *value; // what the help calls it, or null if there is none
    const char *help;
    option_parser *parse;
    size_t offset;
    uint32_t least, most; // of a number
};

typedef struct command {
    const char *name;
    const char *operands; // as the usage line shows them
    int least_operands, most_operands;
    const char *summary;
    const char *details; // whole lines, with examples
    const option_spec *options;
    exit_status (*main)(int count, char **arguments);
} command;

extern const command RUN_COMMAND, SCALE_COMMAND, BENCH_COMMAND, VALIDATE_COMMAND;

typedef struct operands {
    char **at;
    int count;
} operands;

// Fills `settings`. Ends the program after --help, --version or a mistake.
operands command_parse(const command *command, int count, char **arguments, void *settings);

// Says what is wrong with the command line, and where to find help.
exit_status command_misused(const command *command, const char *format, ...) PRINTF_LIKE(2);

exit_status print_version(void);

enum {
    MAX_LISTED = 64
};

typedef struct number_list {
    uint32_t at[MAX_LISTED];
    size_t count;
} number_list;

// The comments give the type of the slot.
option_parser parse_flag;        // bool
option_parser parse_path;        // const char *
option_parser parse_number;      // uint32_t
option_parser parse_number_list; // number_list
option_parser parse_mib;         // uint64_t, in bytes
option_parser parse_simd;        // uint32_t
option_parser parse_air;         // uint32_t

// Reads numbers within the option's range that are joined by `separator`. Gives their count, or 0 if `text`
// is anything else or has over `capacity`.
size_t parse_numbers(const option_spec *option, const char *text, char separator, uint32_t *numbers,
                     size_t capacity);

// Reads a list of names into a bit for the place of each. `name_at` gives null after the last.
bool parse_names(const char *text, const char *(*name_at)(size_t place), uint32_t *bits);

const char *simd_name(uint32_t simd);

#define OPTION(name, value, help, parse, type, member)                                                       \
    {                                                                                                        \
        name, value, help, parse, offsetof(type, member), 0, 0                                               \
    }
#define RANGED_OPTION(name, value, help, parse, type, member, least, most)                                   \
    {                                                                                                        \
        name, value, help, parse, offsetof(type, member), least, most                                        \
    }

// The options of every command that opens an INPUT. `member` is a scene_options.
// NOLINTBEGIN(bugprone-macro-parentheses): offsetof takes a bare name
#define INPUT_OPTIONS(type, member)                                                                          \
    OPTION("simd", "LEVEL", "auto, baseline or avx2; all give the same result", parse_simd, type,            \
           member.host.simd),                                                                                \
        RANGED_OPTION("memory-budget", "MIB",                                                                \
                      "pack sleeping terrain to stay under this; the result is the same", parse_mib, type,   \
                      member.host.memory_budget, 1, UINT32_MAX),                                             \
        OPTION("air", "COLOR", "an image's colour for air, as RRGGBB, or none", parse_air, type,             \
               member.air_color),                                                                            \
        OPTION("palette", NULL, "in an image, each built-in material's colour means that material",          \
               parse_flag, type, member.palette)
// NOLINTEND(bugprone-macro-parentheses)

// Writes a line to standard error.
void complain(const char *format, ...) PRINTF_LIKE(1);

// Each of these passes on a success, and explains a failure on standard error.
bool check_library(silt_status status);
bool check_file(bool succeeded, const char *path); // by errno
bool check_writable(const char *path);             // null passes
bool finish_stdout(output *out);

static inline bool check_memory(const void *allocated)
{
    if (!allocated)
        complain("silt: out of memory");
    return allocated != NULL;
}

static inline exit_status exit_status_of(bool succeeded)
{
    return succeeded ? EXIT_DONE : EXIT_BAD_INPUT;
}
