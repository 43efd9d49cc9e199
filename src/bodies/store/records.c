#include "bodies/store/records.h"

#include "base/digest.h"
#include "base/random.h"

#include <string.h>

enum {
    HASH_BLOCK = 2048 // bodies
};

static const set_name MOVING_SETS[] = {SET_AWAKE, SET_PROJECTILES};

_Static_assert(offsetof(slot_record, set) == sizeof(body) + sizeof(cold_data) + sizeof(surface),
               "a record is hashed as bytes");

static set_name set_or_none(const bodies *bodies, uint32_t slot)
{
    const bool lives = slot < bodies->places.count && bodies->places.at[slot] != NO_PLACE;
    return lives ? bodies_set_of(bodies, slot) : SET_NONE;
}

static bool is_resting(const bodies *bodies, uint32_t slot)
{
    const set_name set = set_or_none(bodies, slot);
    return slot < bodies->places.count && set != SET_AWAKE && set != SET_PROJECTILES;
}

const cached_contact *sl_bodies_record(const bodies *bodies, uint32_t slot, slot_record *record)
{
    record->set = set_or_none(bodies, slot);
    record->body = record->set == SET_NONE ? (body){.slot = slot} : *bodies_at(bodies, slot);
    record->cold = bodies->cold.at[slot];
    record->surface = bodies->surfaces.at[slot];
    const uint32_t first = record->body.first_cached;
    record->body.first_cached = 0;
    return record->body.cached_count > 0 ? &bodies->sets[record->set].contact_cache.at[first] : NULL;
}

static void copy_memories(cached_contact *to, const cached_contact *from, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        to[i] = from[i];
}

bool sl_bodies_expect(bodies *bodies, const arrivals *arrivals)
{
    heap *heap = bodies->heap;
    const uint32_t slots = bodies->places.count;
    if (!sl_bodies_reserve_slots(bodies, max_u(arrivals->slots, slots) - slots))
        return false;
    // Restoring again and again would otherwise pile up the memories of sleepers that have been replaced.
    body_set *asleep = &bodies->sets[SET_ASLEEP];
    const uint32_t sleeping = arrivals->contact_cache[SET_ASLEEP];
    if (asleep->contact_cache.count + sleeping > asleep->contact_cache.capacity &&
        !sl_set_compact_contact_cache(asleep, heap, sleeping + asleep->living))
        return false;
    for (set_name name = 0; name < SET_COUNT; name++) {
        // There is always room for every sleeper to wake.
        const bool wakes = name == SET_AWAKE;
        const uint32_t count = arrivals->bodies[name] + (wakes ? arrivals->bodies[SET_ASLEEP] : 0);
        const uint32_t contact_cache =
            arrivals->contact_cache[name] + (wakes ? asleep->contact_cache.count + sleeping : 0);
        body_set *set = &bodies->sets[name];
        if ((count > 0 && !sl_bodies_reserve(bodies, name, count)) ||
            !ARRAY_RESERVE(heap, set->contact_cache, set->contact_cache.count + contact_cache))
            return false;
    }
    return true;
}

void sl_bodies_set_slot_count(bodies *bodies, uint32_t count)
{
    for (uint32_t slot = bodies->places.count; slot < count; slot++)
        bodies->places.at[slot] = NO_PLACE;
    bodies->places.count = bodies->surfaces.count = bodies->cold.count = count;
}

void sl_bodies_place(bodies *bodies, const slot_record *record, const cached_contact *contact_cache)
{
    const uint32_t slot = record->body.slot;
    bodies->cold.at[slot] = record->cold;
    bodies->surfaces.at[slot] = record->surface;
    bodies_mark_dirty(bodies, slot);
    if (record->set == SET_NONE)
        return;
    body_set *set = &bodies->sets[record->set];
    const uint32_t index = sl_set_append(set, &record->body);
    bodies->places.at[slot] = record->set << PLACE_SET_SHIFT | index;
    bodies->count++;
    set->bodies.at[index].first_cached = set->contact_cache.count;
    for (uint32_t i = 0; i < record->body.cached_count; i++)
        set->contact_cache.at[set->contact_cache.count++] = contact_cache[i];
}

bool sl_bodies_place_all(bodies *bodies, const slot_record *records, uint32_t count,
                         const cached_contact *contacts)
{
    arrivals arrivals = {.slots = count};
    for (uint32_t slot = 0; slot < count; slot++)
        arrivals_add(&arrivals, &records[slot]);
    if (!sl_bodies_expect(bodies, &arrivals))
        return false;
    sl_bodies_set_slot_count(bodies, count);
    for (uint32_t slot = 0, first = 0; slot < count; first += records[slot++].body.cached_count) {
        slot_record record = records[slot];
        if (record.set == SET_NONE)
            record = (slot_record){.cold = {.generation = record.cold.generation, .next = record.cold.next},
                                   .set = SET_NONE};
        record.body.slot = slot;
        sl_bodies_place(bodies, &record, record.body.cached_count > 0 ? &contacts[first] : NULL);
    }
    sl_bodies_sort_if_stale(bodies);
    return true;
}

