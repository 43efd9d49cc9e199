// Appends nodes to a document, and checks how they nest.
#include "scene/builder.h"

#include <string.h>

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

bool builder_store_text(builder *builder, const char *text, size_t length, uint32_t *offset)
{
    document *doc = builder->doc;
    if (!reserve_items(doc, &doc->text, &doc->text_capacity, doc->text_size + length + 1, 1))
        return false;
    *offset = (uint32_t)doc->text_size;
    memcpy(doc->text + doc->text_size, text, length);
    doc->text[doc->text_size + length] = '\0';
    doc->text_size += length + 1;
    return true;
}

static bool means_null(const char *text, size_t length)
{
    static const char *const SPELLINGS[] = {"", "~", "null", "Null", "NULL"};
    for (size_t i = 0; i < LENGTH_OF(SPELLINGS); i++)
        if (strlen(SPELLINGS[i]) == length && memcmp(SPELLINGS[i], text, length) == 0)
            return true;
    return false;
}

bool builder_add_scalar(builder *builder, const char *text, size_t length, bool quoted, uint32_t line)
{
    const document *doc = builder->doc;
    const bool null = !quoted && means_null(text, length);
    if (memchr(text, '\0', length))
        return DOCUMENT_FAIL(doc, line, "the text after \"%s\" holds a null character", text);
    // libyaml puts a value that was left out where the next token is, which may be lines below its key.
    if (null && length == 0 && builder->depth > 0 && builder->open[builder->depth - 1].children % 2)
        line = doc->nodes[doc->node_count - 1].line;
    node added = {.kind = null ? NODE_NULL : NODE_SCALAR, .line = line};
    return builder_store_text(builder, text, null ? 0 : length, &added.text) && add_node(builder, added);
}

bool builder_add_copy(builder *builder, const node *original, uint32_t line)
{
    document *doc = builder->doc;
    const size_t descendants = (size_t)(node_next(original) - original) - 1;
    node copy = *original;
    copy.line = line;
    if (!add_node(builder, copy) ||
        !reserve_items(doc, &doc->nodes, &doc->node_capacity, doc->node_count + descendants, sizeof(node)))
        return false;
    memcpy(doc->nodes + doc->node_count, original + 1, descendants * sizeof(node));
    doc->node_count += descendants;
    return true;
}

bool builder_open(builder *builder, node_kind kind, uint32_t line)
{
    if (builder->depth == MAX_DEPTH)
        return DOCUMENT_FAIL(builder->doc, line, "lists and mappings are nested over %d deep", MAX_DEPTH);
    if (!add_node(builder, (node){.kind = kind, .line = line}))
        return false;
    builder->open[builder->depth++] = (struct open_node){.index = builder->doc->node_count - 1};
    return true;
}

size_t builder_close(builder *builder)
{
    const size_t index = builder->open[--builder->depth].index;
    builder->doc->nodes[index].descendants = (uint32_t)(builder->doc->node_count - index - 1);
    return index;
}
