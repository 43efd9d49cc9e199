/// In-memory checkpoints for rollback, and hashes for finding a desync between two worlds.
///
/// A checkpoint shares unchanged data with the world and with other checkpoints, so the cost of taking or
/// restoring one depends on how much has changed. The exception is a checkpoint taken while the world has no
/// other, which visits every tile and body. Particles share memory too, but all of them are compared or
/// copied each time.
#ifndef SILT_ROLLBACK_H
#define SILT_ROLLBACK_H

#include "core.h"

SILT_BEGIN_DECLS

/// The id of a checkpoint in one world. Zero is the null id. After a checkpoint is released, calls with its
/// id fail with SILT_ERROR_STALE.
typedef uint64_t silt_checkpoint;

/// Records the same state that a snapshot would, and stores the new checkpoint's id in `checkpoint`. The
/// world owns the checkpoint, and keeps it until you release it or destroy the world.
/// Threads: exclusive access.
SILT_API silt_status silt_checkpoint_take(silt_world *world, silt_checkpoint *checkpoint);

/// Returns the world to the state in a checkpoint, including its step count and ids, and clears the events.
/// Tiles that change are reported by silt_terrain_take_changes. All checkpoints stay valid, so you can
/// restore them in any order and any number of times.
/// Threads: exclusive access.
SILT_API silt_status silt_checkpoint_restore(silt_world *world, silt_checkpoint checkpoint);

/// Deletes a checkpoint, and frees the memory that nothing else shares. Does nothing for the null id.
/// Threads: exclusive access.
SILT_API silt_status silt_checkpoint_release(silt_world *world, silt_checkpoint checkpoint);

/// The parts of a world's state, which can be hashed separately. silt_world_hash combines all their hashes.
enum {
    SILT_PART_RULES,     ///< The configuration and the step count.
    SILT_PART_MATERIALS, ///< The materials and the reactions.
    SILT_PART_TERRAIN,   ///< The pixels.
    SILT_PART_ACTIVITY,  ///< Which tiles are awake, and when pixel liquid will next be levelled.
    SILT_PART_BODIES,
    SILT_PART_JOINTS,
    SILT_PART_PARTICLES,
    SILT_PART_USER_DATA, ///< See silt_world_set_user_data.
    SILT_PART_COUNT
};

/// Returns the name of a part, such as "terrain", as a static string. Returns null for an unknown part.
/// Threads: any thread.
SILT_API const char *silt_part_name(uint32_t part);

/// Stores the hash of one SILT_PART_ in `hash`. Fails with SILT_ERROR_ARGUMENT for an unknown part.
/// Threads: exclusive access, because it updates cached hashes.
SILT_API silt_status silt_world_hash_part(silt_world *world, uint32_t part, uint64_t *hash);

/// Stores the hash of all 64x64 tiles that `rect` touches in `hash`. To find the tile in which two worlds
/// differ, bisect the rectangle.
/// Threads: exclusive access, because it updates cached hashes.
SILT_API silt_status silt_terrain_hash(silt_world *world, silt_rect rect, uint64_t *hash);

SILT_END_DECLS

#endif
