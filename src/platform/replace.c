#include "platform/replace.h"

#include "base/error.h"
#include "platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

// The draft lies beside the target, because only a rename within one file system is atomic.
static FILE *open_draft(replacement *replacement)
{
    do {
        if (snprintf(replacement->draft, PATH_MAX, "%.*s.silt-%ld-%llx", folder_length(replacement->target),
                     replacement->target, (long)getpid(), (unsigned long long)sl_clock_ns()) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        replacement->file = fopen(replacement->draft, "wbx");
    } while (!replacement->file && errno == EEXIST);
    return replacement->file;
}

silt_status sl_replacement_begin(replacement *replacement, const char *path)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    replacement->draft[0] = '\0';
    if (exists && !S_ISREG(old.st_mode)) {
        replacement->file = fopen(path, "wb");
        return replacement->file ? SILT_OK : cannot_write();
    }
    // A link stays a link, and a file that is write-protected stays as it is.
    if (exists ? !realpath(path, replacement->target) || access(path, W_OK) != 0
               : snprintf(replacement->target, PATH_MAX, "%s", path) >= PATH_MAX)
        return cannot_write();
    if (!open_draft(replacement))
        return cannot_write();
    if (exists)
        (void)fchmod(fileno(replacement->file), old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    return SILT_OK;
}

// Makes the rename last. Not every file system can, and the file is whole either way.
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
    const bool drafted = replacement->draft[0] != '\0';
    if (status == SILT_OK && (fflush(file) != 0 || (drafted && fsync(fileno(file)) != 0)))
        status = cannot_write();
    if (fclose(file) != 0 && status == SILT_OK)
        status = cannot_write();
    if (!drafted)
        return status;
    if (status == SILT_OK && rename(replacement->draft, replacement->target) != 0)
        status = cannot_write();
    if (status == SILT_OK)
        sync_folder(replacement->draft);
    else
        (void)remove(replacement->draft);
    return status;
}
