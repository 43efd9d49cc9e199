// Bodies that touch or are joined form an island. It sleeps when all of its bodies are still, and wakes as a
// whole. Islands are found only now and then, when some body is ready to sleep. A sleeping island is stored
// as a ring of slots.
#include "bodies/solver/sleep.h"

#include "bodies/solver/stepper.h"
#include "bodies/store/box_search.h"

// Short enough that piles soon cost nothing, and long enough that a body at the end of a swing stays awake.
static const float SECONDS_TO_SLEEP = 0.5F;

enum {
    // An island of up to this many bodies sleeps only if none of them accelerates, so a swing or a roll does
    // not end where it turns. In a larger one, some body always trembles.
    SMALL_ISLAND = 16
};

// Set in the entry of an island's root if any of its bodies is not ready to sleep.
#define RESTLESS 0x80000000U

uint8_t sl_steps_to_sleep(float step_seconds)
{
    return (uint8_t)min_f(SECONDS_TO_SLEEP / step_seconds, UINT8_MAX);
}

void sl_bodies_wake(bodies *bodies, uint32_t slot)
{
    keep_awake(bodies, bodies_at(bodies, slot));
    while (bodies_set_of(bodies, slot) == SET_ASLEEP) {
        keep_awake(bodies, bodies_at(bodies, slot));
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
    while (parents[index] != index) {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    return index;
}

static void unite(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = find_root(parents, a);
    b = find_root(parents, b);
    parents[max_u(a, b)] = min_u(a, b);
}

// Sets each body's entry in `islands` to its island's root, which is the body with the lowest index.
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
    for (uint32_t i = 0; i < stepper->joint_constraints.count; i++) {
        const uint32_t *ends = stepper->joint_constraints.at[i].ends;
        if (ends[0] < count && ends[1] < count)
            unite(islands, ends[0], ends[1]);
    }
    const body *bodies = awake_set(stepper)->bodies.at;
    uint32_t *sizes = stepper->colors.at; // all zero between the solver's phases
    for (uint32_t i = 0; i < count; i++) {
        islands[i] = islands[islands[i]];
        sizes[islands[i]]++;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t root = islands[i] & ~RESTLESS;
        if (bodies[i].still_steps + (sizes[root] > SMALL_ISLAND) < stepper->steps_to_sleep)
            islands[root] |= RESTLESS;
    }
    memset(sizes, 0, count * sizeof *sizes);
}

static bool falls_asleep(const uint32_t *islands, uint32_t index)
{
    return !(islands[islands[index] & ~RESTLESS] & RESTLESS);
}

// Room is also reserved for these bodies to wake again, so that waking cannot fail.
bool sl_reserve_sleepers(bodies *bodies, uint32_t count, uint32_t cached_contacts)
{
    body_set *awake = &bodies->sets[SET_AWAKE], *asleep = &bodies->sets[SET_ASLEEP];
    return sl_bodies_reserve(bodies, SET_ASLEEP, count) && sl_bodies_reserve(bodies, SET_AWAKE, count) &&
           ARRAY_RESERVE(bodies->heap, awake->contact_cache,
                         awake->contact_cache.count + asleep->contact_cache.count + cached_contacts) &&
           sl_set_reserve_contacts(asleep, bodies->heap, cached_contacts);
}

void sl_put_islands_to_sleep(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    body_set *awake = awake_set(stepper);
    const uint32_t count = awake->bodies.count;
    if (!ARRAY_RESERVE(bodies->heap, stepper->islands, count))
        return;
    find_islands(stepper, count);
    const uint32_t *islands = stepper->islands.at;
    uint32_t sleepers = 0, cached_contacts = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (falls_asleep(islands, i)) {
            sleepers++;
            cached_contacts += awake->bodies.at[i].cached_count;
        }
    }
    if (sleepers == 0 || !sl_reserve_sleepers(bodies, sleepers, cached_contacts))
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
    sl_bodies_sort_tail(bodies, SET_ASLEEP);
}
