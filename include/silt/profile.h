/// Where a step's time goes. A step is a list of phases, and a phase is cut into blocks that workers claim.
#ifndef SILT_PROFILE_H
#define SILT_PROFILE_H

#include "core.h"

SILT_BEGIN_DECLS

/// All runs of one phase in the last step.
typedef struct silt_phase_time {
    const char *name; ///< Static storage.
    uint64_t nanoseconds;
    uint32_t runs, blocks;
} silt_phase_time;

/// One block of one run of a phase.
typedef struct silt_trace_block {
    const char *phase;         ///< Static storage.
    uint64_t start_ns, end_ns; ///< On the monotonic clock.
    uint32_t run;              ///< Counts the step's runs from 0. The blocks of one run may overlap in time.
    uint32_t worker;           ///< 0 is the caller's thread.
} silt_trace_block;

/// Reads the last step's phases, in the order they first ran. Fails with SILT_ERROR_BUFFER, still giving
/// `count`, if that is over `capacity`.
SILT_API silt_status silt_profile_get_phases(const silt_world *world, silt_phase_time *phases, size_t stride,
                                             uint32_t capacity, uint32_t *count);

/// Turns the timing of single blocks on or off. It costs two clock readings a block.
SILT_API silt_status silt_profile_set_tracing(silt_world *world, bool tracing);

/// Reads the last step's blocks, by run. `capacity` and `count` are as for silt_profile_get_phases.
SILT_API silt_status silt_profile_get_blocks(const silt_world *world, silt_trace_block *blocks, size_t stride,
                                             uint32_t capacity, uint32_t *count);

/// The last step cut the awake bodies into upright bands. This lists their left edges, rising. Band i was
/// block i of the phase "bodies.pairs" in silt_profile_get_blocks, which names its worker.
SILT_API silt_status silt_profile_get_bands(const silt_world *world, int32_t *lefts, uint32_t capacity,
                                            uint32_t *count);

SILT_END_DECLS

#endif
