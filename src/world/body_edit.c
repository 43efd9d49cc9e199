#include "world/body_edit.h"

#include "coupling/displace.h"

bool sl_world_reserve_bodies(silt_world *world, const body_needs *needs)
{
    uint32_t count = 0;
    for (set_name set = 0; set < SET_COUNT; set++)
        count += needs->records[set];
    return sl_bodies_make_room(&world->bodies, needs) && sl_reserve_arrivals(&world->coupling, count);
}

uint32_t sl_world_create_body(silt_world *world, const silt_body_def *def)
{
    return sl_world_create_shape(world, def, NULL);
}

uint32_t sl_world_create_shape(silt_world *world, const silt_body_def *def, shape *shape)
{
    const uint32_t slot = sl_bodies_create_shape(&world->bodies, def, shape);
    sl_note_arrival(&world->coupling, slot);
    return slot;
}

void sl_world_redefine_body(silt_world *world, uint32_t slot, const silt_body_def *def)
{
    sl_note_departure(&world->coupling, slot);
    sl_bodies_redefine(&world->bodies, slot, def);
    sl_note_arrival(&world->coupling, slot);
}

void sl_world_destroy_body(silt_world *world, uint32_t slot)
{
    sl_note_departure(&world->coupling, slot);
    sl_bodies_destroy(&world->bodies, slot);
}

void sl_world_after_body_edits(silt_world *world)
{
    sl_world_after_edit(world);
}
