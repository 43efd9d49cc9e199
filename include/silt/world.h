/// Creating a world and stepping it.
#ifndef SILT_WORLD_H
#define SILT_WORLD_H

#include "core.h"

SILT_BEGIN_DECLS

#define SILT_NO_BUDGET UINT64_MAX

enum {
    SILT_MAX_WORLD_SIZE = 1048576, ///< px a side
    SILT_MAX_THREADS = 256,
    SILT_MAX_PARTICLES = 16777216
};

enum {
    SILT_EDGES_SOLID = 0, ///< The world is walled in, as if by steel.
    SILT_EDGES_OPEN = 1   ///< What leaves the world is removed.
};

/// Every level gives the same bits.
enum {
    SILT_SIMD_AUTO = 0,     ///< The best that this CPU has.
    SILT_SIMD_BASELINE = 1, ///< SSE2 or NEON.
    SILT_SIMD_AVX2 = 2
};

/// The host's job system, in place of Silt's own threads. With both functions null, Silt starts its own.
typedef struct silt_executor {
    /// Arranges for `job(job_context, i)` to run once for each i below `count`: on any threads, in any
    /// order, now or as late as the next `wait`.
    void (*start)(void *context, void (*job)(void *job_context, uint32_t i), void *job_context,
                  uint32_t count);
    /// Returns when every job started has ended.
    void (*wait)(void *context);
    void *context;
} silt_executor;

/// How a world runs on this machine. Nothing here changes a result.
typedef struct silt_host {
    uint32_t struct_size;
    uint32_t threads; ///< 1 to SILT_MAX_THREADS, counting the caller's. Default: every usable core.
    uint32_t simd;    ///< Default: SILT_SIMD_AUTO.
    uint32_t reserved;
    silt_allocator allocator;
    silt_executor executor;
    /// Bytes. Over this, the tiles that have slept longest are packed. Default: SILT_NO_BUDGET. See stream.h.
    uint64_t memory_budget;
} silt_host;

/// The rules of a world.
typedef struct silt_world_config {
    uint32_t struct_size;
    int32_t width, height;  ///< 1 to SILT_MAX_WORLD_SIZE px. Default: 1024 x 768.
    uint32_t edges;         ///< Default: SILT_EDGES_SOLID.
    uint64_t seed;          ///< Default: 1.
    silt_vec gravity;       ///< px/s^2, each within +-100,000. Default: (0, 400). Pixels only fall down.
    float step_seconds;     ///< 1/1000 to 1/10. Default: 1/60.
    uint32_t substeps;      ///< Of the body solver, 1 to 64. More make deep piles stiffer. Default: 4.
    uint32_t sleep;         ///< 0 keeps bodies awake. Default: 1.
    uint32_t particle_size; ///< 1, 2, 4 or 8: a full particle carries its square in pixels. Default: 2.
    uint32_t settle;        ///< 0: particles do not turn back into pixels on coming to rest. Default: 1.
    uint32_t splash;        ///< 0: pixel liquid stays pixels unless a blast or the game lifts it. Default: 1.
    /// Pixel liquid lifts by itself only while there are fewer particles than this. Default: 60,000.
    uint32_t splash_budget;
    uint32_t particle_limit; ///< Up to SILT_MAX_PARTICLES, the default.
} silt_world_config;

/// A world's vital figures.
typedef struct silt_stats {
    uint64_t step; ///< Steps taken.
    uint64_t bodies, awake_bodies;
    uint64_t particles;
    uint64_t awake_tiles;  ///< The 64x64 tiles that the next step will visit.
    uint64_t memory_bytes; ///< Held from the allocator.
    uint32_t threads;
    uint32_t simd; ///< The level in use, so never SILT_SIMD_AUTO.
} silt_stats;

SILT_API void silt_host_init(silt_host *host, size_t size);
SILT_API void silt_world_config_init(silt_world_config *config, size_t size);

/// Makes a world of air, with the built-in materials. `host` may be null, for its defaults.
SILT_API silt_status silt_world_create(const silt_world_config *config, const silt_host *host,
                                       silt_world **world);

/// Ends the world's threads and frees all that it holds. Null is ignored.
SILT_API void silt_world_destroy(silt_world *world);

/// Advances the world by one step.
///
/// After SILT_ERROR_MEMORY the world is valid and has all its matter, but part of the step was skipped, so
/// it no longer matches other copies in lockstep.
SILT_API silt_status silt_world_step(silt_world *world);

/// Changes gravity, and wakes everything that it acts on.
SILT_API silt_status silt_world_set_gravity(silt_world *world, silt_vec gravity);

/// Changes the number of threads. Results stay the same.
SILT_API silt_status silt_world_set_threads(silt_world *world, uint32_t threads);

/// Fills `config`, of `size` bytes, with the world's current rules.
SILT_API silt_status silt_world_get_config(const silt_world *world, silt_world_config *config, size_t size);

/// Fills `stats`, of `size` bytes.
SILT_API silt_status silt_world_get_stats(const silt_world *world, silt_stats *stats, size_t size);

/// A hash of the terrain's colours and of all state that the next step depends on. Only tiles written
/// since the last call are read again. Gives 0 for a null world.
SILT_API uint64_t silt_world_hash(silt_world *world);

SILT_END_DECLS

#endif
