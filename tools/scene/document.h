// A YAML or JSON file as a compact tree, in which every node knows its line.
#pragma once

#include "common/basics.h"
#include "scene/scene.h"

typedef enum node_kind {
    NODE_NULL, // a value that was left out; its text is empty
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAPPING // its children are alternately keys and values
} node_kind;

// A million bodies are fifteen million nodes, so a node is 8 bytes and its children simply follow it.
typedef struct node {
    uint32_t kind : 2;
    uint32_t line : 30;
    union {
        uint32_t text;        // for a scalar: its offset in the document's text
        uint32_t descendants; // for a list or a mapping: how many nodes it holds, at any depth
    };
} node;

typedef struct document {
    const char *path;
    scene_message *message;
    node *nodes; // the first is the root
    char *text;
    size_t node_count, node_capacity, text_size, text_capacity;
} document;

void document_free(document *doc);

// Sets the message to "PATH:LINE: ...", or to "PATH: ..." for line 0.
void document_report(const document *doc, uint32_t line, const char *format, ...) PRINTF_LIKE(3);
#define DOCUMENT_FAIL(doc, line, ...) (document_report(doc, line, __VA_ARGS__), false)

// Grows a malloc array to hold `wanted` items, or reports that memory ran out. `array` is the address of the
// array's pointer.
bool reserve_items(const document *doc, void *array, size_t *capacity, size_t wanted, size_t item_size);

static inline bool node_has_text(const node *at)
{
    return at->kind == NODE_NULL || at->kind == NODE_SCALAR;
}

// Returns an empty string for a list or a mapping.
static inline const char *node_text(const document *doc, const node *at)
{
    return node_has_text(at) ? doc->text + at->text : "";
}

// Returns the first node after `at` and its descendants.
static inline const node *node_next(const node *at)
{
    return at + 1 + (node_has_text(at) ? 0 : at->descendants);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared
#define EACH_ITEM(item, list)                                                                                \
    for (const node *item = (list) + 1; item < node_next(list); item = node_next(item))
// A key is always a scalar, so its value is `key + 1`.
#define EACH_KEY(key, mapping)                                                                               \
    for (const node *key = (mapping) + 1; key < node_next(mapping); key = node_next(key + 1))
// NOLINTEND(bugprone-macro-parentheses)

static inline uint32_t node_child_count(const node *parent)
{
    uint32_t count = 0;
    EACH_ITEM (child, parent)
        count++;
    return count;
}
