// The parsers of option values.
#include "cli/options.h"

#include "common/basics.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const SIMD_NAMES[] = {
    [SILT_SIMD_AUTO] = "auto", [SILT_SIMD_BASELINE] = "baseline", [SILT_SIMD_AVX2] = "avx2"};

bool parse_flag(const option_spec *option, const char *text, void *member)
{
    (void)option, (void)text;
    *(bool *)member = true;
    return true;
}

bool parse_path(const option_spec *option, const char *text, void *member)
{
    (void)option;
    *(const char **)member = text;
    return *text != '\0';
}

size_t parse_numbers(const option_spec *option, const char *text, char separator, uint32_t *numbers,
                     size_t capacity)
{
    for (size_t count = 0; count < capacity && isdigit((unsigned char)*text);) {
        char *end;
        const unsigned long long number = strtoull(text, &end, 10);
        if (number < option->min || number > option->max || (*end && *end != separator))
            break;
        numbers[count++] = (uint32_t)number;
        if (!*end)
            return count;
        text = end + 1 + strspn(end + 1, " ");
    }
    return 0;
}

bool parse_names(const char *text, const char *(*name_at)(size_t index), uint32_t *bits)
{
    *bits = 0;
    for (text += strspn(text, ", "); *text; text += strspn(text, ", ")) {
        const size_t length = strcspn(text, ", ");
        size_t index = 0;
        while (name_at(index) && (strncmp(name_at(index), text, length) != 0 || name_at(index)[length]))
            index++;
        if (!name_at(index))
            return false;
        *bits |= 1U << index;
        text += length;
    }
    return *bits != 0;
}

bool parse_number(const option_spec *option, const char *text, void *member)
{
    return parse_numbers(option, text, ',', member, 1) == 1;
}

bool parse_number_list(const option_spec *option, const char *text, void *member)
{
    number_list *list = member;
    list->count = parse_numbers(option, text, ',', list->items, MAX_LIST_LENGTH);
    return list->count > 0;
}

bool parse_mib(const option_spec *option, const char *text, void *member)
{
    uint32_t mib;
    if (!parse_number(option, text, &mib))
        return false;
    *(uint64_t *)member = (uint64_t)mib * BYTES_PER_MIB;
    return true;
}

bool parse_simd(const option_spec *option, const char *text, void *member)
{
    (void)option;
    for (uint32_t simd = 0; simd < LENGTH_OF(SIMD_NAMES); simd++) {
        if (strcmp(text, SIMD_NAMES[simd]) == 0) {
            *(uint32_t *)member = simd;
            return true;
        }
    }
    return false;
}

bool parse_air(const option_spec *option, const char *text, void *member)
{
    (void)option;
    return scene_parse_air_color(text, member);
}

const char *simd_name(uint32_t simd)
{
    return SIMD_NAMES[simd];
}
