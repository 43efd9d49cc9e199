/// Saving a world, and loading it to go on bit for bit.
///
/// A snapshot holds everything that the next step depends on, ids and free lists included. It does not hold
/// the silt_host, checkpoints, or the events of the last step. Every later release opens it, on any machine.
#ifndef SILT_SNAPSHOT_H
#define SILT_SNAPSHOT_H

#include "world.h"

SILT_BEGIN_DECLS

enum {
    SILT_SNAPSHOT_SIGNATURE_SIZE = 8 ///< The bytes that silt_snapshot_recognize needs.
};

/// Writes a snapshot and gives its `size`. Fails with SILT_ERROR_BUFFER, still giving `size`, if that is over
/// `capacity`. With a `capacity` of 0, `buffer` may be null.
SILT_API silt_status silt_snapshot_save(silt_world *world, void *buffer, size_t capacity, size_t *size);

/// Replaces the file only once the new one is whole and on the disk, so a failure or a crash leaves the old.
SILT_API silt_status silt_snapshot_save_file(silt_world *world, const char *path);

/// Makes a new world from a snapshot. `host` may be null, for its defaults; its memory budget holds while
/// loading too. Fails with SILT_ERROR_TRUNCATED if the snapshot is cut short, SILT_ERROR_VERSION if a newer
/// release wrote it, and SILT_ERROR_FORMAT if it is damaged or is no snapshot. `world` is then left as it
/// was.
SILT_API silt_status silt_snapshot_load(const void *bytes, size_t size, const silt_host *host,
                                        silt_world **world);

/// The same from a file. Messages start with `path`.
SILT_API silt_status silt_snapshot_load_file(const char *path, const silt_host *host, silt_world **world);

/// Whether bytes start as a snapshot does, or as one that is cut or has one wrong byte there.
SILT_API bool silt_snapshot_recognize(const void *bytes, size_t size);

SILT_END_DECLS

#endif
