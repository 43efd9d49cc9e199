// The coupling layer's state: the bodies that have yet to push loose pixels out of their way, and how long
// the particles have been stuck.
#include "coupling/state.h"

#include "coupling/coupling.h"

#define RECORD arrival
static const field ARRIVAL_FIELDS[] = {
    {FIELD("body", id)},
};
#undef RECORD

#define RECORD coupling
static const field SLEEP_FIELDS[] = {
    {FIELD("quiet_steps", quiet_steps), RANGE(0, UINT16_MAX)},
};
#undef RECORD

#define OWNER coupling
static const state_section SECTIONS[] = {
    {"arrivals", SILT_PART_ACTIVITY, TABLE(arrivals, ARRIVAL_FIELDS, ANY_COUNT)},
    {"particle_sleep", SILT_PART_ACTIVITY, COUNTERS(SLEEP_FIELDS)},
};

const state_module sl_coupling_state = {SECTIONS, COUNT_OF(SECTIONS)};
