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

/// Replaces everything in `world` with a snapshot of `size` bytes, which may be of another size of world. The
/// world keeps its address, its threads, its memory budget, and its settings for tracing and for recording
/// reactions. Its checkpoints are released, and silt_terrain_take_changes reports every tile that may differ.
///
/// It needs memory for both the old contents and the new. It fails as silt_snapshot_load does, and with
/// SILT_ERROR_ARGUMENT while the world has a capture. On failure the world is as it was.
/// Threads: exclusive access.
SILT_API silt_status silt_snapshot_load_into(silt_world *world, const void *bytes, size_t size);

/// Loads a snapshot from a file, as silt_snapshot_load_into does. Fails with SILT_ERROR_IO if the file cannot
/// be read. The error message starts with `path`.
/// Threads: exclusive access.
SILT_API silt_status silt_snapshot_load_file_into(silt_world *world, const char *path);

/// A world's state at one moment, which another thread can save while the world runs on.
typedef struct silt_capture silt_capture;

/// Captures the world, and stores the capture in `capture`. This is the quick part of a save: it copies the
/// bodies and the particles, and shares the pixels. The world owns the capture, and keeps it until you
/// release it or destroy the world. Meanwhile the world compresses no tiles, so it may exceed its memory
/// budget.
/// Threads: exclusive access.
SILT_API silt_status silt_capture_take(silt_world *world, silt_capture **capture);

/// Writes the same bytes, and fails in the same ways, as silt_snapshot_save would have when the capture was
/// taken.
/// Threads: any thread, even during a step, as long as the capture is not released nor its world destroyed.
SILT_API silt_status silt_capture_save(const silt_capture *capture, void *buffer, size_t capacity,
                                       size_t *size);

/// Writes the snapshot to a file, as silt_snapshot_save_file does.
/// Threads: any thread, even during a step, as long as the capture is not released nor its world destroyed.
SILT_API silt_status silt_capture_save_file(const silt_capture *capture, const char *path);

/// Frees a capture. Does nothing if `capture` is null.
/// Threads: exclusive access to its world.
SILT_API void silt_capture_release(silt_capture *capture);

/// Returns true if the data starts with the signature of a snapshot. It also accepts a signature that is cut
/// short or has one wrong byte, so that loading can then report the damage.
/// Threads: any thread.
SILT_API bool silt_snapshot_recognize(const void *bytes, size_t size);

SILT_END_DECLS

#endif
