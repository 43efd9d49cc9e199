// The public functions of core.h.
#include "world/step.h"

const char *silt_version_string(void)
{
    return SILT_VERSION;
}

uint32_t silt_simulation_revision(void)
{
    return SIMULATION_REVISION;
}
