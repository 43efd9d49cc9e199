// A recursive descent over JSON. The builder limits the depth.
#include "scene/json_reader.h"

#include "scene/builder.h"

#include <stdlib.h>
#include <string.h>

typedef struct json_reader {
    builder builder;
    const uint8_t *at, *end;
    uint32_t line;
    source string; // the string that is being read, without its escapes
} json_reader;

// Returns 0 at the end of the text.
static uint8_t peek(const json_reader *in)
{
    return in->at < in->end ? *in->at : 0;
}

static bool take(json_reader *in, uint8_t wanted)
{
    const bool found = peek(in) == wanted;
    in->at += found;
    return found;
}

static void skip_space(json_reader *in)
{
    for (uint8_t byte; (byte = peek(in)) == ' ' || byte == '\t' || byte == '\n' || byte == '\r';) {
        in->at++;
        in->line += byte == '\n' || (byte == '\r' && peek(in) != '\n');
    }
}

static bool take_token(json_reader *in, uint8_t wanted)
{
    skip_space(in);
    return take(in, wanted);
}

// Reads the "uXXXX" of an escape.
static bool read_unit(json_reader *in, uint32_t *unit)
{
    char digits[5] = "";
    if (!take(in, 'u') || in->end - in->at < 4)
        return false;
    memcpy(digits, in->at, 4);
    in->at += 4;
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    return strspn(digits, "0123456789abcdefABCDEF") == 4;
}

// Reads what follows a backslash.
static bool read_escape(json_reader *in, uint32_t *codepoint)
{
    static const char LETTERS[] = "\"\\/bfnrt", MEANINGS[] = "\"\\/\b\f\n\r\t";
    const char *letter = memchr(LETTERS, peek(in), sizeof LETTERS - 1);
    if (letter) {
        in->at++;
        *codepoint = (uint8_t)MEANINGS[letter - LETTERS];
        return true;
    }
    if (!read_unit(in, codepoint))
        return false;
    if (!is_high_surrogate(*codepoint))
        return !is_low_surrogate(*codepoint);
    uint32_t low;
    if (!take(in, '\\') || !read_unit(in, &low))
        return false;
    *codepoint = join_surrogates(*codepoint, low);
    return is_low_surrogate(low);
}

// Skips one character. Returns false for a control character, or for bytes of another encoding than UTF-8.
static bool skip_character(json_reader *in)
{
    const uint8_t first = peek(in);
    if (first < ' ' || (first >= 0x80 && first < 0xc2) || first > 0xf4)
        return false;
    in->at++;
    for (int following = (first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0); following > 0;
         following--, in->at++)
        if ((peek(in) & 0xc0) != 0x80)
            return false;
    return true;
}

// Reads what follows an opening quote.
static bool read_string(json_reader *in)
{
    const document *doc = in->builder.doc;
    in->string.size = 0;
    for (;;) {
        const uint8_t *start = in->at;
        while (peek(in) != '"' && peek(in) != '\\')
            if (!skip_character(in))
                return false;
        if (!source_append(doc, &in->string, start, (size_t)(in->at - start)))
            return false;
        if (take(in, '"'))
            return builder_add_scalar(&in->builder, (const char *)in->string.bytes, in->string.size, true,
                                      in->line);
        uint32_t codepoint;
        if (!take(in, '\\') || !read_escape(in, &codepoint) ||
            !source_append_character(doc, &in->string, codepoint))
            return false;
    }
}

static bool is_word_byte(uint8_t byte)
{
    return (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') || byte == 'E' || byte == '.' ||
           byte == '-' || byte == '+';
}

// Reads a number, true, false or null. Its spelling is checked later, by the key that it belongs to.
static bool read_word(json_reader *in)
{
    const uint8_t *start = in->at;
    while (is_word_byte(peek(in)))
        in->at++;
    return in->at > start &&
           builder_add_scalar(&in->builder, (const char *)start, (size_t)(in->at - start), false, in->line);
}

static bool read_value(json_reader *in);

// Reads what follows an opening bracket or brace.
static bool read_children(json_reader *in, node_kind kind, uint8_t closing)
{
    if (!builder_open(&in->builder, kind, in->line))
        return false;
    for (bool first = true; !take_token(in, closing); first = false) {
        if (!first && !take(in, ','))
            return false;
        if (kind == NODE_MAPPING && !(take_token(in, '"') && read_string(in) && take_token(in, ':')))
            return false;
        if (!read_value(in))
            return false;
    }
    (void)builder_close(&in->builder);
    return true;
}

static bool read_value(json_reader *in)
{
    if (take_token(in, '{'))
        return read_children(in, NODE_MAPPING, '}');
    if (take(in, '['))
        return read_children(in, NODE_LIST, ']');
    return take(in, '"') ? read_string(in) : read_word(in);
}

bool document_try_json(document *doc, const source *text)
{
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    const size_t mark_size = sizeof BYTE_ORDER_MARK - 1;
    json_reader in = {.builder.doc = doc, .at = text->bytes, .end = text->bytes + text->size, .line = 1};
    if (text->size >= mark_size && memcmp(in.at, BYTE_ORDER_MARK, mark_size) == 0)
        in.at += mark_size;
    const bool has_object = take_token(&in, '{') && read_children(&in, NODE_MAPPING, '}');
    skip_space(&in);
    free(in.string.bytes);
    if (has_object && in.at == in.end)
        return true;
    doc->node_count = doc->text_size = 0;
    doc->message->text[0] = '\0';
    return false;
}
