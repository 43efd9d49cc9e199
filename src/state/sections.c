#include "state/sections.h"

#include "bodies/store/body_def.h"
#include "bodies/store/records.h"
#include "bodies/store/validate.h"
#include "world/config.h"

static const float MASS_ROUNDING = 1e-5F; // a share

typedef ARRAY(silt_material) material_array;

typedef struct slot_list {
    ARRAY(slot_record) records;
    ARRAY(cached_contact) contact_cache; // of the records, in order
} slot_list;

static void free_slots(slot_list *list, heap *heap)
{
    ARRAY_FREE(heap, list->records);
    ARRAY_FREE(heap, list->contact_cache);
}

// Writing

static bool list_slot(slot_list *list, const bodies *bodies, uint32_t slot)
{
    if (!ARRAY_RESIZE(bodies->heap, list->records, list->records.count + 1))
        return false;
    slot_record *record = &list->records.at[list->records.count - 1];
    const cached_contact *contact_cache = sl_bodies_record(bodies, slot, record);
    for (uint32_t i = 0; i < record->body.cached_count; i++)
        if (!ARRAY_PUSH(bodies->heap, list->contact_cache, contact_cache[i]))
            return false;
    return true;
}

static void write_bodies(writer *writer, const bodies *bodies)
{
    slot_list list = {0};
    bool listed = ARRAY_RESERVE(bodies->heap, list.records, bodies->places.count);
    for (uint32_t slot = 0; listed && slot < bodies->places.count; slot++)
        listed = list_slot(&list, bodies, slot);
    if (!listed)
        writer->frame.status = FAIL_MEMORY();
    sl_write_table(writer, sl_layout(RECORD_SLOT), TABLE_OF(list.records));
    sl_write_table(writer, sl_layout(RECORD_CACHED_CONTACT), TABLE_OF(list.contact_cache));
    free_slots(&list, bodies->heap);
}

static void drop_gone_particles(particles *particles)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < particles->payloads.count; i++) {
        particles->motions.at[kept] = particles->motions.at[i];
        particles->payloads.at[kept] = particles->payloads.at[i];
        kept += particles->payloads.at[i].pixels > 0;
    }
    particles->motions.count = particles->payloads.count = kept;
}

void sl_write_world(writer *writer, silt_world *world)
{
    const materials *materials = &world->terrain.materials;
    const counters counters = {world->step, world->sand.next_leveling, world->sand.leveling_period,
                               world->bodies.free_slot, world->bodies.components.free_joint};
    sl_write_records(writer, sl_layout(RECORD_CONFIG), &world->config, 1);
    sl_write_records(writer, sl_layout(RECORD_COUNTERS), &counters, 1);
    sl_write(writer, &materials->count, sizeof materials->count);
    sl_write_records(writer, sl_layout(RECORD_MATERIAL), materials->defs, materials->count);
    drop_gone_particles(&world->particles);
    for (table_name name = 0; name < TABLE_COUNT; name++)
        sl_write_table(writer, sl_layout(name), world_table(world, name));
    write_bodies(writer, &world->bodies);
}

// Reading

static silt_status read_slots(reader *reader, heap *heap, slot_list *list)
{
    TRY(sl_read_table(reader, sl_layout(RECORD_SLOT), heap, TABLE_OF(list->records)));
    TRY(sl_read_table(reader, sl_layout(RECORD_CACHED_CONTACT), heap, TABLE_OF(list->contact_cache)));
    uint64_t contact_cache = 0;
    for (uint32_t slot = 0; slot < list->records.count; slot++) {
        list->records.at[slot].body.slot = slot;
        contact_cache += list->records.at[slot].body.cached_count;
    }
    return contact_cache == list->contact_cache.count ? SILT_OK
                                                      : FAIL(SILT_ERROR_FORMAT, "its contacts do not add up");
}