static void vacate(bodies *bodies, uint32_t slot)
{
    const set_name set = set_or_none(bodies, slot);
    bodies_mark_dirty(bodies, slot);
    if (set == SET_NONE)
        return;
    sl_set_remove(&bodies->sets[set], bodies_index_of(bodies, slot));
    bodies->places.at[slot] = NO_PLACE;
    bodies->count--;
}

// The lists of touched slots

static uint32_t first_touched(const bodies *bodies, dirty_since list)
{
    return bodies->dirty.first[list] - 1;
}

static uint32_t next_touched(const bodies *bodies, dirty_since list, uint32_t slot)
{
    return bodies->dirty.entries.at[slot].next[list] - 1;
}

// Takes the first off a list, and gives the new first.
static uint32_t drop_touched(bodies *bodies, dirty_since list)
{
    dirty_entry *entry = &bodies->dirty.entries.at[first_touched(bodies, list)];
    entry->listed[list] = false;
    bodies->dirty.first[list] = entry->next[list];
    return first_touched(bodies, list);
}

// Hashing

static uint64_t hash_slot(const bodies *bodies, uint32_t slot)
{
    slot_record record;
    const cached_contact *contact_cache = sl_bodies_record(bodies, slot, &record);
    const uint64_t hash = sl_digest(0, &record, offsetof(slot_record, set) + sizeof record.set);
    return contact_cache ? hash_join(hash, sl_digest(0, contact_cache,
                                                     record.body.cached_count * sizeof *contact_cache))
                         : hash;
}

typedef struct hashing {
    const bodies *bodies;
    const body_set *set;
    _Atomic uint64_t sum;
} hashing;

static void hash_block(void *context, uint32_t block)
{
    hashing *hashing = context;
    const body *all = hashing->set->bodies.at;
    const span own = block_span(block, HASH_BLOCK, hashing->set->bodies.count);
    uint64_t sum = 0;
    for (uint32_t i = own.first; i < own.end; i++)
        if (!(all[i].flags & BODY_REMOVED))
            sum += hash_slot(hashing->bodies, all[i].slot);
    hashing->sum += sum;
}

uint64_t sl_bodies_hash(bodies *bodies)
{
    // A sum, because the order of the bodies between sorts is not part of the state.
    dirty_list *dirty = &bodies->dirty;
    for (uint32_t slot = first_touched(bodies, DIRTY_SINCE_HASH); slot != NO_SLOT;
         slot = drop_touched(bodies, DIRTY_SINCE_HASH)) {
        dirty_entry *entry = &dirty->entries.at[slot];
        dirty->hash -= entry->hash;
        entry->hash = is_resting(bodies, slot) ? hash_slot(bodies, slot) : 0;
        dirty->hash += entry->hash;
    }
    hashing hashing = {.bodies = bodies, .sum = dirty->hash};
    for (size_t i = 0; i < COUNT_OF(MOVING_SETS); i++) {
        hashing.set = &bodies->sets[MOVING_SETS[i]];
        sl_jobs_run(bodies->jobs, "bodies.hash", hash_block, &hashing,
                    divide_up(hashing.set->bodies.count, HASH_BLOCK));
    }
    return hashing.sum;
}

// Versions

// A leaf of a version's trie.
typedef struct resting_slot {
    slot_record record;
    uint32_t refs;
    cached_contact contact_cache[];
} resting_slot;

static size_t resting_size(const slot_record *record)
{
    return sizeof(resting_slot) + record->body.cached_count * sizeof(cached_contact);
}

static void retain_resting(void *leaf)
{
    ((resting_slot *)leaf)->refs++;
}

static void release_resting(void *heap, void *leaf)
{
    resting_slot *resting = leaf;
    if (--resting->refs == 0)
        sl_free(heap, resting, resting_size(&resting->record));
}

static trie_kind slot_trie(const bodies *bodies)
{
    return (trie_kind){bodies->heap, retain_resting, release_resting, bodies->heap};
}

static bool keep_slot(bodies *bodies, uint32_t slot)
{
    const trie_kind kind = slot_trie(bodies);
    if (!is_resting(bodies, slot))
        return sl_trie_set(&kind, &bodies->dirty.kept, slot, NULL);
    slot_record record;
    const cached_contact *contact_cache = sl_bodies_record(bodies, slot, &record);
    resting_slot *resting = sl_alloc(bodies->heap, resting_size(&record));
    if (!resting)
        return false;
    resting->record = record;
    resting->refs = 1;
    copy_memories(resting->contact_cache, contact_cache, record.body.cached_count);
    const bool kept = sl_trie_set(&kind, &bodies->dirty.kept, slot, resting);
    release_resting(bodies->heap, resting);
    return kept;
}

