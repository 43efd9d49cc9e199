/// Checkpoints to roll a world back to, and hashes to find where two worlds differ.
///
/// A checkpoint shares all that has not changed with the world and with other checkpoints, so taking or
/// restoring one costs what changed. Only one taken while the world has no other visits every tile and body.
/// Joints, walkers and routes share memory too, but all of them are compared or copied each time.
#ifndef SILT_ROLLBACK_H
#define SILT_ROLLBACK_H

#include "core.h"

SILT_BEGIN_DECLS

/// Names a checkpoint of one world. Zero is null. Once it is released its id gives SILT_ERROR_STALE.
typedef uint64_t silt_checkpoint;

/// Remembers all that a snapshot would. It lasts until it is released or the world is destroyed.
SILT_API silt_status silt_checkpoint_take(silt_world *world, silt_checkpoint *checkpoint);

/// Puts the world back as it was, step count and ids included, and lists the tiles that differ for
/// silt_terrain_take_changes. Every checkpoint stays valid, so they can be restored in any order and often.
SILT_API silt_status silt_checkpoint_restore(silt_world *world, silt_checkpoint checkpoint);

/// Frees what only this checkpoint held. Null is ignored.
SILT_API silt_status silt_checkpoint_release(silt_world *world, silt_checkpoint checkpoint);

/// The parts of a world's state. silt_world_hash joins their hashes.
enum {
    SILT_PART_RULES,     ///< The configuration and the step count.
    SILT_PART_MATERIALS, ///< Reactions too.
    SILT_PART_TERRAIN,   ///< The pixels.
    SILT_PART_ACTIVITY,  ///< Which tiles are awake, and when liquid next finds its level.
    SILT_PART_BODIES,
    SILT_PART_JOINTS,
    SILT_PART_PARTICLES,
    SILT_PART_COUNT
};

/// Such as "terrain". Null if there is no such part.
SILT_API const char *silt_part_name(uint32_t part);

SILT_API silt_status silt_world_hash_part(silt_world *world, uint32_t part, uint64_t *hash);

/// The hash of the tiles that `rect` touches. Halve the rectangle to find the tile where two worlds differ.
SILT_API silt_status silt_terrain_hash(silt_world *world, silt_rect rect, uint64_t *hash);

SILT_END_DECLS

#endif
