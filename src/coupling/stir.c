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
    coupling *coupling;
    ARRAY(stirrer) coupled;
} stirring;

static bool list_stirrer(void *context, const body *body)
{
    stirring *stirring = context;
    return ARRAY_PUSH(stirring->coupling->heap, stirring->coupled, (stirrer){.slot = body->slot});
}

static void look_around(void *context, uint32_t block)
{
    const stirring *stirring = context;
    const coupling *coupling = stirring->coupling;
    const span own = block_span(block, STIRRERS_PER_BLOCK, stirring->coupled.count);
    for (uint32_t i = own.first; i < own.end; i++) {
        stirrer *stirrer = &stirring->coupled.at[i];
        const body *body = bodies_at(coupling->bodies, stirrer->slot);
        stirrer->holds_pixels = sl_holds_pixels(coupling->terrain, body);
        if (sl_terrain_may_have(coupling->terrain, 1 << MASK_LIQUID, box_around(body->at, body->radius + 1)))
            stirrer->draught = sl_measure_draught(coupling, body);
    }
}

void sl_stir(coupling *coupling)
{
    stirring stirring = {.coupling = coupling};
    sl_bodies_visit_coupled(coupling->bodies, list_stirrer, &stirring);
    sl_jobs_run(coupling->jobs, "world.stir", look_around, &stirring,
                divide_up(stirring.coupled.count, STIRRERS_PER_BLOCK));
    for (uint32_t i = 0; i < stirring.coupled.count; i++) {
        const stirrer *stirrer = &stirring.coupled.at[i];
        if (stirrer->draught.pixel_area > 0)
            sl_feel_pixel_liquid(coupling, stirrer->slot, stirrer->draught);
        const body *body = bodies_at(coupling->bodies, stirrer->slot);
        sl_wake_pixels(coupling, body);
        if (stirrer->holds_pixels)
            sl_evict_pixels(coupling, body);
        if (stirrer->draught.pixel_area > 0)
            sl_drip_past(coupling, body);
        sl_dent_powder(coupling, stirrer->slot);
    }
    ARRAY_FREE(coupling->heap, stirring.coupled);
}
