/// Creating, configuring and stepping a world.
#ifndef SILT_WORLD_H
#define SILT_WORLD_H

#include "core.h"

SILT_BEGIN_DECLS

#define SILT_NO_BUDGET UINT64_MAX ///< As a memory budget, it means that there is no limit.

enum {
    SILT_MAX_WORLD_SIZE = 1048576, ///< The largest width or height, in px.
    SILT_MAX_THREADS = 256,
    SILT_MAX_PARTICLES = 16777216,
    SILT_MAX_USER_DATA = 67108864, ///< In bytes.
    SILT_SKY_HEIGHT = 1000,        ///< In px. See SILT_EDGES_OPEN_TOP.
    SILT_JOB_STACK_SIZE = 65536    ///< The most stack that a job uses, in bytes, besides your allocator's.
};

/// What happens at the edges of the world. Give one of the first two, or a sum of the others. An edge that
/// the sum does not name is a steel wall.
enum {
    SILT_EDGES_SOLID = 0,      ///< The edges act as steel walls.
    SILT_EDGES_OPEN = 1,       ///< Anything that leaves the world is removed.
    SILT_EDGES_OPEN_LEFT = 16, ///< Anything that leaves by this edge is removed, as for the next two.
    SILT_EDGES_OPEN_RIGHT = 32,
    SILT_EDGES_OPEN_BOTTOM = 64,
    /// Pixels and particles that leave by the top are removed. A body flies on and can fall back, unless it
    /// rises more than SILT_SKY_HEIGHT above the world. The walls at the sides reach up that far too.
    SILT_EDGES_OPEN_TOP = 128
};

/// The instruction sets that Silt can use. All of them give bit-identical results.
enum {
    SILT_SIMD_AUTO = 0,     ///< The best level that this CPU supports.
    SILT_SIMD_BASELINE = 1, ///< SSE2 or NEON.
    SILT_SIMD_AVX2 = 2
};

/// Hooks that run Silt's work on your own job system, where each job needs SILT_JOB_STACK_SIZE of stack. If
/// both functions are null, Silt starts its own threads. Those take none of your signals, and are started
/// again in the child of a fork.
typedef struct silt_executor {
    /// Must arrange for `job(job_context, i)` to run once for each i from 0 to `count` - 1. The jobs may run
    /// on any threads and in any order, either at once or as late as the next call of `wait`.
    void (*start)(void *context, void (*job)(void *job_context, uint32_t i), void *job_context,
                  uint32_t count);
    void (*wait)(void *context); ///< Must return only when every job that was started has finished.
    void *context; ///< Passed to both functions. It must stay valid until the world is destroyed.
} silt_executor;

/// How a world uses the machine that it runs on. None of these settings affects the simulation's results.
typedef struct silt_host {
    uint32_t struct_size;
    uint32_t threads; ///< 1 to SILT_MAX_THREADS, including the calling thread. Default: one per usable core.
    uint32_t simd;    ///< A SILT_SIMD_ level. Default: SILT_SIMD_AUTO.
    uint32_t reserved;
    silt_allocator allocator;
    silt_executor executor;
    /// In bytes. When the world uses more than this, it compresses the terrain tiles that have been asleep
    /// longest. See stream.h. Default: SILT_NO_BUDGET.
    uint64_t memory_budget;
} silt_host;

/// The settings that determine how a world behaves. Only `gravity`, `collapse` and `wind` can be changed
/// later.
typedef struct silt_world_config {
    uint32_t struct_size;
    int32_t width, height; ///< 1 to SILT_MAX_WORLD_SIZE px. Default: 1024 x 768.
    uint32_t edges;        ///< SILT_EDGES_ values. Default: SILT_EDGES_SOLID.
    /// Seeds the random choices of falling and flowing pixels, reactions, particles, blasts and partly filled
    /// brushes. Colour noise and a few tie-breaks do not use it, but are just as repeatable. Default: 1.
    uint64_t seed;
    /// In px/s^2, within +-100,000 on each axis. Pixels feel only its downward component. Default: (0, 400).
    silt_vec gravity;
    float step_seconds; ///< The fixed time step, from 1/1000 to 1/10 s. Default: 1/60.
    uint32_t substeps;  ///< Substeps of the body solver, 1 to 64. More make deep piles stiffer. Default: 4.
    uint32_t sleep;     ///< 1 lets resting bodies sleep, and 0 keeps them awake. Default: 1.
    /// The width of a particle: 1, 2, 4 or 8 px. A full particle carries this many pixels squared.
    /// Default: 2.
    uint32_t particle_size;
    /// 1 turns particles back into pixels when they come to rest, and 0 does not. Default: 1.
    uint32_t settle;
    /// 1 turns pixel liquid into particles automatically when it is disturbed. With 0, only a blast or
    /// silt_terrain_lift does so. Default: 1.
    uint32_t splash;
    /// The automatic conversion of `splash` stops while the world has this many particles or more.
    /// Default: 60,000.
    uint32_t splash_budget;
    /// The most particles that the world may hold, up to SILT_MAX_PARTICLES, which is the default.
    uint32_t particle_limit;
    /// 1 makes terrain that is cut loose fall, as shapes. See collapse.h. Default: 0.
    uint32_t collapse;
    /// 1 turns a piece that fell into terrain again once it has slept for 2 s. Default: 1.
    uint32_t rejoin;
    /// A piece of terrain with more pixels than this never falls. Up to 1,048,576. Default: 1,000,000.
    uint32_t collapse_limit;
    /// A piece of terrain or of a shape with fewer pixels than this becomes debris, and not a body. Up to
    /// 4,096. Default: 12.
    uint32_t crumb_size;
    /// In px/s, within +-480 on each axis. Gases drift at this velocity, and light powders and spray feel it.
    /// Default: (0, 0).
    silt_vec wind;
} silt_world_config;

