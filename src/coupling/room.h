// Finding a way out for a particle that is buried or shut in.
//
// Particles have no size of their own, so sand or debris can close over more of them than would fit. They may
// leave through powder and rubble, but never through a wall or a body. The searches only read, so workers may
// call them.
#pragma once

#include "coupling/coupling.h"

enum {
    RUBBLE = 1 // the state of a solid pixel that landed as debris, unless it has a lifetime and so an age
};

// Finds an open pixel for a particle that lies in a solid one: straight up through powder and rubble, or the
// nearest if the game has painted a wall over it.
bool sl_dig_out(cover_reader *reader, cell from, cell *open);

// Finds the nearest air that any way through loose pixels and rubble leads to, within a few tiles.
bool sl_seep(cover_reader *reader, cell from, cell *air);

// The same for a grain of powder, which also takes the place of liquid but keeps clear of bodies. It passes
// some places by, as `key` picks them, so that a crowd of grains spreads out.
bool sl_sift(cover_reader *reader, cell from, uint64_t key, cell *room);

// True if a line of pixels that share edges joins two, with no body on it and no solid material but
// `excepted`.
bool sl_way_is_clear(cover_reader *reader, cell from, cell to, uint32_t excepted);

// Finds a pixel of air that no body covers, at `from` or beside it, for the gas that a flare gives off.
bool sl_find_air(cover_reader *reader, cell from, uint64_t random, cell *air);