static silt_status check_body(const silt_world *world, const slot_record *record)
{
    const body *body = &record->body;
    const cold_data *cold = &record->cold;
    TRY(sl_check_range("generation", cold->generation, 1, UINT32_MAX));
    TRY(sl_check_range("radius", body->radius, SILT_MIN_RADIUS, SILT_MAX_RADIUS));
    if (!box_holds(box_grow(world->terrain.bounds, GRID_OUTSIDE), position_pixel(body->at)))
        return FAIL(SILT_ERROR_FORMAT, "it is far outside the world");
    const bool responds = cold->type != SILT_BODY_STATIC && cold->type != SILT_BODY_KINEMATIC;
    if (set_for_type(cold->type) != (record->set == SET_ASLEEP ? SET_AWAKE : record->set) ||
        responds != (body->inverse_mass > 0) ||
        (cold->type == SILT_BODY_KINEMATIC) != !!(body->flags & BODY_KINEMATIC) ||
        body->flags & (BODY_REMOVED | BODY_IN_SOLVER))
        return FAIL(SILT_ERROR_FORMAT, "its state does not suit its type");
    return SILT_OK;
}

// Every sleeper is in one ring of sleepers, and the free list leads through free slots to its end.
static silt_status check_links(const slot_list *list, uint32_t free_slot, uint8_t *linked)
{
    const slot_record *records = list->records.at;
    const uint32_t count = list->records.count;
    for (uint32_t slot = 0; slot < count; slot++) {
        const uint32_t next = records[slot].cold.next;
        if (records[slot].set == SET_ASLEEP &&
            (next >= count || records[next].set != SET_ASLEEP || linked[next]++))
            return FAIL(SILT_ERROR_FORMAT, "a ring of sleeping bodies is broken");
    }
    for (uint32_t slot = free_slot; slot != NO_SLOT; slot = records[slot].cold.next)
        if (slot >= count || records[slot].set != SET_NONE || records[slot].cold.generation == 0 ||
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

static silt_status check_settings(const bodies *bodies)
{
    for (uint32_t slot = 0; slot < bodies->places.count; slot++) {
        if (bodies->places.at[slot] == NO_PLACE)
            continue;
        const silt_body_def def = sl_bodies_describe(bodies, slot);
        const float inverse_mass = bodies_at(bodies, slot)->inverse_mass;
        if (sl_check_body_settings(&def) != SILT_OK)
            return FAIL(SILT_ERROR_FORMAT, "body %u: %s", slot, silt_error_message());
        if (inverse_mass > 0 &&
            fabsf(inverse_mass * def.density * PI * square(def.radius) - 1) > MASS_ROUNDING)
            return FAIL(SILT_ERROR_FORMAT, "body %u: its mass does not suit its size and density", slot);
    }
    return SILT_OK;
}

static silt_status load_slots(silt_world *world, const slot_list *list)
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
         first += list->records.at[slot++].body.cached_count) {
        const slot_record *record = &list->records.at[slot];
        const slot_record vacant = {
            .body.slot = slot,
            .cold = {.generation = record->cold.generation, .next = record->cold.next},
            .set = SET_NONE};
        sl_bodies_place(bodies, record->set == SET_NONE ? &vacant : record,
                        record->body.cached_count > 0 ? &list->contact_cache.at[first] : NULL);
    }
    sl_bodies_sort_if_stale(bodies);
    TRY(check_settings(bodies));
    if (!sl_components_are_valid(bodies))
        return FAIL(SILT_ERROR_FORMAT, "its joints, walkers, routes or sensors do not suit its bodies");
    return sl_check_range("the number of bodies", bodies->count, 0, SILT_MAX_BODIES);
}

static silt_status define_materials(materials *materials, const material_array *list)
{
    TRY(sl_check_range("the number of materials", list->count, SILT_BUILTIN_MATERIALS, SILT_MAX_MATERIALS));
    // A material may decay into a later one, so all are named before any decays.
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = SILT_AIR + 1, id; i < list->count; i++) {
            silt_material material = list->at[i];
            material.struct_size = sizeof material;
            material.decays_into = pass == 0 ? SILT_AIR : material.decays_into;
            TRY(sl_materials_define(materials, &material, &id));
            if (id != i)
                return FAIL(SILT_ERROR_FORMAT, "material %s is out of its place", material.name);
        }
    }
    return SILT_OK;
}

