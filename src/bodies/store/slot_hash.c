// Hashing the slots. The sum over the resting ones is kept, and only dirty slots update it.
#include "bodies/store/slot_hash.h"

#include "base/digest.h"
#include "base/random.h"
#include "bodies/store/records.h"
#include "bodies/store/slot_components.h"

enum {
    HASH_BLOCK = 2048 // bodies in one job: enough that handing it to a worker costs little
};

_Static_assert(offsetof(slot_record, set) == sizeof(body) + sizeof(cold_data) + sizeof(surface),
               "a record is hashed as bytes");

static uint64_t hash_slot(bodies *bodies, uint32_t slot)
{
    slot_record record;
    const cached_contact *contact_cache = sl_bodies_record(bodies, slot, &record);
    uint64_t hash = sl_digest(0, &record, offsetof(slot_record, set) + sizeof record.set);
    if (contact_cache)
        hash = hash_join(hash, sl_digest(0, contact_cache, record.body.cached_count * sizeof *contact_cache));
    return components_are_empty(&bodies->components) ? hash
                                                     : sl_components_hash(&bodies->components, slot, hash);
}

typedef struct hash_job {
    bodies *bodies;
    const body_set *set;
    _Atomic uint64_t sum;
} hash_job;

static void hash_block(void *context, uint32_t block)
{
    hash_job *hash_job = context;
    const body *all = hash_job->set->bodies.at;
    const span own = block_span(block, HASH_BLOCK, hash_job->set->bodies.count);
    uint64_t sum = 0;
    for (uint32_t i = own.first; i < own.end; i++)
        if (!(all[i].flags & BODY_REMOVED))
            sum += hash_slot(hash_job->bodies, all[i].slot);
    hash_job->sum += sum;
}

uint64_t sl_bodies_hash(bodies *bodies)
{
    // This is a sum, because the order of the bodies between sorts is not part of the state.
    dirty_list *dirty = &bodies->dirty;
    for (uint32_t slot = dirty_list_first(&bodies->dirty, DIRTY_SINCE_HASH); slot != NO_SLOT;
         slot = dirty_list_pop(&bodies->dirty, DIRTY_SINCE_HASH)) {
        dirty_entry *entry = &dirty->entries.at[slot];
        dirty->hash -= entry->hash;
        entry->hash = slot_is_resting(bodies, slot) ? hash_slot(bodies, slot) : 0;
        dirty->hash += entry->hash;
    }
    hash_job hash_job = {.bodies = bodies, .sum = dirty->hash};
    for (size_t i = 0; i < COUNT_OF(sl_moving_sets); i++) {
        hash_job.set = &bodies->sets[sl_moving_sets[i]];
        sl_jobs_run(bodies->jobs, "bodies.hash", hash_block, &hash_job,
                    divide_up(hash_job.set->bodies.count, HASH_BLOCK));
    }
    return hash_job.sum;
}
