// Reads a YAML mapping into a struct, using a table that gives each key's type, member and range.
#pragma once

#include "scene/document.h"

typedef struct field field;

enum {
    MAX_OWN_TAGS = 24 // the bits from SILT_TAG_USER up
};

// The state of loading one scene. Every function here that returns false has set the document's message.
typedef struct reader {
    document doc;
    scene *scene;
    silt_world *world;                  // null until the world's own settings have been read
    const char *own_tags[MAX_OWN_TAGS]; // the names of the scene's own tags, by bit, as far as there are any
} reader;

// Reads `value` into `member`, which is the field's member of the struct.
typedef bool field_reader(reader *in, const field *field, const node *value, void *member);

// Reads the value of one top-level key of a scene into the reader's world. The value is a list, except for
// `materials` and `cave`, which are mappings.
typedef bool section_loader(reader *in, const node *value);

// A table of fields ends with a null key. Fields are read in the table's order, whatever the file's.
struct field {
    const char *key;
    field_reader *read;
    size_t offset;
    double min, max;          // the range of a number, or of each number in a list
    const char *const *words; // the options of a choice, ending with null
    const void *detail;       // extra data for `read`, such as a nested table of fields
    uint32_t bit;             // the bit of a flag
    bool required;
};

// For example: FIELD("radius", read_float, body, radius, RANGE(1, 9))
#define FIELD(name, reader, type, ...) FIELD_WITH(name, reader, type, __VA_ARGS__, )
#define FIELD_WITH(name, reader, type, member, ...)                                                          \
    {                                                                                                        \
        .key = (name), .read = (reader), .offset = offsetof(type, member), __VA_ARGS__                       \
    }
#define RANGE(low, high) .min = (low), .max = (high)
#define WITHIN(size) RANGE(-(size), size)

#define ANY_BITS RANGE(0, UINT32_MAX)

// Limits that only catch absurd values, in px, px/s^2 and rad/s. A position may lie far outside the world, as
// the centre of a large brush does.
#define MAX_COORDINATE 1e8
#define MAX_GRAVITY 1e5
#define MAX_SPIN 1e5

#define MAX_WIND 480 // px/s; the library's limit

#define FAIL_AT(in, at, ...) DOCUMENT_FAIL(&(in)->doc, (at)->line, __VA_ARGS__)

// The flags that a mapping turned on and off.
typedef struct flag_changes {
    uint32_t set, clear;
} flag_changes;

#define PIXEL_FLAG_FIELDS(type, member)                                                                      \
    FIELD("solid", read_flag, type, member, .bit = SILT_PIXEL_SOLID),                                        \
        FIELD("transparent", read_flag, type, member, .bit = SILT_PIXEL_TRANSPARENT),                        \
        FIELD("destructible", read_flag, type, member, .bit = SILT_PIXEL_DESTRUCTIBLE),                      \
        FIELD("user", read_flag, type, member, .bit = SILT_PIXEL_USER)

// Keys that are left out keep what `target` holds. `what` names the mapping in errors, such as "a body".
bool read_fields(reader *in, const char *what, const field *fields, const node *mapping, void *target);

// Returns null if the mapping lacks the key.
const node *find_value(const reader *in, const node *mapping, const char *key);

// Checks the kind of a node. A value that was left out counts as an empty list or mapping.
bool expect_kind(reader *in, const char *what, const node *value, node_kind kind);
// Checks for a list of exactly `count` scalars, which are then `value[1]` to `value[count]`. `form` is an
// example for the error message, such as "[x, y]".
bool expect_tuple(reader *in, const char *what, const node *value, uint32_t count, const char *form);
// Passes on the library's message if `status` is a failure.
bool expect_ok(reader *in, const node *at, silt_status status);

// Takes "rrggbb", with or without a # or 0x.
bool parse_color(const char *text, uint32_t *color);

// Reads an index that must be below `count`. `noun` says what it refers to, for error messages.
bool read_index(reader *in, const field *field, const node *value, const char *noun, uint32_t count,
                uint32_t *index);

enum {
    MAX_GRADIENT_COLORS = 16
};

typedef struct color_list {
    uint32_t items[MAX_GRADIENT_COLORS];
    uint32_t count;
} color_list;

// The comments give the type of the member.
field_reader read_nested;   // a struct, from a mapping of the fields that `detail` points to
field_reader read_node;     // const node *, for a value that is read later
field_reader read_text;     // const char *, which lives as long as the document
field_reader read_double;   // double
field_reader read_float;    // float
field_reader read_int32;    // int32_t
field_reader read_uint32;   // uint32_t
field_reader read_uint64;   // uint64_t; the range is ignored
field_reader read_switch;   // uint32_t: 0 or 1
field_reader read_flag;     // flag_changes
field_reader read_choice;   // uint32_t: the index of the word in `words`
field_reader read_choices;  // uint32_t: a bit for each word's index, from one word or a list
field_reader read_color;    // uint32_t
field_reader read_colors;   // color_list, from one colour or a list
field_reader read_material; // uint32_t
field_reader read_point;    // silt_point
field_reader read_vec;      // silt_vec
field_reader read_int_pair; // int32_t[2]
field_reader read_rect;     // silt_rect
