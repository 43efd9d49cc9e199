// Reads a file's bytes, and converts UTF-16 to UTF-8.
#include "scene/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    READ_SIZE = 1 << 16
};

typedef enum encoding {
    ENCODING_UTF8,
    ENCODING_UTF16_LITTLE,
    ENCODING_UTF16_BIG
} encoding;

bool source_read_up_to(const document *doc, source *source, FILE *file, size_t size)
{
    while (source->size < size && !feof(file)) {
        const size_t wanted = size - source->size < READ_SIZE ? size - source->size : READ_SIZE;
        if (!reserve_items(doc, &source->bytes, &source->capacity, source->size + wanted, 1))
            return false;
        source->size += fread(source->bytes + source->size, 1, wanted, file);
        if (ferror(file))
            return DOCUMENT_FAIL(doc, 0, "%s", strerror(errno));
    }
    return true;
}

bool source_append(const document *doc, source *source, const void *bytes, size_t size)
{
    if (!reserve_items(doc, &source->bytes, &source->capacity, source->size + size + 1, 1))
        return false;
    memcpy(source->bytes + source->size, bytes, size);
    source->size += size;
    return true;
}

bool source_append_character(const document *doc, source *source, uint32_t codepoint)
{
    static const uint8_t FIRST_BITS[MAX_UTF8_SIZE] = {0, 0xc0, 0xe0, 0xf0};
    const size_t following = (size_t)(codepoint >= 0x80) + (codepoint >= 0x800) + (codepoint >= 0x10000);
    uint8_t bytes[MAX_UTF8_SIZE];
    for (size_t i = following; i > 0; i--, codepoint >>= 6)
        bytes[i] = (uint8_t)(0x80 | (codepoint & 0x3f));
    bytes[0] = (uint8_t)(FIRST_BITS[following] | codepoint);
    return source_append(doc, source, bytes, following + 1);
}

static bool is_text_byte(uint8_t byte)
{
    return byte >= ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

// Without a byte order mark, the zero bytes among a scene's first letters reveal UTF-16. A TGA's header can
// start in the same way, but goes on with two zeros.
static encoding encoding_of(const source *source)
{
    const uint8_t *bytes = source->bytes;
    if (source->size < 6)
        return ENCODING_UTF8;
    if (bytes[0] == 0xff && bytes[1] == 0xfe)
        return ENCODING_UTF16_LITTLE;
    if (bytes[0] == 0xfe && bytes[1] == 0xff)
        return ENCODING_UTF16_BIG;
    if (!bytes[4] && !bytes[5])
        return ENCODING_UTF8;
    if (is_text_byte(bytes[0]) && !bytes[1] && is_text_byte(bytes[2]) && !bytes[3])
        return ENCODING_UTF16_LITTLE;
    if (!bytes[0] && is_text_byte(bytes[1]) && !bytes[2] && is_text_byte(bytes[3]))
        return ENCODING_UTF16_BIG;
    return ENCODING_UTF8;
}

bool source_is_text(const source *source)
{
    if (encoding_of(source) != ENCODING_UTF8)
        return true;
    for (size_t i = 0; i < source->size && i < SOURCE_HEAD_SIZE; i++)
        if (!is_text_byte(source->bytes[i]))
            return false;
    return true;
}

// A unit that is cut off reads as a high surrogate, which nothing then completes.
static uint32_t unit_at(const source *text, size_t at, encoding encoding)
{
    if (at + 2 > text->size)
        return 0xd800;
    const uint32_t first = text->bytes[at], second = text->bytes[at + 1];
    return encoding == ENCODING_UTF16_LITTLE ? second << 8 | first : first << 8 | second;
}

static bool append_utf16(const document *doc, source *converted, const source *text, encoding encoding)
{
    uint32_t line = 1;
    for (size_t at = 0; at < text->size; at += 2) {
        uint32_t codepoint = unit_at(text, at, encoding);
        if (is_high_surrogate(codepoint) && is_low_surrogate(unit_at(text, at + 2, encoding))) {
            at += 2;
            codepoint = join_surrogates(codepoint, unit_at(text, at, encoding));
        }
        if (is_high_surrogate(codepoint) || is_low_surrogate(codepoint))
            return DOCUMENT_FAIL(doc, line,
                                 "a character is incomplete: save the scene as UTF-8 or UTF-16 text");
        if (!source_append_character(doc, converted, codepoint))
            return false;
        line += codepoint == '\n';
    }
    return true;
}

bool source_convert_to_utf8(const document *doc, source *text)
{
    const encoding encoding = encoding_of(text);
    if (encoding == ENCODING_UTF8)
        return true;
    source converted = {0};
    const bool ok = append_utf16(doc, &converted, text, encoding);
    free(text->bytes);
    *text = converted;
    return ok;
}
