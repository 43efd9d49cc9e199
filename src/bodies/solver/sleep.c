// Sleep. Bodies that touch or are joined form an island, which sleeps when all of it is still and wakes as
// one. Islands are only worked out now and then, when some body is ready; a sleeping one is remembered as a
// ring of slots.
#include "bodies/stepper.h"

#define RESTLESS 0x80000000U

void sl_bodies_wake(bodies *bodies, uint32_t slot)
{
    bodies_at(bodies, slot)->still_steps = 0;
    while (bodies_set_of(bodies, slot) == SET_ASLEEP) {
        bodies_at(bodies, slot)->still_steps = 0;
        sl_bodies_transfer(bodies, slot, SET_AWAKE);
        const uint32_t next = bodies->cold.at[slot].next;
        bodies->cold.at[slot].next = NO_SLOT;
        slot = next;
    }
}

static bool wake_visited(void *bodies, const body *body)
{
    sl_bodies_wake(bodies, body->slot);
    return true;
}

void sl_bodies_wake_near(bodies *bodies, box pixels)
{
    if (bodies->sets[SET_ASLEEP].living > 0)
        sl_set_visit(&bodies->sets[SET_ASLEEP], 0, box_grow(pixels, 1), wake_visited, bodies);
}

static uint32_t find_root(uint32_t *parents, uint32_t index)
{
    while (parents[index] != index)
        index = parents[index] = parents[parents[index]];
    return index;
}

static void unite(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = find_root(parents, a), b = find_root(parents, b);
    parents[max_u(a, b)] = min_u(a, b);
}

// Leaves each body's entry naming the first body of its island. That one's own is marked if any is restless.
static void find_islands(const stepper *stepper, uint32_t count)
{
    uint32_t *islands = stepper->islands.at;
    for (uint32_t i = 0; i < count; i++)
        islands[i] = i;
    for (uint32_t b = 0; b < stepper->bands.count; b++) {
        const band *band = &stepper->bands.at[b];
        for (uint32_t i = 0; i < band->contacts.count; i++)
            if (band->contacts.at[i].b != band->ground)
                unite(islands, band->contacts.at[i].a, band->contacts.at[i].b);
    }
    for (uint32_t i = 0; i < stepper->ties.count; i++) {
        const uint32_t *ends = stepper->ties.at[i].ends;
        if (ends[0] < count && ends[1] < count)
            unite(islands, ends[0], ends[1]);
    }
    const body *bodies = awake_set(stepper)->bodies.at;
    for (uint32_t i = 0; i < count; i++) {
        islands[i] = islands[islands[i]] & ~RESTLESS;
        if (bodies[i].still_steps < stepper->steps_to_sleep)
            islands[islands[i]] |= RESTLESS;
    }
}

static bool falls_asleep(const uint32_t *islands, uint32_t index)
{
    return !(islands[islands[index] & ~RESTLESS] & RESTLESS);
}

bool sl_set_compact_contact_cache(body_set *set, heap *heap, uint32_t extra)
{
    __typeof__(set->contact_cache) packed = {0};
    if (!ARRAY_RESERVE(heap, packed, set->contact_cache.count + extra))
        return false;
    for (uint32_t i = 0; i < set->bodies.count; i++) {
        body *body = &set->bodies.at[i];
        if (body->flags & BODY_REMOVED)
            continue;
        for (uint32_t m = 0; m < body->cached_count; m++)
            // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): with any memory, the reserve was not 0
            packed.at[packed.count + m] = set->contact_cache.at[body->first_cached + m];
        body->first_cached = packed.count;
        packed.count += body->cached_count;
    }
    ARRAY_FREE(heap, set->contact_cache);
    set->contact_cache = packed;
    return true;
}

void sl_put_islands_to_sleep(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    body_set *awake = awake_set(stepper), *asleep = &bodies->sets[SET_ASLEEP];
    const uint32_t count = awake->bodies.count;
    if (!ARRAY_RESERVE(bodies->heap, stepper->islands, count))
        return;
    find_islands(stepper, count);
    const uint32_t *islands = stepper->islands.at;
    uint32_t sleepers = 0, contact_cache = 0;
    for (uint32_t i = 0; i < count; i++) {
        sleepers += falls_asleep(islands, i);
        contact_cache += falls_asleep(islands, i) ? awake->bodies.at[i].cached_count : 0;
    }
    if (sleepers == 0 || !sl_bodies_reserve(bodies, SET_ASLEEP, sleepers) ||
        !sl_bodies_reserve(bodies, SET_AWAKE, sleepers) ||
        !ARRAY_RESERVE(bodies->heap, awake->contact_cache,
                       awake->contact_cache.count + asleep->contact_cache.count + contact_cache) ||
        !sl_set_compact_contact_cache(asleep, bodies->heap, contact_cache))
        return;

    for (uint32_t i = 0; i < count; i++) {
        if (!falls_asleep(islands, i))
            continue;
        body *body = &awake->bodies.at[i];
        body->velocity = body->moved = (vec){0, 0};
        body->spin = 0;
        uint32_t *ring = &bodies->cold.at[awake->bodies.at[islands[i]].slot].next;
        bodies->cold.at[body->slot].next = islands[i] == i ? body->slot : *ring;
        *ring = body->slot;
        sl_bodies_transfer(bodies, body->slot, SET_ASLEEP);
    }
    sl_bodies_sort(bodies, SET_ASLEEP);
}
