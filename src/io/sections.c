#include "io/sections.h"

void sl_slot_list_free(slot_list *list, heap *heap)
{
    ARRAY_FREE(heap, list->records);
    ARRAY_FREE(heap, list->memories);
}

bool sl_slot_list_add(slot_list *list, const bodies *bodies, uint32_t slot)
{
    if (!ARRAY_RESIZE(bodies->heap, list->records, list->records.count + 1))
        return false;
    slot_record *record = &list->records.at[list->records.count - 1];
    const impulse_memory *memories = sl_bodies_record(bodies, slot, record);
    for (uint32_t i = 0; i < record->body.memory_count; i++)
        if (!ARRAY_PUSH(bodies->heap, list->memories, memories[i]))
            return false;
    return true;
}

void sl_write_slots(writer *writer, slot_list *list)
{
    sl_write_table(writer, sl_layout(RECORD_SLOT), TABLE_OF(list->records));
    sl_write_table(writer, sl_layout(RECORD_IMPULSE_MEMORY), TABLE_OF(list->memories));
}

silt_status sl_read_slots(reader *reader, heap *heap, slot_list *list)
{
    TRY(sl_read_table(reader, sl_layout(RECORD_SLOT), heap, TABLE_OF(list->records)));
    TRY(sl_read_table(reader, sl_layout(RECORD_IMPULSE_MEMORY), heap, TABLE_OF(list->memories)));
    uint64_t memories = 0;
    for (uint32_t slot = 0; slot < list->records.count; slot++) {
        list->records.at[slot].body.slot = slot;
        memories += list->records.at[slot].body.memory_count;
    }
    return memories == list->memories.count ? SILT_OK : FAIL(SILT_ERROR_FORMAT, "its contacts do not add up");
}

static silt_status check_body(const silt_world *world, const slot_record *record)
{
    const body *body = &record->body;
    const traits *traits = &record->traits;
    TRY(sl_check_range("generation", traits->generation, 1, UINT32_MAX));
    TRY(sl_check_range("radius", body->radius, SILT_MIN_RADIUS, SILT_MAX_RADIUS));
    if (!box_holds(box_grow(world->terrain.bounds, GRID_OUTSIDE), position_pixel(body->at)))
        return FAIL(SILT_ERROR_FORMAT, "it is far outside the world");
    const bool responds = traits->type != SILT_BODY_STATIC && traits->type != SILT_BODY_KINEMATIC;
    if (set_for_type(traits->type) != (record->set == SET_ASLEEP ? SET_AWAKE : record->set) ||
        responds != (body->inverse_mass > 0) ||
        (traits->type == SILT_BODY_KINEMATIC) != !!(body->flags & BODY_KINEMATIC) ||
        body->flags & (BODY_GONE | BODY_IN_SOLVER))
        return FAIL(SILT_ERROR_FORMAT, "its state does not suit its type");
    return SILT_OK;
}

// Every sleeper is in one ring of sleepers, and the free list leads through free slots to its end.
static silt_status check_links(const slot_list *list, uint32_t free_slot, uint8_t *linked)
{
    const slot_record *records = list->records.at;
    const uint32_t count = list->records.count;
    for (uint32_t slot = 0; slot < count; slot++) {
        const uint32_t next = records[slot].traits.next;
        if (records[slot].set == SET_ASLEEP &&
            (next >= count || records[next].set != SET_ASLEEP || linked[next]++))
            return FAIL(SILT_ERROR_FORMAT, "a ring of sleeping bodies is broken");
    }
    for (uint32_t slot = free_slot; slot != NO_SLOT; slot = records[slot].traits.next)
        if (slot >= count || records[slot].set != SET_NONE || records[slot].traits.generation == 0 ||
            linked[slot]++)
            return FAIL(SILT_ERROR_FORMAT, "the list of free slots is broken");
    return SILT_OK;
}

static silt_status check_slots(silt_world *world, const slot_list *list)
{
    for (uint32_t slot = 0; slot < list->records.count; slot++)
        if (list->records.at[slot].set != SET_NONE && check_body(world, &list->records.at[slot]) != SILT_OK)
            return FAIL(SILT_ERROR_FORMAT, "body %u: %s", slot, silt_error_message());
    const size_t size = (size_t)list->records.count + 1;
    uint8_t *linked = sl_alloc_zeroed(&world->heap, size);
    const silt_status status = linked ? check_links(list, world->bodies.free_slot, linked) : FAIL_MEMORY();
    sl_free(&world->heap, linked, size);
    return status;
}

silt_status sl_load_slots(silt_world *world, const slot_list *list)
{
    bodies *bodies = &world->bodies;
    TRY(check_slots(world, list));
    arrivals arrivals = {.slots = list->records.count};
    for (uint32_t slot = 0; slot < arrivals.slots; slot++)
        arrivals_add(&arrivals, &list->records.at[slot]);
    if (!sl_bodies_expect(bodies, &arrivals))
        return FAIL_MEMORY();
    sl_bodies_set_slot_count(bodies, arrivals.slots);
    for (uint32_t slot = 0, first = 0; slot < arrivals.slots;
         first += list->records.at[slot++].body.memory_count) {
        const slot_record *record = &list->records.at[slot];
        const slot_record vacant = {
            .body.slot = slot,
            .traits = {.generation = record->traits.generation, .next = record->traits.next},
            .set = SET_NONE};
        sl_bodies_place(bodies, record->set == SET_NONE ? &vacant : record,
                        record->body.memory_count > 0 ? &list->memories.at[first] : NULL);
    }
    sl_bodies_tidy(bodies);
    return sl_check_range("the number of bodies", bodies->count, 0, SILT_MAX_BODIES);
}

silt_status sl_check_particle(particle_motion motion, particle_load load, box bounds, int32_t size,
                              uint32_t material_count)
{
    if (!box_holds(bounds, particle_pixel(&motion)))
        return FAIL(SILT_ERROR_FORMAT, "a particle is beyond its edge");
    TRY(sl_check_range("a particle's material", load.material, 1, material_count - 1));
    return sl_check_range("a particle's pixels", load.pixels, 1, size * size);
}
