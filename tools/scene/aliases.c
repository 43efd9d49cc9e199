// Keeps what anchors mark, and copies it into the document.
#include "scene/aliases.h"

#include <stdlib.h>
#include <string.h>

enum {
    MIN_ANCHOR_SLOTS = 16
};

typedef struct anchor {
    bool used;
    uint32_t name; // an offset in the document's text
    size_t marked; // an index in `marked`
} anchor;

void aliases_free(aliases *aliases)
{
    free(aliases->marked);
    free(aliases->anchors);
}

static bool charge(aliases *aliases, size_t nodes, uint32_t line)
{
    if (nodes > aliases->budget)
        return DOCUMENT_FAIL(aliases->builder->doc, line,
                             "the aliases expand to far more than the file's own size");
    aliases->budget -= nodes;
    return true;
}

static size_t size_of(const node *at)
{
    return (size_t)(node_next(at) - at);
}

// Returns the name's slot, or the free one where it belongs. The hash is FNV-1a.
static anchor *find_slot(const aliases *aliases, const char *name)
{
    uint32_t hash = 2166136261U;
    for (const char *letter = name; *letter; letter++)
        hash = (hash ^ (uint8_t)*letter) * 16777619U;
    for (;; hash++) {
        anchor *slot = &aliases->anchors[hash & (aliases->anchor_slots - 1)];
        if (!slot->used || strcmp(aliases->builder->doc->text + slot->name, name) == 0)
            return slot;
    }
}

static bool make_room_for_an_anchor(aliases *aliases)
{
    const document *doc = aliases->builder->doc;
    const size_t old_slots = aliases->anchor_slots;
    if (2 * aliases->anchor_count < old_slots)
        return true;
    const size_t slots = old_slots ? 2 * old_slots : MIN_ANCHOR_SLOTS;
    anchor *old = aliases->anchors, *larger = calloc(slots, sizeof *larger);
    if (!larger)
        return DOCUMENT_FAIL(doc, 0, "out of memory");
    aliases->anchors = larger;
    aliases->anchor_slots = slots;
    for (size_t i = 0; i < old_slots; i++)
        if (old[i].used)
            *find_slot(aliases, doc->text + old[i].name) = old[i];
    free(old);
    return true;
}

bool aliases_mark(aliases *aliases, uint32_t name, size_t index)
{
    const document *doc = aliases->builder->doc;
    // A second document that is empty adds no node.
    if (index >= doc->node_count)
        return true;
    const size_t size = size_of(&doc->nodes[index]), start = aliases->marked_count;
    if (!charge(aliases, size, doc->nodes[index].line) || !make_room_for_an_anchor(aliases) ||
        !reserve_items(doc, &aliases->marked, &aliases->marked_capacity, start + size, sizeof(node)))
        return false;
    memcpy(aliases->marked + start, doc->nodes + index, size * sizeof(node));
    aliases->marked_count += size;
    anchor *slot = find_slot(aliases, doc->text + name);
    aliases->anchor_count += !slot->used;
    *slot = (anchor){true, name, start};
    return true;
}

bool aliases_expand(aliases *aliases, const char *name, uint32_t line)
{
    const anchor *slot = aliases->anchors ? find_slot(aliases, name) : NULL;
    if (!slot || !slot->used)
        return DOCUMENT_FAIL(aliases->builder->doc, line,
                             "the alias *%s must come after the value that &%s marks", name, name);
    const node *original = &aliases->marked[slot->marked];
    return charge(aliases, size_of(original), line) && builder_add_copy(aliases->builder, original, line);
}

// Returns the index of a mapping's key, or 0 if it has no such key.
static size_t find_key(const document *doc, size_t mapping, const char *name)
{
    EACH_KEY (key, &doc->nodes[mapping])
        if (strcmp(node_text(doc, key), name) == 0)
            return (size_t)(key - doc->nodes);
    return 0;
}

// Appends the pairs of one mapping that another lacks. The target ends where the document does.
static bool append_missing_pairs(aliases *aliases, size_t target, size_t from)
{
    document *doc = aliases->builder->doc;
    if (doc->nodes[from].kind != NODE_MAPPING)
        return DOCUMENT_FAIL(doc, doc->nodes[from].line, "<< takes a mapping, or a list of mappings");
    for (size_t key = from + 1, size; key < from + size_of(&doc->nodes[from]); key += size) {
        size = 1 + size_of(&doc->nodes[key + 1]);
        if (!charge(aliases, size + node_child_count(&doc->nodes[target]) / 2, doc->nodes[from].line))
            return false;
        if (find_key(doc, target, node_text(doc, &doc->nodes[key])))
            continue;
        if (!reserve_items(doc, &doc->nodes, &doc->node_capacity, doc->node_count + size, sizeof(node)))
            return false;
        memcpy(doc->nodes + doc->node_count, doc->nodes + key, size * sizeof(node));
        doc->node_count += size;
        doc->nodes[target].descendants += (uint32_t)size;
    }
    return true;
}

bool aliases_merge(aliases *aliases, size_t index)
{
    document *doc = aliases->builder->doc;
    for (size_t key; (key = find_key(doc, index, "<<"));) {
        const size_t value = key + 1, end = value + size_of(&doc->nodes[value]);
        const size_t first = doc->nodes[value].kind == NODE_LIST ? value + 1 : value;
        for (size_t from = first; from < end; from += size_of(&doc->nodes[from]))
            if (!append_missing_pairs(aliases, index, from))
                return false;
        if (!charge(aliases, doc->node_count - index, doc->nodes[key].line))
            return false;
        memmove(doc->nodes + key, doc->nodes + end, (doc->node_count - end) * sizeof(node));
        doc->node_count -= end - key;
        doc->nodes[index].descendants -= (uint32_t)(end - key);
    }
    return true;
}
