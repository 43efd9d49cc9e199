// The public functions of core.h.
#include "base/error.h"
#include "world/step.h"

const char *silt_version_string(void)
{
    return SILT_VERSION;
}

uint32_t silt_simulation_revision(void)
{
    return SIMULATION_REVISION;
}

const char *silt_error_message(void)
{
    return sl_error_message();
}
