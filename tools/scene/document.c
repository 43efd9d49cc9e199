// Builds a document from libyaml's events. Its own tree loader would follow cyclic aliases, nest without
// limit and take ten times the memory.
#include "scene/document.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <yaml.h>

enum {
    MAX_DEPTH = 16, // scenes need 6, and libyaml's time grows with the square of the depth
    MAX_BYTES = DOCUMENT_MAX_MIB << 20,
    READ_SIZE = 1 << 16
};

typedef struct source {
    uint8_t *bytes;
    size_t size, capacity;
} source;

typedef struct builder {
    document *doc;
    struct open_node {
        size_t index, children;
    } open[MAX_DEPTH];
    int depth;
} builder;

void document_report(const document *doc, uint32_t line, const char *format, ...)
{
    char *text = doc->message->text;
    const int length = line ? snprintf(text, SCENE_MESSAGE_SIZE, "%s:%u: ", doc->path, line)
                            : snprintf(text, SCENE_MESSAGE_SIZE, "%s: ", doc->path);
    if (length < 0 || length >= SCENE_MESSAGE_SIZE)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, (size_t)(SCENE_MESSAGE_SIZE - length), format, arguments);
    va_end(arguments);
}

bool reserve_items(const document *doc, void *array, size_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted <= *capacity)
        return true;
    void *items;
    memcpy(&items, array, sizeof items);
    const size_t grown = wanted + wanted / 2;
    items = realloc(items, grown * item_size);
    if (!items)
        return DOCUMENT_FAIL(doc, 0, "out of memory");
    memcpy(array, &items, sizeof items);
    *capacity = grown;
    return true;
}

static bool is_text_byte(uint8_t byte)
{
    return byte >= ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

// libyaml recognises UTF-16 only by its byte order mark. Without one, the zero bytes among a scene's first
// letters reveal it.
static yaml_encoding_t encoding_of(const uint8_t *bytes, size_t size)
{
    if (size < 4)
        return YAML_UTF8_ENCODING;
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) ||
        (is_text_byte(bytes[0]) && !bytes[1] && is_text_byte(bytes[2]) && !bytes[3]))
        return YAML_UTF16LE_ENCODING;
    if ((bytes[0] == 0xfe && bytes[1] == 0xff) ||
        (!bytes[0] && is_text_byte(bytes[1]) && !bytes[2] && is_text_byte(bytes[3])))
        return YAML_UTF16BE_ENCODING;
    return YAML_UTF8_ENCODING;
}

bool document_is_text(const file_head *head)
{
    if (encoding_of(head->bytes, head->size) != YAML_UTF8_ENCODING)
        return true;
    for (size_t i = 0; i < head->size; i++)
        if (!is_text_byte(head->bytes[i]))
            return false;
    return true;
}

static bool read_source(const document *doc, const file_head *head, FILE *file, source *source)
{
    struct stat status;
    bool too_large = fstat(fileno(file), &status) == 0 && status.st_size > MAX_BYTES;
    if (!reserve_items(doc, &source->bytes, &source->capacity, sizeof head->bytes, 1))
        return false;
    memcpy(source->bytes, head->bytes, head->size);
    source->size = head->size;
    while (!too_large && !feof(file)) {
        if (!reserve_items(doc, &source->bytes, &source->capacity, source->size + READ_SIZE, 1))
            return false;
        source->size += fread(source->bytes + source->size, 1, READ_SIZE, file);
        if (ferror(file))
            return DOCUMENT_FAIL(doc, 0, "%s", strerror(errno));
        too_large = source->size > MAX_BYTES;
    }
    return !too_large || DOCUMENT_FAIL(doc, 0, "a scene may have at most %d MiB", DOCUMENT_MAX_MIB);
}

static bool add_node(builder *builder, node added)
{
    document *doc = builder->doc;
    if (builder->depth > 0) {
        struct open_node *parent = &builder->open[builder->depth - 1];
        const bool is_key = doc->nodes[parent->index].kind == NODE_MAPPING && parent->children++ % 2 == 0;
        if (is_key && !node_has_text(&added))
            return DOCUMENT_FAIL(doc, added.line, "a key must be a word, not a list or a mapping");
    } else if (doc->node_count > 0) {
        return added.kind == NODE_NULL ||
               DOCUMENT_FAIL(doc, added.line, "a file holds one scene, and a second starts here");
    }
    if (!reserve_items(doc, &doc->nodes, &doc->node_capacity, doc->node_count + 1, sizeof(node)))
        return false;
    doc->nodes[doc->node_count++] = added;
    return true;
}

static bool is_null(const yaml_event_t *event)
{
    const char *text = (const char *)event->data.scalar.value;
    return event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           (!text[0] || strcmp(text, "~") == 0 || strcmp(text, "null") == 0);
}

static bool add_scalar(builder *builder, const yaml_event_t *event, uint32_t line)
{
    document *doc = builder->doc;
    const bool null = is_null(event);
    const char *text = null ? "" : (const char *)event->data.scalar.value;
    const size_t size = strlen(text) + 1, start = doc->text_size;
    if (!null && size <= event->data.scalar.length)
        return DOCUMENT_FAIL(doc, line, "the text after \"%s\" holds a null character", text);
    // libyaml puts a value that was left out where the next token is, which may be lines below its key.
    if (null && event->data.scalar.length == 0 && builder->depth > 0 &&
        builder->open[builder->depth - 1].children % 2)
        line = doc->nodes[doc->node_count - 1].line;
    if (!reserve_items(doc, &doc->text, &doc->text_capacity, start + size, 1))
        return false;
    memcpy(doc->text + start, text, size);
    doc->text_size += size;
    return add_node(builder, (node){.kind = null ? NODE_NULL : NODE_SCALAR, .line = line, .text = start});
}

