// The public functions of profile.h.
#include "api/arguments.h"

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

silt_status silt_profile_get_bands(const silt_world *world, int32_t *lefts, uint32_t capacity,
                                   uint32_t *count)
{
    REQUIRE(world);
    REQUIRE(count);
    int32_t left;
    for (*count = 0; sl_bodies_band(&world->bodies, *count, &left);)
        ++*count;
    TRY(sl_check_buffer(lefts, sizeof *lefts, capacity, *count));
    for (uint32_t i = 0; i < *count; i++)
        sl_bodies_band(&world->bodies, i, &lefts[i]);
    return SILT_OK;
}
