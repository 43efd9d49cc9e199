// Making bodies and debris of what breaks off.
#pragma once

#include "coupling/coupling.h"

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
