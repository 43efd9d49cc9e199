/// Profiling a step. A step is a sequence of phases. Each phase is split into blocks of work, which the
/// worker threads share out. A phase may run several times in one step.
#ifndef SILT_PROFILE_H
#define SILT_PROFILE_H

#include "core.h"

SILT_BEGIN_DECLS

/// The totals for one phase, over all its runs in the last step.
typedef struct silt_phase_time {
    const char *name;      ///< A static string.
    uint64_t nanoseconds;  ///< Wall-clock time.
    uint32_t runs, blocks; ///< How often the phase ran, and how many blocks those runs had in all.
} silt_phase_time;

/// The timing of one block, in one run of a phase.
typedef struct silt_trace_block {
    const char *phase;         ///< The name of the phase, as a static string.
    uint64_t start_ns, end_ns; ///< In nanoseconds, on the system's monotonic clock.
    /// Numbers the runs of all phases in the step, from 0. Blocks of the same run may overlap in time.
    uint32_t run;
    uint32_t worker; ///< The thread that ran the block. 0 is the thread that called the step.
} silt_trace_block;

/// Lists the phases of the last step, in the order in which they first ran. Fails with SILT_ERROR_BUFFER if
/// there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_profile_get_phases(const silt_world *world, silt_phase_time *phases, size_t stride,
                                             uint32_t capacity, uint32_t *count);

/// Turns the timing of individual blocks on or off. It is off by default, and costs two clock readings a
/// block.
/// Threads: exclusive access.
SILT_API silt_status silt_profile_set_tracing(silt_world *world, bool tracing);

/// Lists the blocks of the last step, ordered by run. The list is empty unless tracing was on. Fails with
/// SILT_ERROR_BUFFER if there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_profile_get_blocks(const silt_world *world, silt_trace_block *blocks, size_t stride,
                                             uint32_t capacity, uint32_t *count);

/// To work in parallel, a step divides the awake bodies into vertical bands. This lists the left edges of the
/// last step's bands, in px from left to right. Band i is block i of the phase "bodies.pairs" in
/// silt_profile_get_blocks, which tells you its worker. Fails with SILT_ERROR_BUFFER if there are more than
/// `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_profile_get_bands(const silt_world *world, int32_t *lefts, uint32_t capacity,
                                            uint32_t *count);

SILT_END_DECLS

#endif
