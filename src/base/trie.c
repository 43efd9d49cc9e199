#include "base/trie.h"

enum {
    DIGIT_BITS = 4,
    BRANCHES = 1 << DIGIT_BITS,
    TOP_SHIFT = TRIE_KEY_BITS - DIGIT_BITS
};

// A node's `shift` is that of the key's digit which picks its child. At 0 the children are leaves.
struct trie_node {
    void *children[BRANCHES];
    uint32_t refs;
};

static uint32_t digit(uint32_t key, int shift)
{
    return key >> shift & (BRANCHES - 1);
}

trie_node *sl_trie_retain(trie_node *root)
{
    if (root)
        root->refs++;
    return root;
}

static void release_node(const trie_kind *kind, trie_node *node, int shift)
{
    if (!node || --node->refs > 0)
        return;
    for (int i = 0; i < BRANCHES; i++) {
        if (shift > 0)
            release_node(kind, node->children[i], shift - DIGIT_BITS);
        else if (node->children[i])
            kind->release(kind->context, node->children[i]);
    }
    sl_free(kind->heap, node, sizeof *node);
}

void sl_trie_release(const trie_kind *kind, trie_node *root)
{
    release_node(kind, root, TOP_SHIFT);
}

void *sl_trie_get(const trie_node *root, uint32_t key)
{
    for (int shift = TOP_SHIFT; root && shift > 0; shift -= DIGIT_BITS)
        root = root->children[digit(key, shift)];
    return root ? root->children[digit(key, 0)] : NULL;
}

// Copy on write: consumes a reference to `node`, which may be null, and returns an equal node that nothing
// else shares. Returns null if memory runs out.
static trie_node *own_node(const trie_kind *kind, trie_node *node, int shift)
{
    if (node && node->refs == 1)
        return node;
    trie_node *copy = sl_alloc_zeroed(kind->heap, sizeof *copy);
    if (!copy)
        return NULL;
    copy->refs = 1;
    if (!node)
        return copy;
    node->refs--;
    for (int i = 0; i < BRANCHES; i++) {
        copy->children[i] = node->children[i];
        if (shift > 0)
            sl_trie_retain(copy->children[i]);
        else if (copy->children[i])
            kind->retain(copy->children[i]);
    }
    return copy;
}

bool sl_trie_set(const trie_kind *kind, trie_node **root, uint32_t key, void *leaf)
{
    void *old = sl_trie_get(*root, key);
    if (old == leaf)
        return true;
    trie_node *node = own_node(kind, *root, TOP_SHIFT);
    if (!node)
        return false;
    *root = node;
    for (int shift = TOP_SHIFT; shift > 0; shift -= DIGIT_BITS) {
        trie_node *child = own_node(kind, node->children[digit(key, shift)], shift - DIGIT_BITS);
        if (!child)
            return false;
        node->children[digit(key, shift)] = child;
        node = child;
    }
    node->children[digit(key, 0)] = leaf;
    if (leaf)
        kind->retain(leaf);
    if (old)
        kind->release(kind->context, old);
    return true;
}

static bool compare_nodes(const trie_node *from, const trie_node *to, uint32_t prefix, int shift,
                          trie_visitor *visit, void *context)
{
    for (uint32_t i = 0; i < BRANCHES; i++) {
        void *before = from ? from->children[i] : NULL, *after = to ? to->children[i] : NULL;
        const uint32_t key = prefix | i << shift;
        if (before == after)
            continue;
        const bool proceed = shift > 0 ? compare_nodes(before, after, key, shift - DIGIT_BITS, visit, context)
                                       : visit(context, key, after);
        if (!proceed)
            return false;
    }
    return true;
}

bool sl_trie_compare(const trie_node *from, const trie_node *to, trie_visitor *visit, void *context)
{
    return compare_nodes(from, to, 0, TOP_SHIFT, visit, context);
}
