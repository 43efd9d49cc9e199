// Builds a document's tree, node by node in the order of the file. Failures are reported in the document.
#pragma once

#include "scene/document.h"

enum {
    MAX_DEPTH = 16 // scenes need 6, and libyaml's time grows with the square of the depth
};

// Set `doc` and zero the rest.
typedef struct builder {
    document *doc;
    struct open_node {
        size_t index, children;
    } open[MAX_DEPTH];
    int depth;
} builder;

// `text` has `length` bytes, and need not be terminated. Only a text that is not `quoted` can mean null.
bool builder_add_scalar(builder *builder, const char *text, size_t length, bool quoted, uint32_t line);

// Adds a copy of a finished node with its descendants, which must not lie in the document's own array.
bool builder_add_copy(builder *builder, const node *original, uint32_t line);

// Starts a list or a mapping, which holds what is added until it is closed. Closing returns its index.
bool builder_open(builder *builder, node_kind kind, uint32_t line);
size_t builder_close(builder *builder);

// Adds text to the document's store, and gives its offset there.
bool builder_store_text(builder *builder, const char *text, size_t length, uint32_t *offset);
