// Reserving, sorting and moving bodies between the sets.
#include "bodies/store/bodies.h"

#include "bodies/store/box_search.h"
#include "bodies/store/slot_components.h"
#include "bodies/store/sort.h"

enum {
    SHORT_TAIL = 16, // bodies: searching this many one by one costs about as much as searching a tier
    // A tier is merged into the one before it unless that is this many times as large. A larger ratio makes
    // fewer tiers to search, but sorts each body more often.
    TIER_RATIO = 8
};

void sl_bodies_free_store(bodies *bodies)
{
    for (int set = 0; set < SET_COUNT; set++)
        sl_set_free(&bodies->sets[set], bodies->heap);
    sl_shape_table_free(&bodies->shapes);
    sl_components_free(&bodies->components, bodies->heap);
    ARRAY_FREE(bodies->heap, bodies->places);
    ARRAY_FREE(bodies->heap, bodies->surfaces);
    ARRAY_FREE(bodies->heap, bodies->cold);
    ARRAY_FREE(bodies->heap, bodies->dirty.entries);
    ARRAY_FREE(bodies->heap, bodies->events);
    ARRAY_FREE(bodies->heap, bodies->spare_events);
    ARRAY_FREE(bodies->heap, bodies->event_order);
    ARRAY_FREE(bodies->heap, bodies->resistances);
    ARRAY_FREE(bodies->heap, bodies->terrain_joints);
}

bool sl_bodies_reserve(bodies *bodies, set_name set, uint32_t count)
{
    const uint32_t waking = set == SET_AWAKE ? bodies->sets[SET_ASLEEP].living : 0;
    return sl_set_reserve(&bodies->sets[set], bodies->heap, bodies->sets[set].bodies.count + waking + count);
}

bool sl_bodies_reserve_slots(bodies *bodies, uint32_t count)
{
    heap *heap = bodies->heap;
    const uint32_t slots = bodies->places.count + count;
    return ARRAY_RESERVE(heap, bodies->places, slots) && ARRAY_RESERVE(heap, bodies->surfaces, slots) &&
           ARRAY_RESERVE(heap, bodies->cold, slots) &&
           ARRAY_RESERVE_ZEROED(heap, bodies->dirty.entries, slots);
}

void sl_bodies_add_to_set(bodies *bodies, set_name set, const body *body)
{
    bodies_mark_dirty(bodies, body->slot);
    bodies->places.at[body->slot] =
        (uint32_t)set << PLACE_SET_SHIFT | sl_set_append(&bodies->sets[set], body);
}

static bool mark_visitor(void *dirty, const body *body)
{
    dirty_list_add(dirty, DIRTY_SINCE_SENSING, body->slot);
    return true;
}

void sl_bodies_mark_visitors(bodies *bodies, set_name set, const body *sensor)
{
    if (bodies->sets[set].living > bodies->sets[set].sensors)
        sl_set_visit(&bodies->sets[set], BODY_INTANGIBLE, box_around(sensor->at, sensor->radius),
                     mark_visitor, &bodies->dirty);
}

// Awake visitors, and the visitors of awake sensors, are always listed. See actors/sensors.c.
void sl_bodies_before_removal(bodies *bodies, uint32_t slot)
{
    const body *body = bodies_at(bodies, slot);
    if (body->flags & BODY_SENSOR && bodies_set_of(bodies, slot) != SET_AWAKE) {
        sl_bodies_mark_visitors(bodies, SET_ASLEEP, body);
        sl_bodies_mark_visitors(bodies, SET_STATIC, body);
    }
}

