// Reading slots as records, and filling slots from records.
#include "bodies/store/records.h"

#include "bodies/store/slot_components.h"

const set_name sl_moving_sets[2] = {SET_AWAKE, SET_PROJECTILES};

const cached_contact *sl_bodies_record(const bodies *bodies, uint32_t slot, slot_record *record)
{
    record->set = slot_set(bodies, slot);
    record->body = record->set == SET_NONE ? (body){.slot = slot} : *bodies_at(bodies, slot);
    record->cold = bodies->cold.at[slot];
    record->surface = bodies->surfaces.at[slot];
    const uint32_t first = record->body.first_cached;
    record->body.first_cached = 0;
    return record->body.cached_count > 0 ? &bodies->sets[record->set].contact_cache.at[first] : NULL;
}

bool sl_bodies_expect(bodies *bodies, const arrivals *arrivals)
{
    heap *heap = bodies->heap;
    const uint32_t slots = bodies->places.count;
    if (!sl_bodies_reserve_slots(bodies, max_u(arrivals->slots, slots) - slots))
        return false;
    body_set *asleep = &bodies->sets[SET_ASLEEP];
    const uint32_t sleeping = arrivals->contact_cache[SET_ASLEEP];
    if (!sl_set_reserve_contacts(asleep, heap, sleeping))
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

void sl_bodies_vacate(bodies *bodies, uint32_t slot)
{
    const set_name set = slot_set(bodies, slot);
    bodies_mark_dirty(bodies, slot);
    if (!components_are_empty(&bodies->components))
        sl_components_remove(&bodies->components, slot);
    if (set == SET_NONE)
        return;
    sl_bodies_before_removal(bodies, slot);
    sl_set_remove(&bodies->sets[set], bodies_index_of(bodies, slot));
    bodies->places.at[slot] = NO_PLACE;
    bodies->count--;
}
