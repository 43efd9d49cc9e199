// Builds a document from libyaml's events. Its own tree loader would follow cyclic aliases, nest without
// limit and take ten times the memory.
#include "scene/yaml_reader.h"

#include "scene/aliases.h"

#include <string.h>
#include <yaml.h>

// The budget of the aliases, in nodes. A long list of bodies that each repeat a dozen keys stays within it.
enum {
    MIN_ALIAS_BUDGET = 1 << 21,
    ALIAS_BUDGET_PER_BYTE = 16,
    MAX_ALIAS_BUDGET = 1 << 27
};

static const uint32_t NO_ANCHOR = UINT32_MAX;

typedef struct yaml_reader {
    builder builder;
    aliases aliases;
    uint32_t open_anchors[MAX_DEPTH]; // the name of each open node's anchor, as an offset in the text
} yaml_reader;

static bool store_anchor(yaml_reader *in, const yaml_char_t *anchor, uint32_t *name)
{
    *name = NO_ANCHOR;
    return !anchor ||
           builder_store_text(&in->builder, (const char *)anchor, strlen((const char *)anchor), name);
}

static bool add_scalar(yaml_reader *in, const yaml_event_t *event, uint32_t line)
{
    const size_t index = in->builder.doc->node_count;
    uint32_t name;
    return builder_add_scalar(&in->builder, (const char *)event->data.scalar.value, event->data.scalar.length,
                              event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE, line) &&
           store_anchor(in, event->data.scalar.anchor, &name) &&
           (name == NO_ANCHOR || aliases_mark(&in->aliases, name, index));
}

static bool open_parent(yaml_reader *in, node_kind kind, const yaml_char_t *anchor, uint32_t line)
{
    return builder_open(&in->builder, kind, line) &&
           store_anchor(in, anchor, &in->open_anchors[in->builder.depth - 1]);
}

// An anchor takes effect only here, so no value can contain itself.
static bool close_parent(yaml_reader *in, node_kind kind)
{
    const size_t index = builder_close(&in->builder);
    const uint32_t name = in->open_anchors[in->builder.depth];
    return (kind != NODE_MAPPING || aliases_merge(&in->aliases, index)) &&
           (name == NO_ANCHOR || aliases_mark(&in->aliases, name, index));
}

static bool handle_event(yaml_reader *in, const yaml_event_t *event)
{
    const uint32_t line = (uint32_t)event->start_mark.line + 1;
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return add_scalar(in, event, line);
    case YAML_SEQUENCE_START_EVENT:
        return open_parent(in, NODE_LIST, event->data.sequence_start.anchor, line);
    case YAML_MAPPING_START_EVENT:
        return open_parent(in, NODE_MAPPING, event->data.mapping_start.anchor, line);
    case YAML_SEQUENCE_END_EVENT:
        return close_parent(in, NODE_LIST);
    case YAML_MAPPING_END_EVENT:
        return close_parent(in, NODE_MAPPING);
    case YAML_ALIAS_EVENT:
        return aliases_expand(&in->aliases, (const char *)event->data.alias.anchor, line);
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

bool document_read_yaml(document *doc, const source *text)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return DOCUMENT_FAIL(doc, 0, "out of memory");
    yaml_parser_set_input_string(&parser, text->bytes, text->size);

    const uint64_t budget = MIN_ALIAS_BUDGET + (uint64_t)text->size * ALIAS_BUDGET_PER_BYTE;
    yaml_reader in = {
        .builder.doc = doc,
        .aliases = {.builder = &in.builder, .budget = budget < MAX_ALIAS_BUDGET ? budget : MAX_ALIAS_BUDGET}};
    bool ok = true;
    for (bool ended = false; ok && !ended;) {
        yaml_event_t event;
        ok = yaml_parser_parse(&parser, &event) ? handle_event(&in, &event)
                                                : report_syntax(doc, &parser, text);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    aliases_free(&in.aliases);
    yaml_parser_delete(&parser);
    return ok && (doc->node_count > 0 || DOCUMENT_FAIL(doc, 1, "the file is empty"));
}
