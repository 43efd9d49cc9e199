// The bytes of an input file in memory, and their encoding as text.
#pragma once

#include "scene/document.h"

#include <stdio.h>

enum {
    SOURCE_HEAD_SIZE = 16, // bytes; enough to tell text from an image or a snapshot
    MAX_UTF8_SIZE = 4      // bytes of one character
};

// A zeroed one is empty. Free `bytes` with free.
typedef struct source {
    uint8_t *bytes;
    size_t size, capacity;
} source;

// The functions that take a document report their failures there.

// Reads from the file until the source has `size` bytes, or the file ends.
bool source_read_up_to(const document *doc, source *source, FILE *file, size_t size);

bool source_append(const document *doc, source *source, const void *bytes, size_t size);
// Appends one character in UTF-8.
bool source_append_character(const document *doc, source *source, uint32_t codepoint);

// Judges by the first SOURCE_HEAD_SIZE bytes.
bool source_is_text(const source *source);

// Converts text in UTF-16. Any other is taken to be UTF-8 already.
bool source_convert_to_utf8(const document *doc, source *text);

// UTF-16 and JSON's escapes write a character above U+FFFF as a high and a low surrogate.
static inline bool is_high_surrogate(uint32_t unit)
{
    return unit >= 0xd800 && unit < 0xdc00;
}

static inline bool is_low_surrogate(uint32_t unit)
{
    return unit >= 0xdc00 && unit < 0xe000;
}

static inline uint32_t join_surrogates(uint32_t high, uint32_t low)
{
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}
