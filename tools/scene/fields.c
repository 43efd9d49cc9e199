// The readers of single values, and the walk over a table of fields.
#include "scene/fields.h"

#include "common/system.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_FIELDS = 48,
    COLOR_DIGITS = 6
};

static const char *text_of(const reader *in, const node *value)
{
    return node_text(&in->doc, value);
}

static void append_word(reader *in, const char *word, bool first)
{
    char *text = in->doc.message->text;
    const size_t length = strlen(text);
    (void)snprintf(text + length, SCENE_MESSAGE_SIZE - length, "%s%s", first ? " " : ", ", word);
}

static bool report_wrong_value(reader *in, const char *what, const node *value, const char *wanted)
{
    if (value->kind == NODE_SCALAR)
        return FAIL_AT(in, value, "%s is \"%.80s\", and must be %s", what, text_of(in, value), wanted);
    const char *found = value->kind == NODE_NULL   ? "empty"
                        : value->kind == NODE_LIST ? "a list"
                                                   : "a mapping";
    return FAIL_AT(in, value, "%s is %s, and must be %s", what, found, wanted);
}

bool expect_kind(reader *in, const char *what, const node *value, node_kind kind)
{
    return value->kind == kind || value->kind == NODE_NULL ||
           report_wrong_value(in, what, value, kind == NODE_LIST ? "a list" : "a mapping of keys to values");
}

bool expect_tuple(reader *in, const char *what, const node *value, uint32_t count, const char *form)
{
    if (value->kind != NODE_LIST)
        return report_wrong_value(in, what, value, form);
    return (value->descendants == count && node_child_count(value) == count) ||
           FAIL_AT(in, value, "%s must have %u plain values, as in %s", what, count, form);
}

bool expect_ok(reader *in, const node *at, silt_status status)
{
    return status == SILT_OK || FAIL_AT(in, at, "%s", silt_error_message());
}

const node *find_value(const reader *in, const node *mapping, const char *key)
{
    if (mapping->kind != NODE_MAPPING)
        return NULL;
    EACH_KEY (candidate, mapping)
        if (strcmp(text_of(in, candidate), key) == 0)
            return candidate + 1;
    return NULL;
}

static bool report_unknown_key(reader *in, const char *what, const field *fields, const node *key)
{
    document_report(&in->doc, key->line, "%s has no key \"%.80s\"; it takes", what, text_of(in, key));
    for (const field *known = fields; known->key; known++)
        append_word(in, known->key, known == fields);
    return false;
}

static bool match_keys(reader *in, const char *what, const field *fields, const node *mapping,
                       const node *values[MAX_FIELDS])
{
    EACH_KEY (key, mapping) {
        const char *name = text_of(in, key);
        size_t i = 0;
        while (fields[i].key && (fields[i].key[0] != name[0] || strcmp(fields[i].key, name) != 0))
            i++;
        if (!fields[i].key)
            return report_unknown_key(in, what, fields, key);
        if (values[i])
            return FAIL_AT(in, key, "%s is given twice, first on line %u", name, (values[i] - 1)->line);
        values[i] = key + 1;
    }
    return true;
}

bool read_fields(reader *in, const char *what, const field *fields, const node *mapping, void *target)
{
    const node *values[MAX_FIELDS] = {0};
    if (!expect_kind(in, what, mapping, NODE_MAPPING) || !match_keys(in, what, fields, mapping, values))
        return false;
    for (size_t i = 0; fields[i].key; i++) {
        if (!values[i] && fields[i].required)
            return FAIL_AT(in, mapping, "%s needs the key \"%s\"", what, fields[i].key);
        if (values[i] && !fields[i].read(in, &fields[i], values[i], (char *)target + fields[i].offset))
            return false;
    }
    return true;
}

bool read_nested(reader *in, const field *field, const node *value, void *member)
{
    return read_fields(in, field->key, field->detail, value, member);
}

bool read_node(reader *in, const field *field, const node *value, void *member)
{
    (void)in, (void)field;
    *(const node **)member = value;
    return true;
}

bool read_text(reader *in, const field *field, const node *value, void *member)
{
    *(const char **)member = text_of(in, value);
    return *text_of(in, value) || report_wrong_value(in, field->key, value, "a name");
}

bool read_double(reader *in, const field *field, const node *value, void *member)
{
    const char *text = text_of(in, value);
    char *end;
    const double number = system_parse_double(text, &end);
    if (end == text || *end || !isfinite(number))
        return report_wrong_value(in, field->key, value, "a finite number");
    if (number < field->min || number > field->max)
        return FAIL_AT(in, value, "%s is %.80s, and must be from %.10g to %.10g", field->key, text,
                       field->min, field->max);
    *(double *)member = number;
    return true;
}

bool read_float(reader *in, const field *field, const node *value, void *member)
{
    double number;
    if (!read_double(in, field, value, &number))
        return false;
    *(float *)member = (float)number;
    return true;
}

static bool read_whole(reader *in, const field *field, const node *value, double *number)
{
    return read_double(in, field, value, number) &&
           (*number == floor(*number) || report_wrong_value(in, field->key, value, "a whole number"));
}

bool read_int32(reader *in, const field *field, const node *value, void *member)
{
    double number;
    if (!read_whole(in, field, value, &number))
        return false;
    *(int32_t *)member = (int32_t)number;
    return true;
}

bool read_uint32(reader *in, const field *field, const node *value, void *member)
{
    double number;
    if (!read_whole(in, field, value, &number))
        return false;
    *(uint32_t *)member = (uint32_t)number;
    return true;
}

