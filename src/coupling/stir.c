// The bodies that move among loose pixels. Looking around them takes most of the time, and runs on the pool;
// what follows from it changes the terrain, and is done in order.
#include "coupling/exchange.h"

enum {
    STIRRERS_PER_BLOCK = 32
};

typedef struct stirrer {
    uint32_t slot;
    bool holds_pixels;
    draught draught;
} stirrer;

typedef struct stirring {
    silt_world *world;
    ARRAY(stirrer) coupled;
} stirring;

static bool list_stirrer(void *context, const body *body)
{
    stirring *stirring = context;
    return ARRAY_PUSH(&stirring->world->heap, stirring->coupled, (stirrer){.slot = body->slot});
}

static void look_around(void *context, uint32_t block)
{
    const stirring *stirring = context;
    const silt_world *world = stirring->world;
    const span own = block_span(block, STIRRERS_PER_BLOCK, stirring->coupled.count);
    for (uint32_t i = own.first; i < own.end; i++) {
        stirrer *stirrer = &stirring->coupled.at[i];
        const body *body = bodies_at(&world->bodies, stirrer->slot);
        stirrer->holds_pixels = sl_holds_pixels(&world->terrain, body);
        if (sl_terrain_may_have(&world->terrain, 1 << MASK_LIQUID, box_around(body->at, body->radius + 1)))
            stirrer->draught = sl_measure_draught(world, body);
    }
}

void sl_stir(silt_world *world)
{
    stirring stirring = {.world = world};
    sl_bodies_visit_coupled(&world->bodies, list_stirrer, &stirring);
    sl_jobs_run(&world->jobs, "world.stir", look_around, &stirring,
                divide_up(stirring.coupled.count, STIRRERS_PER_BLOCK));
    for (uint32_t i = 0; i < stirring.coupled.count; i++) {
        const stirrer *stirrer = &stirring.coupled.at[i];
        if (stirrer->draught.pixel_area > 0)
            sl_feel_pixel_liquid(world, stirrer->slot, stirrer->draught);
        const body *body = bodies_at(&world->bodies, stirrer->slot);
        sl_wake_pixels(world, body);
        if (stirrer->holds_pixels)
            sl_evict_pixels(world, body);
        if (stirrer->draught.pixel_area > 0)
            sl_drip_past(world, body);
        sl_dent_powder(world, stirrer->slot);
    }
    ARRAY_FREE(&world->heap, stirring.coupled);
}
