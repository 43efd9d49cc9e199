// Walks the directory of a TrueType or OpenType font, and checks its tables.
#include "font_file.h"

#include <limits.h>
#include <stdbool.h>
#include <string.h>

enum {
    HEADER_SIZE = 12,
    AT_TABLE_COUNT = 4,
    AT_FIRST_FONT = 12, // in a collection
    ENTRY_SIZE = 16,
    // Byte offsets in an entry of the directory, which starts with the table's tag.
    AT_CHECKSUM = 4,
    AT_START = 8,
    AT_LENGTH = 12,
    TAG_SIZE = 4
};

// The tables that stb_truetype reads, and the bytes of their fixed fields. The checksum of "head" is made
// before the table is finished.
static const struct known_table {
    char tag[TAG_SIZE + 1];
    uint32_t min_length;
    bool has_checksum;
} KNOWN_TABLES[] = {{"head", 54, false}, {"hhea", 36, true}, {"maxp", 6, true}, {"hmtx", 4, true},
                    {"cmap", 4, true},   {"loca", 4, true},  {"glyf", 0, true}, {"CFF ", 4, true}};

static uint32_t read_be32(const uint8_t *at)
{
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

// The sum of a table's big-endian words, with zeros to fill the last.
static uint32_t checksum_of(const uint8_t *table, size_t length)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < length; i++)
        sum += (uint32_t)table[i] << (24 - i % 4 * 8);
    return sum;
}

static bool is_whole_table(const uint8_t *bytes, size_t size, const uint8_t *entry)
{
    const size_t start = read_be32(entry + AT_START), length = read_be32(entry + AT_LENGTH);
    if (start > size || length > size - start)
        return false;
    for (size_t i = 0; i < sizeof KNOWN_TABLES / sizeof *KNOWN_TABLES; i++) {
        const struct known_table *known = &KNOWN_TABLES[i];
        if (memcmp(entry, known->tag, TAG_SIZE) == 0)
            return length >= known->min_length &&
                   (!known->has_checksum ||
                    checksum_of(bytes + start, length) == read_be32(entry + AT_CHECKSUM));
    }
    return true;
}

int font_file_check(const uint8_t *bytes, size_t size)
{
    if (size < HEADER_SIZE + ENTRY_SIZE || size > INT_MAX)
        return -1;
    const size_t start = memcmp(bytes, "ttcf", TAG_SIZE) == 0 ? read_be32(bytes + AT_FIRST_FONT) : 0;
    if (start > size - HEADER_SIZE)
        return -1;
    const size_t count = read_be32(bytes + start + AT_TABLE_COUNT) >> 16;
    if (count == 0 || count * ENTRY_SIZE > size - start - HEADER_SIZE)
        return -1;
    for (size_t i = 0; i < count; i++)
        if (!is_whole_table(bytes, size, bytes + start + HEADER_SIZE + i * ENTRY_SIZE))
            return -1;
    return (int)start;
}