bool sl_bodies_list_awake(const bodies *bodies, slot_table table, index_array *slots)
{
    const body_set *awake = &bodies->sets[SET_AWAKE];
    const uint32_t records = *table.records.count;
    slots->count = 0;
    if (!ARRAY_RESERVE(bodies->heap, *slots, min_u(records, awake->living)))
        return false;
    if (records <= awake->bodies.count) {
        for (uint32_t i = 0; i < records; i++)
            if (bodies_set_of(bodies, sl_table_slot(table, i)) == SET_AWAKE)
                slots->at[slots->count++] = sl_table_slot(table, i);
        return true;
    }
    for (uint32_t i = 0; i < awake->bodies.count; i++) {
        const body *body = &awake->bodies.at[i];
        if (!(body->flags & BODY_REMOVED) && body->slot < table.indices->capacity &&
            table.indices->at[body->slot] > 0)
            slots->at[slots->count++] = body->slot;
    }
    return true;
}

void sl_bodies_remove_from_set(bodies *bodies, uint32_t slot)
{
    sl_bodies_before_removal(bodies, slot);
    bodies_mark_dirty(bodies, slot);
    body_set *set = &bodies->sets[bodies_set_of(bodies, slot)];
    const uint32_t index = bodies_index_of(bodies, slot);
    sl_set_remove(set, index);
    // Projectiles are never sorted, so the last one closes the gap.
    if (set == &bodies->sets[SET_PROJECTILES]) {
        set->bodies.at[index] = set->bodies.at[--set->bodies.count];
        bodies->places.at[set->bodies.at[index].slot] = bodies->places.at[slot];
    }
    bodies->places.at[slot] = NO_PLACE;
}

void sl_bodies_transfer(bodies *bodies, uint32_t slot, set_name to)
{
    const body_set *source = &bodies->sets[bodies_set_of(bodies, slot)];
    body_set *target = &bodies->sets[to];
    body body = *bodies_at(bodies, slot);
    for (uint32_t i = 0; i < body.cached_count; i++)
        target->contact_cache.at[target->contact_cache.count + i] =
            source->contact_cache.at[body.first_cached + i];
    body.first_cached = target->contact_cache.count;
    target->contact_cache.count += body.cached_count;
    sl_bodies_remove_from_set(bodies, slot);
    sl_bodies_add_to_set(bodies, to, &body);
}

static void sort_from(bodies *bodies, set_name set, uint32_t first_tier)
{
    sl_set_sort(&bodies->sets[set], first_tier, bodies->jobs, bodies->places.at,
                (uint32_t)set << PLACE_SET_SHIFT);
}

void sl_bodies_sort(bodies *bodies, set_name set)
{
    sort_from(bodies, set, 0);
}

// Returns the first of the tiers with which a set's tail should be merged.
static uint32_t first_tier_to_merge(const body_set *set)
{
    uint32_t tier = set->tier_count;
    for (uint32_t first = set->sorted; tier > 0; first = set->tiers[--tier].first_body) {
        const uint32_t before = first - set->tiers[tier - 1].first_body;
        if (tier < MAX_TIERS && before > TIER_RATIO * max_u(set->bodies.count - first, SHORT_TAIL))
            break;
    }
    return tier;
}

// Sorts a set's tail if it has more than `allowed` bodies, or the whole set if most of it has been removed.
static void sort_tail(bodies *bodies, set_name name, uint32_t allowed)
{
    const body_set *set = &bodies->sets[name];
    if (set->bodies.count - set->living > set->living + allowed)
        sort_from(bodies, name, 0);
    else if (set->bodies.count - set->sorted > allowed)
        sort_from(bodies, name, first_tier_to_merge(set));
}

void sl_bodies_sort_tail(bodies *bodies, set_name set)
{
    sort_tail(bodies, set, 0);
}

void sl_bodies_sort_if_stale(bodies *bodies)
{
    for (set_name name = 0; name < SET_PROJECTILES; name++)
        sort_tail(bodies, name, SHORT_TAIL);
}

void sl_bodies_sort_all(bodies *bodies)
{
    for (set_name name = 0; name < SET_PROJECTILES; name++)
        sort_tail(bodies, name, 0);
}
