// What a blast leaves besides its crater: fire, smoke, cut joints, and a flash for drawing.
#pragma once

#include "bodies/query/joint_grid.h"
#include "coupling/crater.h"

// In seconds: how long a blast is remembered for drawing.
#define FLASH_SECONDS 0.8F

// Takes the memory for one more flash. False means no memory.
bool sl_reserve_flash(coupling *coupling);

// Adds the blast's fire and smoke as particles, once the crater has been carved, and notes its flash, for
// which there must be room. False means no memory.
bool sl_leave_fire(coupling *coupling, const crater *crater, const silt_blast *blast);

// Breaks the joints that the blast cuts. False means no memory, and then none is broken.
bool sl_cut_joints(coupling *coupling, joint_grid *grid, const silt_blast *blast);

// Returns the seconds since a blast went off.
static inline float flash_age(const coupling *coupling, const flash *flash)
{
    return (float)(*coupling->step - flash->step) * coupling->config->step_seconds;
}

// Forgets the flashes that have faded.
void sl_expire_flashes(coupling *coupling);
