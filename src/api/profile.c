// The public functions of profile.h.
#include "base/abi.h"
#include "world/world.h"

silt_status silt_profile_get_phases(const silt_world *world, silt_phase_time *phases, size_t stride,
                                    uint32_t capacity, uint32_t *count)
{
    REQUIRE(world);
    const profile *profile = &world->jobs.profile;
    return sl_records_out(phases, stride, capacity, count, profile->phases, sizeof *profile->phases,
                          profile->phase_count);
}

silt_status silt_profile_set_tracing(silt_world *world, bool tracing)
{
    REQUIRE(world);
    world->jobs.profile.tracing = tracing;
    return SILT_OK;
}

silt_status silt_profile_get_blocks(const silt_world *world, silt_trace_block *blocks, size_t stride,
                                    uint32_t capacity, uint32_t *count)
{
    REQUIRE(world);
    const profile *profile = &world->jobs.profile;
    return sl_records_out(blocks, stride, capacity, count, profile->blocks.at, sizeof *profile->blocks.at,
                          profile->blocks.count);
}
