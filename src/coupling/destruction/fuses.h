// The explosive pixels of shapes that are about to go off.
#pragma once

#include "coupling/coupling.h"

// Sets off those that are lit. Any that their blasts light wait for the next step, so a charge burns through
// at a finite speed. False means no memory.
bool sl_set_off_fuses(coupling *coupling);

// These serve regions. Copying needs the memory that reserving takes, and false means that there was none.
// `material_ids` translates their materials, unless it is null.
bool sl_reserve_fuse_copies(coupling *to, const coupling *from);
void sl_copy_fuses(coupling *to, const coupling *from, box pixels, cell shift, const uint8_t *material_ids);
void sl_forget_fuses(coupling *coupling, box pixels);
