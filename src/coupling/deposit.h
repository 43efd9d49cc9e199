// Writing the pixels of particles that settle, in one batch.
//
// Liquid that joins a lake is owed to it, and so is a pixel of a lake whose place is taken. The lake pays at
// its surface, so its level rises. Whatever it has no room for stays with the particle.
#pragma once

#include "coupling/landing.h"

// The particle that a debt was made for.
typedef struct debtor {
    uint32_t index;
    uint32_t pixels; // that it has given up
    bool displaces;  // it has taken the place `at` of the pixel that is owed
    cell at;
} debtor;

typedef struct deposits {
    coupling *coupling;
    cover_reader reader;
    ARRAY(debtor) debtors; // one for each debt
    uint32_t placed;       // pixels that particles have given up
    bool failed;
} deposits;

// False means no memory, and then there is nothing to end.
bool sl_deposits_begin(deposits *deposits, coupling *coupling);

// Owes all of a particle to the lake that holds the pixel `at`. Returns false if no lake does.
bool sl_join_lake(deposits *deposits, uint32_t index, cell at);

// Makes pixels of as much of a particle as its landing has room for. Earlier deposits may have taken some of
// the spots.
void sl_deposit(deposits *deposits, uint32_t index, landing *landing);

// Has the lakes pay, and publishes the batch. False means that memory ran out on the way.
bool sl_deposits_end(deposits *deposits);
