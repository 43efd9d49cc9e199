// The queue of events, and the creation of pieces and debris.
#include "coupling/destruction/fragments.h"

bool sl_reserve_pieces(coupling *coupling, uint32_t count)
{
    bodies *bodies = coupling->bodies;
    const body_needs needs = {
        .records = {[SET_AWAKE] = count + 1, [SET_STATIC] = 1}, .detectors = count + 1, .shapes = count};
    return sl_bodies_make_room(bodies, &needs) && sl_bodies_reserve_slots(bodies, count);
}

uint32_t sl_create_piece(coupling *coupling, silt_body_def def, shape *shape, bool fallen)
{
    uint64_t *next_number = &coupling->destruction.next_number;
    def.type = SILT_BODY_DYNAMIC;
    if (*next_number != SILT_NO_NUMBERING)
        def.user_data = (*next_number)++;
    const uint32_t slot = sl_bodies_create_shape(coupling->bodies, &def, shape);
    if (fallen)
        sl_mark_add(&coupling->bodies->components.fallen, slot);
    coupling->quiet_steps = 0;
    return slot;
}

void sl_add_debris(const coupling *coupling, position at, vec velocity, pixel value)
{
    const box walls = coupling->terrain->enclosure;
    const cell place = position_pixel(at);
    if (!box_holds(walls, place))
        at = pixel_center(
            (cell){clamp_i(place.x, walls.x0, walls.x1 - 1), clamp_i(place.y, walls.y0, walls.y1 - 1)});
    if (!box_holds(coupling->terrain->bounds, position_pixel(at)))
        return;
    particles_add(coupling->particles, particle_at(at, vec_clamp(velocity, MAX_PARTICLE_SPEED)),
                  (particle_payload){.packed_color = value.packed_color & PACKED_STATELESS,
                                     .material = (uint8_t)value.material,
                                     .pixels = 1});
}
