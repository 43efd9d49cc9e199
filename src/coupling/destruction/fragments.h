// Making bodies and debris of what breaks off, and telling the game of it.
#pragma once

#include "coupling/coupling.h"

// Makes room for `count` more notices. False means no memory.
bool sl_reserve_notices(coupling *coupling, uint32_t count);

// These queue an event for the end of the step. If there is no room and no memory, it is lost.
void sl_notify(coupling *coupling, notice notice);
void sl_notify_about(coupling *coupling, uint32_t kind, uint32_t slot, uint32_t other_slot);
void sl_notify_stuck(coupling *coupling, box piece_bounds);

// Returns a notice at the centre of a body. `other_slot` may be NO_SLOT.
notice sl_notice_about(const bodies *bodies, uint32_t kind, uint32_t slot, uint32_t other_slot);

// Adds the queued events to those of the step. False means no memory, and then they stay queued.
bool sl_deliver_notices(coupling *coupling);

// Takes the memory for `count` new pieces, and for reshaping one body of any type. False means no memory.
bool sl_reserve_pieces(coupling *coupling, uint32_t count);

// Creates a dynamic body, for which there must be room, and returns its slot. If it has `fallen`, it will
// become terrain again.
uint32_t sl_create_piece(coupling *coupling, silt_body_def def, shape *shape, bool fallen);

// Returns how many more particles the world may hold.
static inline uint32_t debris_room(const coupling *coupling)
{
    const uint32_t limit = coupling->config->particle_limit;
    return limit - min_u(coupling->particles->living, limit);
}

// Makes a particle of one pixel, for which there must be room. Beyond an open edge the pixel is gone.
void sl_add_debris(const coupling *coupling, position at, vec velocity, pixel value);
