// Hashing, capturing and restoring the joints, page by page.
#include "bodies/store/joint_pages.h"

#include "base/digest.h"

// A leaf of a version's trie.
typedef struct joint_page {
    uint32_t refs, count;
    joint joints[JOINTS_PER_PAGE];
} joint_page;

uint64_t sl_joints_hash(components *components)
{
    dirty_list *dirty = &components->joint_pages;
    for (uint32_t page = dirty_list_first(dirty, DIRTY_SINCE_HASH); page != NO_SLOT;
         page = dirty_list_pop(dirty, DIRTY_SINCE_HASH)) {
        const span own = joints_in_page(components, page);
        const size_t size = (own.end - own.first) * sizeof(joint);
        dirty_entry *entry = &dirty->entries.at[page];
        dirty->hash -= entry->hash;
        entry->hash = size > 0 ? sl_digest(page, &components->joints.at[own.first], size) : 0;
        dirty->hash += entry->hash;
    }
    return dirty->hash;
}

static void retain_page(void *leaf)
{
    ((joint_page *)leaf)->refs++;
}

static void release_page(void *heap, void *leaf)
{
    joint_page *page = leaf;
    if (--page->refs == 0)
        sl_free(heap, page, sizeof *page);
}

static trie_kind page_trie(const bodies *bodies)
{
    return (trie_kind){bodies->heap, retain_page, release_page, bodies->heap};
}

static bool capture_page(bodies *bodies, uint32_t index)
{
    components *components = &bodies->components;
    const trie_kind kind = page_trie(bodies);
    const span own = joints_in_page(components, index);
    if (own.first == own.end)
        return sl_trie_set(&kind, &components->joint_pages.kept, index, NULL);
    joint_page *page = sl_alloc(bodies->heap, sizeof *page);
    if (!page)
        return false;
    page->refs = 1;
    page->count = own.end - own.first;
    memcpy(page->joints, &components->joints.at[own.first], page->count * sizeof(joint));
    const bool kept = sl_trie_set(&kind, &components->joint_pages.kept, index, page);
    release_page(bodies->heap, page);
    return kept;
}

bool sl_joints_capture_version(bodies *bodies, joints_version *version)
{
    dirty_list *dirty = &bodies->components.joint_pages;
    version->count = bodies->components.joints.count;
    for (uint32_t page = 0; !dirty->keeping && page < divide_up(version->count, JOINTS_PER_PAGE); page++)
        dirty_list_add(dirty, DIRTY_SINCE_CHECKPOINT, page);
    dirty->keeping = true;
    for (uint32_t page = dirty_list_first(dirty, DIRTY_SINCE_CHECKPOINT); page != NO_SLOT;
         page = dirty_list_pop(dirty, DIRTY_SINCE_CHECKPOINT))
        if (!capture_page(bodies, page))
            return false;
    version->pages = sl_trie_retain(dirty->kept);
    return true;
}

void sl_joints_release_version(bodies *bodies, joints_version *version)
{
    const trie_kind kind = page_trie(bodies);
    sl_trie_release(&kind, version->pages);
}

static bool mark_differing(void *dirty, uint32_t page, void *leaf)
{
    (void)leaf;
    dirty_list_add(dirty, DIRTY_SINCE_CHECKPOINT, page);
    return true;
}

// The list of joints that need terrain stays good unless the page brings back one that it lacks.
static void restore_page(bodies *bodies, uint32_t index, const joint_page *page)
{
    joint *joints = &bodies->components.joints.at[(size_t)index * JOINTS_PER_PAGE];
    for (uint32_t i = 0; i < page->count && bodies->terrain_joints_listed; i++)
        if (page->joints[i].flags & JOINT_NEEDS_TERRAIN && !(joints[i].flags & JOINT_NEEDS_TERRAIN))
            bodies->terrain_joints_listed = false;
    memcpy(joints, page->joints, page->count * sizeof(joint));
}

void sl_joints_revert(bodies *bodies, const joints_version *version)
{
    components *components = &bodies->components;
    dirty_list *dirty = &components->joint_pages;
    sl_trie_compare(dirty->kept, version->pages, mark_differing, dirty);
    if (components->joints.count != version->count)
        bodies->terrain_joints_listed = false;
    components->joints.count = version->count;
    for (uint32_t index = dirty_list_first(dirty, DIRTY_SINCE_CHECKPOINT); index != NO_SLOT;
         index = dirty_list_pop(dirty, DIRTY_SINCE_CHECKPOINT)) {
        const joint_page *page = sl_trie_get(version->pages, index);
        if (page)
            restore_page(bodies, index, page);
        dirty_list_mark(dirty, index);
    }
    const trie_kind kind = page_trie(bodies);
    sl_trie_retain(version->pages);
    sl_trie_release(&kind, dirty->kept);
    dirty->kept = version->pages;
}

void sl_joints_stop_versioning(bodies *bodies)
{
    dirty_list *dirty = &bodies->components.joint_pages;
    const trie_kind kind = page_trie(bodies);
    sl_trie_release(&kind, dirty->kept);
    dirty->kept = NULL;
    dirty->keeping = false;
}
