// Capturing and restoring versions of the slots.
#include "bodies/store/slot_versions.h"

#include "bodies/store/slot_components.h"

static void copy_contacts(cached_contact *to, const cached_contact *from, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        to[i] = from[i];
}

// A leaf of a version's trie.
typedef struct resting_slot {
    slot_record record;
    uint32_t refs;
    size_t components_size;
    cached_contact contact_cache[]; // followed by its packed components
} resting_slot;

static size_t resting_size(const slot_record *record, size_t components_size)
{
    return sizeof(resting_slot) + record->body.cached_count * sizeof(cached_contact) + components_size;
}

static uint8_t *resting_components(resting_slot *resting)
{
    return (uint8_t *)(resting->contact_cache + resting->record.body.cached_count);
}

static void retain_resting(void *leaf)
{
    ((resting_slot *)leaf)->refs++;
}

static void release_resting(void *heap, void *leaf)
{
    resting_slot *resting = leaf;
    if (--resting->refs == 0)
        sl_free(heap, resting, resting_size(&resting->record, resting->components_size));
}

static trie_kind slot_trie(const bodies *bodies)
{
    return (trie_kind){bodies->heap, retain_resting, release_resting, bodies->heap};
}

static bool capture_slot(bodies *bodies, uint32_t slot)
{
    const trie_kind kind = slot_trie(bodies);
    if (!slot_is_resting(bodies, slot))
        return sl_trie_set(&kind, &bodies->dirty.kept, slot, NULL);
    slot_record record;
    const cached_contact *contact_cache = sl_bodies_record(bodies, slot, &record);
    const size_t components_size = sl_components_pack(&bodies->components, slot, NULL);
    resting_slot *resting = sl_alloc(bodies->heap, resting_size(&record, components_size));
    if (!resting)
        return false;
    resting->record = record;
    resting->refs = 1;
    resting->components_size = sl_components_pack(&bodies->components, slot, resting_components(resting));
    copy_contacts(resting->contact_cache, contact_cache, record.body.cached_count);
    const bool kept = sl_trie_set(&kind, &bodies->dirty.kept, slot, resting);
    release_resting(bodies->heap, resting);
    return kept;
}

static bool capture_moving(const bodies *bodies, bodies_version *version)
{
    uint32_t count = 0, cached_count = 0;
    for (size_t s = 0; s < COUNT_OF(sl_moving_sets); s++) {
        const body_set *set = &bodies->sets[sl_moving_sets[s]];
        count += set->living;
        for (uint32_t i = 0; i < set->bodies.count; i++)
            cached_count += set->bodies.at[i].cached_count;
    }
    if (!ARRAY_RESERVE(bodies->heap, version->moving, count) ||
        !ARRAY_RESERVE(bodies->heap, version->contact_cache, cached_count))
        return false;
    for (size_t s = 0; s < COUNT_OF(sl_moving_sets); s++) {
        const body_set *set = &bodies->sets[sl_moving_sets[s]];
        for (uint32_t i = 0; i < set->bodies.count; i++) {
            const body *body = &set->bodies.at[i];
            if (body->flags & BODY_REMOVED)
                continue;
            const cached_contact *contact_cache =
                sl_bodies_record(bodies, body->slot, &version->moving.at[version->moving.count++]);
            for (uint32_t m = 0; m < body->cached_count; m++)
                version->contact_cache.at[version->contact_cache.count++] = contact_cache[m];
        }
    }
    return true;
}

static bool capture_moving_components(bodies *bodies, bodies_version *version)
{
    components *components = &bodies->components;
    size_t size = 0;
    for (uint32_t i = 0; !components_are_empty(components) && i < version->moving.count; i++)
        size += sl_components_pack(components, version->moving.at[i].body.slot, NULL);
    byte_array *packed = &version->components;
    if (!ARRAY_RESERVE(bodies->heap, *packed, size))
        return false;
    for (uint32_t i = 0; packed->count < size; i++)
        packed->count +=
            (uint32_t)sl_components_pack(components, version->moving.at[i].body.slot, ARRAY_END(*packed));
    return true;
}

bool sl_bodies_capture_version(bodies *bodies, bodies_version *version)
{
    dirty_list *dirty = &bodies->dirty;
    for (uint32_t slot = 0; !dirty->keeping && slot < bodies->places.count; slot++)
        dirty_list_add(dirty, DIRTY_SINCE_CHECKPOINT, slot);
    dirty->keeping = true;
    for (uint32_t slot = dirty_list_first(&bodies->dirty, DIRTY_SINCE_CHECKPOINT); slot != NO_SLOT;
         slot = dirty_list_pop(&bodies->dirty, DIRTY_SINCE_CHECKPOINT))
        if (!capture_slot(bodies, slot))
            return false;
    version->resting = sl_trie_retain(dirty->kept);
    version->slots = bodies->places.count;
    return capture_moving(bodies, version) && capture_moving_components(bodies, version);
}

