// What snapshots and regions have in common beside their tiles: how bodies and particles are stored and
// checked.
#pragma once

#include "bodies/records.h"
#include "io/schema.h"

typedef ARRAY(silt_material) material_array;

static inline void write_materials(writer *writer, const materials *materials)
{
    sl_write(writer, &materials->count, sizeof materials->count);
    sl_write_records(writer, sl_layout(RECORD_MATERIAL), materials->defs, materials->count);
}

// The slots of a world, or the bodies of a region, out of any world.
typedef struct slot_list {
    ARRAY(slot_record) records;
    ARRAY(impulse_memory) memories; // of the records, in order
} slot_list;

void sl_slot_list_free(slot_list *list, heap *heap);

// False means no memory.
bool sl_slot_list_add(slot_list *list, const bodies *bodies, uint32_t slot);

void sl_write_slots(writer *writer, slot_list *list);

// Numbers the records from 0.
silt_status sl_read_slots(reader *reader, heap *heap, slot_list *list);

// Puts the slots into a world that has none, if they are all that a world could hold.
silt_status sl_load_slots(silt_world *world, const slot_list *list);

// Checks a particle whose centre must lie in `bounds`.
silt_status sl_check_particle(particle_motion motion, particle_load load, box bounds, int32_t size,
                              uint32_t material_count);