static bool keep_moving(const bodies *bodies, bodies_version *version)
{
    uint32_t count = 0, cached_count = 0;
    for (size_t s = 0; s < COUNT_OF(MOVING_SETS); s++) {
        const body_set *set = &bodies->sets[MOVING_SETS[s]];
        count += set->living;
        for (uint32_t i = 0; i < set->bodies.count; i++)
            cached_count += set->bodies.at[i].cached_count;
    }
    if (!ARRAY_RESERVE(bodies->heap, version->moving, count) ||
        !ARRAY_RESERVE(bodies->heap, version->contact_cache, cached_count))
        return false;
    for (size_t s = 0; s < COUNT_OF(MOVING_SETS); s++) {
        const body_set *set = &bodies->sets[MOVING_SETS[s]];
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

bool sl_bodies_capture_version(bodies *bodies, bodies_version *version)
{
    dirty_list *dirty = &bodies->dirty;
    for (uint32_t slot = 0; !dirty->keeping && slot < bodies->places.count; slot++)
        bodies_mark_dirty(bodies, slot);
    dirty->keeping = true;
    for (uint32_t slot = first_touched(bodies, DIRTY_SINCE_CHECKPOINT); slot != NO_SLOT;
         slot = drop_touched(bodies, DIRTY_SINCE_CHECKPOINT))
        if (!keep_slot(bodies, slot))
            return false;
    version->resting = sl_trie_retain(dirty->kept);
    version->slots = bodies->places.count;
    return keep_moving(bodies, version);
}

void sl_bodies_release_version(bodies *bodies, bodies_version *version)
{
    const trie_kind kind = slot_trie(bodies);
    sl_trie_release(&kind, version->resting);
    ARRAY_FREE(bodies->heap, version->moving);
    ARRAY_FREE(bodies->heap, version->contact_cache);
}

static bool touch_differing(void *bodies, uint32_t slot, void *leaf)
{
    (void)leaf;
    bodies_mark_dirty(bodies, slot);
    return true;
}

bool sl_bodies_prepare_revert(bodies *bodies, const bodies_version *version)
{
    sl_trie_compare(bodies->dirty.kept, version->resting, touch_differing, bodies);
    arrivals arrivals = {.slots = version->slots};
    for (uint32_t slot = first_touched(bodies, DIRTY_SINCE_CHECKPOINT); slot != NO_SLOT;
         slot = next_touched(bodies, DIRTY_SINCE_CHECKPOINT, slot)) {
        const resting_slot *resting = sl_trie_get(version->resting, slot);
        if (resting)
            arrivals_add(&arrivals, &resting->record);
    }
    for (uint32_t i = 0; i < version->moving.count; i++)
        arrivals_add(&arrivals, &version->moving.at[i]);
    return sl_bodies_expect(bodies, &arrivals);
}

static void vacate_moving(bodies *bodies)
{
    for (size_t s = 0; s < COUNT_OF(MOVING_SETS); s++) {
        body_set *set = &bodies->sets[MOVING_SETS[s]];
        for (uint32_t i = 0; i < set->bodies.count; i++)
            if (!(set->bodies.at[i].flags & BODY_REMOVED))
                vacate(bodies, set->bodies.at[i].slot);
        set->bodies.count = set->contact_cache.count = set->sorted = set->level_count = 0;
    }
}

void sl_bodies_revert(bodies *bodies, const bodies_version *version)
{
    vacate_moving(bodies);
    for (uint32_t slot = first_touched(bodies, DIRTY_SINCE_CHECKPOINT); slot != NO_SLOT;
         slot = next_touched(bodies, DIRTY_SINCE_CHECKPOINT, slot))
        vacate(bodies, slot);
    sl_bodies_set_slot_count(bodies, version->slots);

    for (uint32_t i = 0, first = 0; i < version->moving.count; i++) {
        const slot_record *record = &version->moving.at[i];
        sl_bodies_place(bodies, record, record->body.cached_count ? &version->contact_cache.at[first] : NULL);
        first += record->body.cached_count;
    }
    for (uint32_t slot = first_touched(bodies, DIRTY_SINCE_CHECKPOINT); slot != NO_SLOT;
         slot = drop_touched(bodies, DIRTY_SINCE_CHECKPOINT)) {
        const resting_slot *resting = sl_trie_get(version->resting, slot);
        if (resting)
            sl_bodies_place(bodies, &resting->record, resting->contact_cache);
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