void sl_bodies_release_version(bodies *bodies, bodies_version *version)
{
    const trie_kind kind = slot_trie(bodies);
    sl_trie_release(&kind, version->resting);
    ARRAY_FREE(bodies->heap, version->moving);
    ARRAY_FREE(bodies->heap, version->contact_cache);
    ARRAY_FREE(bodies->heap, version->components);
}

static bool mark_differing(void *bodies, uint32_t slot, void *leaf)
{
    (void)leaf;
    bodies_mark_dirty(bodies, slot);
    return true;
}

bool sl_bodies_prepare_revert(bodies *bodies, const bodies_version *version)
{
    sl_trie_compare(bodies->dirty.kept, version->resting, mark_differing, bodies);
    arrivals arrivals = {.slots = version->slots};
    components *components = &bodies->components;
    component_counts counts = {0};
    for (uint32_t slot = dirty_list_first(&bodies->dirty, DIRTY_SINCE_CHECKPOINT); slot != NO_SLOT;
         slot = dirty_list_next(&bodies->dirty, DIRTY_SINCE_CHECKPOINT, slot)) {
        resting_slot *resting = sl_trie_get(version->resting, slot);
        if (!resting)
            continue;
        arrivals_add(&arrivals, &resting->record);
        sl_components_count(components, resting_components(resting), resting->components_size, &counts);
    }
    for (uint32_t i = 0; i < version->moving.count; i++)
        arrivals_add(&arrivals, &version->moving.at[i]);
    sl_components_count(components, version->components.at, version->components.count, &counts);
    return sl_bodies_expect(bodies, &arrivals) &&
           sl_components_reserve(components, bodies->heap, &counts, version->slots);
}

static void vacate_moving(bodies *bodies)
{
    for (size_t s = 0; s < COUNT_OF(sl_moving_sets); s++) {
        body_set *set = &bodies->sets[sl_moving_sets[s]];
        for (uint32_t i = 0; i < set->bodies.count; i++)
            if (!(set->bodies.at[i].flags & BODY_REMOVED))
                sl_bodies_vacate(bodies, set->bodies.at[i].slot);
        set->bodies.count = set->contact_cache.count = set->sorted = set->level_count = set->tier_count = 0;
    }
}

void sl_bodies_revert(bodies *bodies, const bodies_version *version)
{
    vacate_moving(bodies);
    for (uint32_t slot = dirty_list_first(&bodies->dirty, DIRTY_SINCE_CHECKPOINT); slot != NO_SLOT;
         slot = dirty_list_next(&bodies->dirty, DIRTY_SINCE_CHECKPOINT, slot))
        sl_bodies_vacate(bodies, slot);
    sl_bodies_set_slot_count(bodies, version->slots);

    for (uint32_t i = 0, first = 0; i < version->moving.count; i++) {
        const slot_record *record = &version->moving.at[i];
        sl_bodies_place(bodies, record, record->body.cached_count ? &version->contact_cache.at[first] : NULL);
        first += record->body.cached_count;
    }
    sl_components_unpack(&bodies->components, version->components.at, version->components.count);
    for (uint32_t slot = dirty_list_first(&bodies->dirty, DIRTY_SINCE_CHECKPOINT); slot != NO_SLOT;
         slot = dirty_list_pop(&bodies->dirty, DIRTY_SINCE_CHECKPOINT)) {
        resting_slot *resting = sl_trie_get(version->resting, slot);
        if (!resting)
            continue;
        sl_bodies_place(bodies, &resting->record, resting->contact_cache);
        sl_components_unpack(&bodies->components, resting_components(resting), resting->components_size);
    }
    const trie_kind kind = slot_trie(bodies);
    sl_trie_retain(version->resting);
    sl_trie_release(&kind, bodies->dirty.kept);
    bodies->dirty.kept = version->resting;
    sl_bodies_sort_if_stale(bodies);
}

void sl_bodies_stop_versioning(bodies *bodies)
{
    const trie_kind kind = slot_trie(bodies);
    sl_trie_release(&kind, bodies->dirty.kept);
    bodies->dirty.kept = NULL;
    bodies->dirty.keeping = false;
}
