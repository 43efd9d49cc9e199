// Replacing a file on POSIX systems, by renaming a temporary file over it.
#include "platform/replace.h"

#include "base/error.h"
#include "platform/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(PATH_MAX <= MAX_PATH_SIZE, "realpath writes up to PATH_MAX bytes");

static silt_status cannot_write(void)
{
    return FAIL(SILT_ERROR_IO, "cannot write it: %s", strerror(errno));
}

// The length of a path's folder, with its last slash.
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

// The temporary file lies beside the target, because only a rename within one file system is atomic.
static FILE *open_temporary(replacement *replacement)
{
    do {
        if (snprintf(replacement->temporary, MAX_PATH_SIZE, "%.*s.silt-%ld-%llx",
                     folder_length(replacement->target), replacement->target, (long)getpid(),
                     (unsigned long long)sl_clock_ns()) >= MAX_PATH_SIZE) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        replacement->file = fopen(replacement->temporary, "wbx");
    } while (!replacement->file && errno == EEXIST);
    return replacement->file;
}

silt_status sl_replacement_begin(replacement *replacement, const char *path)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    replacement->temporary[0] = '\0';
    if (exists && !S_ISREG(old.st_mode)) {
        replacement->file = fopen(path, "wb");
        return replacement->file ? SILT_OK : cannot_write();
    }
    // A link stays a link, and a file that is write-protected stays as it is.
    if (exists ? !realpath(path, replacement->target) || access(path, W_OK) != 0
               : snprintf(replacement->target, MAX_PATH_SIZE, "%s", path) >= MAX_PATH_SIZE)
        return cannot_write();
    if (!open_temporary(replacement))
        return cannot_write();
    if (exists)
        (void)fchmod(fileno(replacement->file), old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    return SILT_OK;
}

// Makes the rename survive a power failure. Not every file system can do this, and the file is whole either
// way.
static void sync_folder(char *path)
{
    path[folder_length(path)] = '\0';
    const int folder = open(*path ? path : ".", O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return;
    (void)fsync(folder);
    (void)close(folder);
}

silt_status sl_replacement_end(replacement *replacement, silt_status status)
{
    FILE *file = replacement->file;
    const bool has_temporary = replacement->temporary[0] != '\0';
    if (status == SILT_OK && (fflush(file) != 0 || (has_temporary && fsync(fileno(file)) != 0)))
        status = cannot_write();
    if (fclose(file) != 0 && status == SILT_OK)
        status = cannot_write();
    if (!has_temporary)
        return status;
    if (status == SILT_OK && rename(replacement->temporary, replacement->target) != 0)
        status = cannot_write();
    if (status == SILT_OK)
        sync_folder(replacement->temporary);
    else
        (void)remove(replacement->temporary);
    return status;
}
