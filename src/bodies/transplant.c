#include "bodies/transplant.h"

#include "base/error.h"
#include "bodies/records.h"

#include <stdlib.h>

typedef struct search {
    heap *heap;
    box pixels;
    selection *found;
} search;

static bool select_body(void *context, const body *body)
{
    const search *search = context;
    return !box_holds(search->pixels, position_pixel(body->at)) ||
           ARRAY_PUSH(search->heap, *search->found, (keyed){.key = body->slot});
}

bool sl_bodies_select(const bodies *bodies, box pixels, selection *selection)
{
    // The second half of the array is the sort's scratch.
    if (!sl_bodies_visit(bodies, pixels, select_body, &(search){bodies->heap, pixels, selection}) ||
        !ARRAY_RESERVE(bodies->heap, *selection, 2 * selection->count + 1))
        return false;
    sl_sort(selection->at, selection->count, selection->at + selection->count);
    return true;
}

typedef struct transplant {
    bodies *to;
    const bodies *from;
    position shift;
    selection chosen; // the values are the slots of the copies
} transplant;

static int compare_slot(const void *slot, const void *entry)
{
    const uint64_t wanted = *(const uint32_t *)slot, key = ((const keyed *)entry)->key;
    return (wanted > key) - (wanted < key);
}

// NO_SLOT for a body that stays behind.
static uint32_t copy_of(const transplant *job, uint32_t slot)
{
    const keyed *entry = bsearch(&slot, job->chosen.at, job->chosen.count, sizeof *entry, compare_slot);
    return entry ? entry->value : NO_SLOT;
}

static position shifted(const transplant *job, position at)
{
    return (position){at.x + job->shift.x, at.y + job->shift.y};
}

static silt_status reserve(const transplant *job)
{
    if (job->chosen.count > SILT_MAX_BODIES - job->to->count)
        return FAIL(SILT_ERROR_LIMIT, "a world holds at most %d bodies", SILT_MAX_BODIES);
    arrivals arrivals = {.slots = job->to->places.count + job->chosen.count};
    for (uint32_t i = 0; i < job->chosen.count; i++) {
        slot_record record;
        sl_bodies_record(job->from, (uint32_t)job->chosen.at[i].key, &record);
        record.set = set_for_type(record.traits.type);
        arrivals_add(&arrivals, &record);
    }
    return sl_bodies_expect(job->to, &arrivals) ? SILT_OK : FAIL_MEMORY();
}

static uint32_t copy_body(const transplant *job, uint32_t slot)
{
    silt_body_def def = sl_bodies_describe(job->from, slot);
    def.position = position_to_point(shifted(job, bodies_at(job->from, slot)->at));
    return sl_bodies_create(job->to, &def);
}

// Copies what a definition does not say, and what names other bodies.
static void copy_state(const transplant *job, uint32_t slot, uint32_t copy_slot)
{
    slot_record original;
    const impulse_memory *memories = sl_bodies_record(job->from, slot, &original);
    body *copy = bodies_at(job->to, copy_slot);
    copy->flags |= original.body.flags & BODY_DRIVEN;
    traits *traits = &job->to->traits.at[copy_slot];
    traits->force = original.traits.force;
    traits->torque = original.traits.torque;

    body_set *set = &job->to->sets[bodies_set_of(job->to, copy_slot)];
    copy->first_memory = set->memories.count;
    for (uint32_t i = 0; i < original.body.memory_count; i++) {
        impulse_memory memory = memories[i];
        if (!(memory.partner & TERRAIN_PARTNER))
            memory.partner = copy_of(job, memory.partner);
        if (memory.partner == NO_SLOT)
            continue;
        set->memories.at[set->memories.count++] = memory;
        copy->memory_count++;
    }
}

silt_status sl_bodies_transplant(bodies *to, const bodies *from, box pixels, cell shift)
{
    transplant job = {.to = to, .from = from, .shift = pixel_corner(shift)};
    const silt_status status = sl_bodies_select(from, pixels, &job.chosen) ? reserve(&job) : FAIL_MEMORY();
    if (status == SILT_OK) {
        keyed *chosen = job.chosen.at;
        for (uint32_t i = 0; i < job.chosen.count; i++)
            chosen[i].value = copy_body(&job, (uint32_t)chosen[i].key);
        for (uint32_t i = 0; i < job.chosen.count; i++)
            copy_state(&job, (uint32_t)chosen[i].key, chosen[i].value);
        sl_bodies_tidy(to);
    }
    ARRAY_FREE(from->heap, job.chosen);
    return status;
}
