// A YAML file as a compact tree, in which every node knows its line.
#pragma once

#include "common/basics.h"
#include "scene/scene.h"

#include <stdio.h>

enum {
    DOCUMENT_MAX_MIB = 256,
    DOCUMENT_HEAD_SIZE = 16
};

typedef enum node_kind {
    NODE_NULL, // a value that was left out; its text is empty
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAPPING // its children are keys and values by turns
} node_kind;

// A million bodies are fifteen million nodes, so a node is 8 bytes and its children simply follow it.
typedef struct node {
    uint32_t kind : 2;
    uint32_t line : 30;
    union {
        uint32_t text;        // of a scalar: where it starts in the document's text
        uint32_t descendants; // of a list or a mapping
    };
} node;

typedef struct document {
    const char *path;
    scene_message *message;
    node *nodes; // the first is the root
    char *text;
    size_t node_count, node_capacity, text_size, text_capacity;
} document;

// The first bytes of a file, which tell text from an image.
typedef struct file_head {
    uint8_t bytes[DOCUMENT_HEAD_SIZE];
    size_t size;
} file_head;

bool document_is_text(const file_head *head);

// Reads `head` and then the rest of `file`. The document needs its path and message, and is freed either way.
bool document_read(document *doc, const file_head *head, FILE *file);
void document_free(document *doc);

// Sets the message to "PATH:LINE: ...", or to "PATH: ..." for line 0.
void document_report(const document *doc, uint32_t line, const char *format, ...) PRINTF_LIKE(3);
#define DOCUMENT_FAIL(doc, line, ...) (document_report(doc, line, __VA_ARGS__), false)

// Grows an array from malloc, or reports that it cannot. `array` points to the pointer to the items.
bool reserve_items(const document *doc, void *array, size_t *capacity, size_t wanted, size_t item_size);

static inline bool node_has_text(const node *at)
{
    return at->kind == NODE_NULL || at->kind == NODE_SCALAR;
}

// Empty for a list or a mapping.
static inline const char *node_text(const document *doc, const node *at)
{
    return node_has_text(at) ? doc->text + at->text : "";
}

// The node after `at` and all that it holds.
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
