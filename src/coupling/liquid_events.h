// The events of bodies that enter or leave liquid.
#pragma once

#include "coupling/coupling.h"

// Reports the bodies that have done so in this step, and asked for that.
void sl_watch_liquid(coupling *coupling);

// Makes the resting bodies near a box of pixels look for liquid again, because the terrain there has changed.
void sl_alert_reporters(bodies *bodies, box pixels);
