// A persistent sparse array of reference-counted leaves. Its versions share every node that they have in
// common.
//
// A version is a root node, and null is the empty version. Retaining a version is one increment. Changing one
// copies the shared nodes on one path, and comparing two skips everything that they share.
#pragma once

#include "base/heap.h"

enum {
    TRIE_KEY_BITS = 28
};

typedef struct trie_node trie_node;

// The functions that count references to the leaves of one kind of trie.
typedef struct trie_kind {
    heap *heap;
    void (*retain)(void *leaf);
    void (*release)(void *context, void *leaf);
    void *context;
} trie_kind;

trie_node *sl_trie_retain(trie_node *root);
void sl_trie_release(const trie_kind *kind, trie_node *root);

// Returns null where there is no leaf.
void *sl_trie_get(const trie_node *root, uint32_t key);

// Stores and retains `leaf`, which may be null. Returns false, with the contents unchanged, if memory runs
// out.
bool sl_trie_set(const trie_kind *kind, trie_node **root, uint32_t key, void *leaf);

// Visits the keys at which two versions differ, in ascending order, passing the leaf of `to`. It stops and
// returns false as soon as the visitor does.
typedef bool trie_visitor(void *context, uint32_t key, void *leaf);
bool sl_trie_compare(const trie_node *from, const trie_node *to, trie_visitor *visit, void *context);
