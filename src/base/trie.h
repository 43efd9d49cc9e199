// A sparse array of counted leaves, whose versions share every node that they have in common.
//
// A version is a root, and null is the empty one. Keeping a version is one increment. Changing one copies the
// shared nodes on one path, and comparing two passes over all that they share.
#pragma once

#include "base/heap.h"

enum {
    TRIE_KEY_BITS = 28
};

typedef struct trie_node trie_node;

// How one kind of trie counts its leaves.
typedef struct trie_kind {
    heap *heap;
    void (*retain)(void *leaf);
    void (*release)(void *context, void *leaf);
    void *context;
} trie_kind;

trie_node *sl_trie_retain(trie_node *root);
void sl_trie_release(const trie_kind *kind, trie_node *root);

// Null where there is no leaf.
void *sl_trie_get(const trie_node *root, uint32_t key);

// Shares `leaf`, which may be null. False means no memory, and the version holds what it held.
bool sl_trie_set(const trie_kind *kind, trie_node **root, uint32_t key, void *leaf);

// Visits, in order, the keys at which two versions differ, with the leaf of `to`, until the visitor gives
// false.
typedef bool trie_visitor(void *context, uint32_t key, void *leaf);
bool sl_trie_compare(const trie_node *from, const trie_node *to, trie_visitor *visit, void *context);
