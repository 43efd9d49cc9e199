// What digs and blasts do to shapes.
#pragma once

#include "coupling/crater.h"

// Removes the destructible pixels of shapes whose centres lie in a disc. False means no memory, and then some
// shapes are as they were.
bool sl_dig_shapes(coupling *coupling, position center, float radius);

// Removes what a crater takes from shapes, throws the blast's share of that as debris, and adds it to
// `removed` unless that is null. False means no memory, as above.
bool sl_blast_shapes(coupling *coupling, const crater *crater, const silt_blast *blast, silt_tally *removed);

// The sum of what a blast gives to each pixel of a shape.
typedef struct blast_load {
    vec impulse;
    float angular_impulse; // about the centre of mass
} blast_load;

// Each pixel within `reach` px of `center` gets an outward impulse, which falls from `strength` there to
// nothing at that distance.
blast_load sl_blast_load(const bodies *bodies, const body *body, position center, float reach,
                         float strength);
