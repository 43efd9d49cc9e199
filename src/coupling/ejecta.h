// Carving a blast's crater, and making particles of what it throws: its share of the pixels that it removes,
// and the plume of liquid over it.
#pragma once

#include "coupling/crater.h"
#include "coupling/packing.h"

// Carves the crater, counts what it removed, and stages the particles in `staged` for the caller to add. If
// memory runs out, it changes nothing.
silt_status sl_excavate(const crater *crater, const silt_blast *blast, vec vent, silt_tally *removed,
                        packing *staged);
