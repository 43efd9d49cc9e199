// Describes command-line options, and parses their values.
#pragma once

#include "scene/scene.h"

#include <stddef.h>

typedef struct option_spec option_spec;

// Parses `text` into `member`, the option's member of the settings. `text` is null for an option that takes
// no value.
typedef bool option_parser(const option_spec *option, const char *text, void *member);

// A table of options ends with a null name.
struct option_spec {
    const char *name;
    const char *value; // the value's name in the help, or null if the option takes none
    const char *help;
    option_parser *parse;
    size_t offset;
    uint32_t min, max; // the range of a number
};

enum {
    MAX_LIST_LENGTH = 64
};

typedef struct number_list {
    uint32_t items[MAX_LIST_LENGTH];
    size_t count;
} number_list;

// The comments give the type of the member.
option_parser parse_flag;        // bool
option_parser parse_path;        // const char *
option_parser parse_number;      // uint32_t
option_parser parse_number_list; // number_list
option_parser parse_mib;         // uint64_t, in bytes
option_parser parse_simd;        // uint32_t
option_parser parse_air;         // uint32_t

// Parses numbers that are joined by `separator`. Returns their count, or 0 if `text` is malformed, a number
// is outside the option's range, or there are more than `capacity`.
size_t parse_numbers(const option_spec *option, const char *text, char separator, uint32_t *numbers,
                     size_t capacity);

// Parses a list of names, and sets the bit for the index of each. `name_at` returns null after the last name.
bool parse_names(const char *text, const char *(*name_at)(size_t index), uint32_t *bits);

const char *simd_name(uint32_t simd);

#define OPTION(name, value, help, parse, type, member)                                                       \
    {                                                                                                        \
        name, value, help, parse, offsetof(type, member), 0, 0                                               \
    }
#define RANGED_OPTION(name, value, help, parse, type, member, min, max)                                      \
    {                                                                                                        \
        name, value, help, parse, offsetof(type, member), min, max                                           \
    }

// The options of every command that opens an INPUT. `member` is a scene_options.
// NOLINTBEGIN(bugprone-macro-parentheses): offsetof takes a bare name
#define INPUT_OPTIONS(type, member)                                                                          \
    OPTION("simd", "LEVEL", "Use auto, baseline or avx2. All give the same result.", parse_simd, type,       \
           member.host.simd),                                                                                \
        RANGED_OPTION("memory-budget", "MIB", "Compress sleeping terrain to stay under this many MiB.",      \
                      parse_mib, type, member.host.memory_budget, 1, UINT32_MAX),                            \
        OPTION("air", "COLOR", "Treat this colour of an image as air. Give RRGGBB, or none.", parse_air,     \
               type, member.air_color),                                                                      \
        OPTION("palette", NULL, "Turn each built-in material's colour in an image into that material.",      \
               parse_flag, type, member.palette)
// NOLINTEND(bugprone-macro-parentheses)
