/// Saving a world as a snapshot, and loading it so that it continues with bit-identical results.
///
/// A snapshot holds everything that the next step depends on, including the ids in use and those that will be
/// given out next. It does not hold the silt_host, checkpoints, or the events of the last step. Every later
/// release of Silt can open it, on any machine.
#ifndef SILT_SNAPSHOT_H
#define SILT_SNAPSHOT_H

#include "world.h"

SILT_BEGIN_DECLS

enum {
    SILT_SNAPSHOT_SIGNATURE_SIZE = 8 ///< How many leading bytes silt_snapshot_recognize looks at.
};

/// Writes a snapshot into your `buffer` of `capacity` bytes, and stores its length in `size`. If it does not
/// fit, the call still stores `size`, and fails with SILT_ERROR_BUFFER. To ask for the size alone, pass a
/// null buffer and a capacity of 0.
/// Threads: exclusive access, because it uses the world's allocator.
SILT_API silt_status silt_snapshot_save(silt_world *world, void *buffer, size_t capacity, size_t *size);

/// Writes a snapshot to a file, as file.h describes: an existing file is replaced only after the new one is
/// complete and flushed to disk. Fails with SILT_ERROR_IO if the file cannot be written.
/// Threads: exclusive access, because it uses the world's allocator.
SILT_API silt_status silt_snapshot_save_file(silt_world *world, const char *path);

/// Creates a new world from a snapshot of `size` bytes. Free it with silt_world_destroy. Pass a null `host`
/// to use the defaults. The host's memory budget also applies during loading.
///
/// Fails with SILT_ERROR_TRUNCATED if the data ends too early, with SILT_ERROR_VERSION if a newer release
/// wrote it, and with SILT_ERROR_FORMAT if it is damaged or is not a snapshot. On failure, `*world` is not
/// changed.
/// Threads: any thread.
SILT_API silt_status silt_snapshot_load(const void *bytes, size_t size, const silt_host *host,
                                        silt_world **world);

/// Loads a snapshot from a file, as silt_snapshot_load does. Fails with SILT_ERROR_IO if the file cannot be
/// read. The error message starts with `path`.
/// Threads: any thread.
SILT_API silt_status silt_snapshot_load_file(const char *path, const silt_host *host, silt_world **world);

/// Returns true if the data starts with the signature of a snapshot. It also accepts a signature that is cut
/// short or has one wrong byte, so that loading can then report the damage.
/// Threads: any thread.
SILT_API bool silt_snapshot_recognize(const void *bytes, size_t size);

SILT_END_DECLS

#endif
