// The events of destruction, which wait for the end of the step.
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