/// Counters that describe a world.
typedef struct silt_stats {
    uint64_t step;                 ///< The number of steps taken so far.
    uint64_t bodies, awake_bodies; ///< Projectiles count as awake bodies.
    uint64_t particles;
    uint64_t awake_tiles;  ///< The number of 64x64 terrain tiles that the next step will simulate.
    uint64_t memory_bytes; ///< The memory that the world has allocated and not yet freed.
    uint32_t threads;
    uint32_t simd; ///< The level actually in use, which is never SILT_SIMD_AUTO.
} silt_stats;

/// Fills `host` with the defaults.
/// Threads: any thread.
SILT_API void silt_host_init(silt_host *host, size_t size);

/// Fills `config` with the defaults.
/// Threads: any thread.
SILT_API void silt_world_config_init(silt_world_config *config, size_t size);

/// Creates a world that is filled with air and has the built-in materials and reactions. Free it with
/// silt_world_destroy. Pass a null `host` to use the defaults. Fails with SILT_ERROR_ARGUMENT if the CPU
/// lacks the SIMD level requested, and with SILT_ERROR_MEMORY if the threads cannot be started.
/// Threads: any thread.
SILT_API silt_status silt_world_create(const silt_world_config *config, const silt_host *host,
                                       silt_world **world);

/// Stops the world's threads and frees the world with everything in it. Does nothing if `world` is null.
/// Threads: exclusive access.
SILT_API void silt_world_destroy(silt_world *world);

/// Advances the simulation by `step_seconds`, and replaces the previous step's events.
///
/// If it fails with SILT_ERROR_MEMORY, the world is still valid and has lost no matter. However, part of the
/// step was skipped, so the world no longer matches its copies in a lockstep game.
/// Threads: exclusive access.
SILT_API silt_status silt_world_step(silt_world *world);

/// Sets gravity, in px/s^2 and within +-100,000 on each axis. A change wakes all bodies and pixels.
/// Threads: exclusive access.
SILT_API silt_status silt_world_set_gravity(silt_world *world, silt_vec gravity);

/// Sets the wind, in px/s and within +-480 on each axis. It may change in every step. Pixels wake only when
/// it starts to blow in a new direction along either axis.
/// Threads: exclusive access.
SILT_API silt_status silt_world_set_wind(silt_world *world, silt_vec wind);

/// Turns `collapse` on or off. What was cut loose while it was off stays where it is.
/// Threads: exclusive access.
SILT_API silt_status silt_world_set_collapse(silt_world *world, bool collapse);

/// Sets the number of threads, from 1 to SILT_MAX_THREADS including the calling thread. Results do not depend
/// on it. Fails with SILT_ERROR_MEMORY if the threads cannot be started.
/// Threads: exclusive access.
SILT_API silt_status silt_world_set_threads(silt_world *world, uint32_t threads);

/// Replaces the world's user data with a copy of `size` bytes of yours, such as the game's scores. They are
/// part of the state: checkpoints, snapshots and the hash carry them, so zero any padding in them. Fails with
/// SILT_ERROR_LIMIT if `size` is over SILT_MAX_USER_DATA.
/// Threads: exclusive access.
SILT_API silt_status silt_world_set_user_data(silt_world *world, const void *bytes, size_t size);

/// Copies the world's user data into your `buffer` of `capacity` bytes, and stores its length in `size`
/// unless that is null. If it does not fit, the call still stores `size`, and fails with SILT_ERROR_BUFFER.
/// Threads: shared access.
SILT_API silt_status silt_world_get_user_data(const silt_world *world, void *buffer, size_t capacity,
                                              size_t *size);

/// Copies the world's current settings into `config`.
/// Threads: shared access.
SILT_API silt_status silt_world_get_config(const silt_world *world, silt_world_config *config, size_t size);

/// Copies the world's current counters into `stats`.
/// Threads: shared access.
SILT_API silt_status silt_world_get_stats(const silt_world *world, silt_stats *stats, size_t size);

/// Returns a hash of the terrain's colours and of all state that the next step depends on, or 0 if `world` is
/// null. Of the terrain, it rereads only the tiles that were written since the last call.
/// Threads: exclusive access, because it updates cached hashes.
SILT_API uint64_t silt_world_hash(silt_world *world);

SILT_END_DECLS

#endif
