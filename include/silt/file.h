/// Writing a file without putting the old one at risk. silt_snapshot_save_file writes this way, and you can
/// do the same for exported regions or for your own part of a saved game.
///
/// Nothing appears at the path until you commit. A failure, or a process that is ended before then, leaves
/// the old file as it was and no other file behind. Before it replaces an old file, the new one is flushed to
/// disk.
///
/// A symbolic link is followed, even if its target does not exist yet. The file keeps its owner, permissions
/// and hard links. If a new file cannot have those, or cannot be put in that folder, the finished contents
/// are copied into the old file. Only that copy is not safe against a crash.
///
/// A pipe, a device or an open stream such as /dev/stdout is written directly, and is never cut or replaced.
///
/// Paths are UTF-8. On Windows the new file gets the permissions of its folder, hard links to the old one are
/// not kept, and a link is followed only if its target exists.
///
/// When a function here fails with SILT_ERROR_IO, the error message starts with the path, and `errno` holds
/// the cause.
#ifndef SILT_FILE_H
#define SILT_FILE_H

#include "core.h"

SILT_BEGIN_DECLS

/// A file that is being written. It does not belong to a world.
typedef struct silt_file silt_file;

/// Starts a new file for `path`. End it with silt_file_commit or silt_file_abandon. Pass a null `allocator`
/// to use the C library's. Fails with SILT_ERROR_IO if the file cannot be written.
/// Threads: any thread.
SILT_API silt_status silt_file_create(const char *path, const silt_allocator *allocator, silt_file **file);

/// Appends `size` bytes. Once a write has failed with SILT_ERROR_IO, so does every later write and the
/// commit, so it is enough to check the commit.
/// Threads: exclusive access to the file.
SILT_API silt_status silt_file_write(silt_file *file, const void *bytes, size_t size);

/// Puts the file in place. It frees `file` even if it fails, which it does with SILT_ERROR_IO.
/// Threads: exclusive access to the file.
SILT_API silt_status silt_file_commit(silt_file *file);

/// Discards what was written, and frees `file`. Does nothing if `file` is null.
/// Threads: exclusive access to the file.
SILT_API void silt_file_abandon(silt_file *file);

SILT_END_DECLS

#endif