bool read_index(reader *in, const field *field, const node *value, const char *noun, uint32_t count,
                uint32_t *index)
{
    if (count == 0)
        return FAIL_AT(in, value, "%s names a %s, and the scene has none so far", field->key, noun);
    const struct field known = {.key = field->key, RANGE(0, count - 1)};
    return read_uint32(in, &known, value, index);
}

static bool has_hex_prefix(const char *text)
{
    return strncasecmp(text, "0x", 2) == 0;
}

// This does not go through read_double, which would round the larger values.
bool read_uint64(reader *in, const field *field, const node *value, void *member)
{
    const char *text = text_of(in, value);
    char *end;
    errno = 0;
    *(uint64_t *)member = strtoull(text, &end, has_hex_prefix(text) ? 16 : 10);
    return (isdigit((unsigned char)*text) && !errno && (!*end || strcmp(end, ".0") == 0)) ||
           report_wrong_value(in, field->key, value, "a whole number from 0 to 2^64 - 1");
}

static bool find_word(const char *const *words, const char *text, uint32_t *index)
{
    for (*index = 0; words[*index]; ++*index)
        if (strcasecmp(words[*index], text) == 0)
            return true;
    return false;
}

bool read_switch(reader *in, const field *field, const node *value, void *member)
{
    // Words for false and for true alternate.
    static const char *const WORDS[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    uint32_t index;
    if (!find_word(WORDS, text_of(in, value), &index))
        return report_wrong_value(in, field->key, value, "true or false");
    *(uint32_t *)member = index % 2;
    return true;
}

bool read_flag(reader *in, const field *field, const node *value, void *member)
{
    flag_changes *changes = member;
    uint32_t on;
    if (!read_switch(in, field, value, &on))
        return false;
    if (on)
        changes->set |= field->bit;
    else
        changes->clear |= field->bit;
    return true;
}

bool read_choice(reader *in, const field *field, const node *value, void *member)
{
    if (find_word(field->words, text_of(in, value), member))
        return true;
    (void)report_wrong_value(in, field->key, value, "one of");
    for (const char *const *word = field->words; *word; word++)
        append_word(in, *word, word == field->words);
    return false;
}

bool read_choices(reader *in, const field *field, const node *value, void *member)
{
    uint32_t *bits = member, index;
    *bits = 0;
    const node *first = value->kind == NODE_LIST ? value + 1 : value;
    for (const node *word = first; word < node_next(value); word = node_next(word)) {
        if (!read_choice(in, field, word, &index))
            return false;
        *bits |= 1U << index;
    }
    return true;
}

bool parse_color(const char *text, uint32_t *color)
{
    if (has_hex_prefix(text))
        text += 2;
    else if (*text == '#')
        text++;
    if (strspn(text, "0123456789abcdefABCDEF") != COLOR_DIGITS || text[COLOR_DIGITS])
        return false;
    *color = (uint32_t)strtoul(text, NULL, 16);
    return true;
}

bool read_color(reader *in, const field *field, const node *value, void *member)
{
    return parse_color(text_of(in, value), member) ||
           report_wrong_value(in, field->key, value,
                              value->kind == NODE_NULL ? "a colour in quotes, since a bare # starts a comment"
                                                       : "a colour of six hex digits, such as \"ff8800\"");
}

bool read_colors(reader *in, const field *field, const node *value, void *member)
{
    color_list *colors = member;
    const bool is_list = value->kind == NODE_LIST;
    colors->count = is_list ? node_child_count(value) : 1;
    if (colors->count == 0 || colors->count > MAX_GRADIENT_COLORS)
        return FAIL_AT(in, value, "%s must list from 1 to %d colours", field->key, MAX_GRADIENT_COLORS);
    const node *first = is_list ? value + 1 : value;
    for (uint32_t i = 0; i < colors->count; i++)
        if (!read_color(in, field, &first[i], &colors->items[i]))
            return false;
    return true;
}

bool read_material(reader *in, const field *field, const node *value, void *member)
{
    if (silt_material_find(in->world, text_of(in, value), member) == SILT_OK)
        return true;
    (void)report_wrong_value(in, field->key, value, "one of the materials");
    silt_material material;
    for (uint32_t id = 0; silt_material_get(in->world, id, &material, sizeof material) == SILT_OK; id++)
        append_word(in, material.name, id == 0);
    return false;
}

bool read_point(reader *in, const field *field, const node *value, void *member)
{
    silt_point *point = member;
    return expect_tuple(in, field->key, value, 2, "[x, y]") && read_double(in, field, &value[1], &point->x) &&
           read_double(in, field, &value[2], &point->y);
}

bool read_vec(reader *in, const field *field, const node *value, void *member)
{
    silt_point point;
    if (!read_point(in, field, value, &point))
        return false;
    *(silt_vec *)member = (silt_vec){(float)point.x, (float)point.y};
    return true;
}

bool read_int_pair(reader *in, const field *field, const node *value, void *member)
{
    int32_t *pair = member;
    return expect_tuple(in, field->key, value, 2, "[x, y]") && read_int32(in, field, &value[1], &pair[0]) &&
           read_int32(in, field, &value[2], &pair[1]);
}

bool read_rect(reader *in, const field *position_field, const node *value, void *member)
{
    static const field SIDE = {.key = "a side of rect", RANGE(0, MAX_COORDINATE)};
    silt_rect *rect = member;
    return expect_tuple(in, position_field->key, value, 4, "[x, y, width, height]") &&
           read_int32(in, position_field, &value[1], &rect->x) &&
           read_int32(in, position_field, &value[2], &rect->y) &&
           read_int32(in, &SIDE, &value[3], &rect->width) && read_int32(in, &SIDE, &value[4], &rect->height);
}