static silt_status read_materials(reader *reader, silt_world *world)
{
    material_array list = {0};
    silt_status status = sl_read_table(reader, sl_layout(RECORD_MATERIAL), &world->heap, TABLE_OF(list));
    if (status == SILT_OK)
        status = define_materials(&world->terrain.materials, &list);
    ARRAY_FREE(&world->heap, list);
    return status;
}

// Defining them again, in their own storage, checks them.
static silt_status define_reactions(materials *materials, heap *heap)
{
    const uint32_t count = materials->reactions.count;
    materials->reactions.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        silt_reaction reaction = materials->reactions.at[i];
        reaction.struct_size = sizeof reaction;
        TRY(sl_materials_define_reaction(materials, heap, &reaction));
    }
    return SILT_OK;
}

static silt_status adopt_particles(particles *particles)
{
    const terrain *terrain = particles->terrain;
    if (particles->motions.count != particles->payloads.count)
        return FAIL(SILT_ERROR_FORMAT, "its particles do not add up");
    for (uint32_t i = 0; i < particles->payloads.count; i++) {
        const particle_payload payload = particles->payloads.at[i];
        if (!box_holds(terrain->bounds, particle_pixel(&particles->motions.at[i])))
            return FAIL(SILT_ERROR_FORMAT, "a particle is beyond its edge");
        TRY(sl_check_range("a particle's material", payload.material, 1, terrain->materials.count - 1));
        TRY(sl_check_range("a particle's pixels", payload.pixels, 1, particles->size * particles->size));
    }
    const int32_t block_size = BLOCK * 2 * particles->size;
    const cached_pressure *contact_cache = particles->pressure_cache.at;
    for (uint32_t i = 0; i < particles->pressure_cache.count; i++) {
        const uint64_t key = contact_cache[i].key;
        if ((i > 0 && contact_cache[i - 1].key >= key) ||
            (uint32_t)key > (uint32_t)terrain->bounds.x1 / block_size + 2 ||
            key >> 32 > (uint32_t)terrain->bounds.y1 / block_size + 2)
            return FAIL(SILT_ERROR_FORMAT, "its pressures are out of order, or beyond its edge");
    }
    particles->living = particles->payloads.count;
    return particles->living == 0 || sl_particles_reserve(particles, 0) ? SILT_OK : FAIL_MEMORY();
}

static silt_status read_bodies(reader *reader, silt_world *world)
{
    slot_list list = {0};
    silt_status status = read_slots(reader, &world->heap, &list);
    if (status == SILT_OK)
        status = load_slots(world, &list);
    free_slots(&list, &world->heap);
    return status;
}

static silt_status read_contents(reader *reader, silt_world *world)
{
    counters counters;
    TRY(sl_read_records(reader, sl_layout(RECORD_COUNTERS), &counters, 1));
    world->step = counters.step;
    world->sand.next_leveling = counters.next_leveling;
    world->sand.leveling_period = counters.leveling_period;
    world->bodies.free_slot = counters.free_slot;
    world->bodies.components.free_joint = counters.free_joint;

    TRY(read_materials(reader, world));
    for (table_name name = 0; name < TABLE_COUNT; name++)
        TRY(sl_read_table(reader, sl_layout(name), &world->heap, world_table(world, name)));
    TRY(define_reactions(&world->terrain.materials, &world->heap));
    TRY(adopt_particles(&world->particles));
    return read_bodies(reader, world);
}

silt_status sl_read_world(reader *reader, const silt_host *host, silt_world **world)
{
    silt_world_config config;
    TRY(sl_read_records(reader, sl_layout(RECORD_CONFIG), &config, 1));
    config.struct_size = sizeof config;
    TRY(sl_check_config(&config));
    // With sound rules, a failure here is the host's and not the file's.
    TRY(reader->frame.status = silt_world_create(&config, host, world));
    return read_contents(reader, *world);
}