static bool open_parent(builder *builder, node_kind kind, uint32_t line)
{
    if (builder->depth == MAX_DEPTH)
        return DOCUMENT_FAIL(builder->doc, line, "lists and mappings are nested over %d deep", MAX_DEPTH);
    if (!add_node(builder, (node){.kind = kind, .line = line}))
        return false;
    builder->open[builder->depth++] = (struct open_node){.index = builder->doc->node_count - 1};
    return true;
}

static void close_parent(builder *builder)
{
    const size_t index = builder->open[--builder->depth].index;
    builder->doc->nodes[index].descendants = (uint32_t)(builder->doc->node_count - index - 1);
}

static bool handle_event(builder *builder, const yaml_event_t *event)
{
    const uint32_t line = (uint32_t)event->start_mark.line + 1;
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return add_scalar(builder, event, line);
    case YAML_SEQUENCE_START_EVENT:
        return open_parent(builder, NODE_LIST, line);
    case YAML_MAPPING_START_EVENT:
        return open_parent(builder, NODE_MAPPING, line);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        close_parent(builder);
        return true;
    case YAML_ALIAS_EVENT:
        return DOCUMENT_FAIL(builder->doc, line, "scenes have no aliases: write out *%s",
                             (const char *)event->data.alias.anchor);
    default:
        return true;
    }
}

// Text that other formats and word processors leave in a file. The parser reports it only a line or two
// later, so it is looked for separately.
static const struct foreign_text {
    const char *bytes, *advice;
} FOREIGN_TEXTS[] = {
    {"\xc2\xa0", "here is a non-breaking space: replace it with a plain one"},
    {"// ", "a comment in a scene starts with #, not //"},
};

// Reports the first foreign text from line `first` to line `last`, and returns whether there was any.
static bool report_foreign_text(const document *doc, const source *source, size_t first, size_t last)
{
    uint32_t line = 1;
    bool in_comment = false;
    for (size_t i = 0; i < source->size && line <= last; i++) {
        in_comment = source->bytes[i] == '#' || (in_comment && source->bytes[i] != '\n');
        for (size_t n = 0; line >= first && !in_comment && n < LENGTH_OF(FOREIGN_TEXTS); n++) {
            const size_t length = strlen(FOREIGN_TEXTS[n].bytes);
            if (length <= source->size - i &&
                memcmp(&source->bytes[i], FOREIGN_TEXTS[n].bytes, length) == 0) {
                document_report(doc, line, "%s", FOREIGN_TEXTS[n].advice);
                return true;
            }
        }
        if (source->bytes[i] == '\n')
            line++;
    }
    return false;
}

static bool report_syntax(const document *doc, const yaml_parser_t *parser, const source *source)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return DOCUMENT_FAIL(doc, 0, "out of memory");
    if (parser->error == YAML_READER_ERROR) {
        uint32_t line = 1;
        for (size_t i = 0; i < parser->problem_offset && i < source->size; i++)
            line += source->bytes[i] == '\n';
        return DOCUMENT_FAIL(doc, line, "%s: save the scene as UTF-8 or UTF-16 text", parser->problem);
    }
    const uint32_t line = (uint32_t)parser->problem_mark.line + 1;
    const bool stuck = parser->error == YAML_SCANNER_ERROR && parser->buffer.pointer < parser->buffer.last;
    const int next = stuck ? *parser->buffer.pointer : 0;
    if (next == '\t')
        return DOCUMENT_FAIL(doc, line, "YAML is indented with spaces, and here is a tab");
    if (next == '`' || next == '@')
        return DOCUMENT_FAIL(doc, line, "nothing in YAML may start with %c", next);
    if (report_foreign_text(doc, source, parser->context ? parser->context_mark.line + 1 : 1, line))
        return false;
    if (!parser->context)
        return DOCUMENT_FAIL(doc, line, "%s", parser->problem);
    return DOCUMENT_FAIL(doc, line, "%s, %s from line %zu", parser->problem, parser->context,
                         parser->context_mark.line + 1);
}

static bool parse(document *doc, const source *source)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return DOCUMENT_FAIL(doc, 0, "out of memory");
    yaml_parser_set_input_string(&parser, source->bytes, source->size);
    if (source->size >= 2 && (!source->bytes[0] || !source->bytes[1]))
        yaml_parser_set_encoding(&parser, encoding_of(source->bytes, source->size));

    builder builder = {.doc = doc};
    bool ok = true;
    for (bool ended = false; ok && !ended;) {
        yaml_event_t event;
        ok = yaml_parser_parse(&parser, &event) ? handle_event(&builder, &event)
                                                : report_syntax(doc, &parser, source);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return ok && (doc->node_count > 0 || DOCUMENT_FAIL(doc, 1, "the file is empty"));
}

bool document_read(document *doc, const file_head *head, FILE *file)
{
    source source = {0};
    const bool ok = read_source(doc, head, file, &source) && parse(doc, &source);
    free(source.bytes);
    return ok;
}

void document_free(document *doc)
{
    free(doc->nodes);
    free(doc->text);
}
