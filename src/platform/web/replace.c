// Replacing a file in Emscripten's file system, which is in memory and ends with the page. It cannot keep a
// file that has no name, and has no owners or disks to care for, so a hidden draft is simply renamed.
#include "platform/replace.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>

enum {
    DRAFT_PATH_SIZE = MAX_PATH_SIZE + 32 // bytes; room for the target's folder and a draft's name
};

static silt_status cannot_write(void)
{
    const int error = errno ? errno : EIO;
    const silt_status status = FAIL(SILT_ERROR_IO, "cannot write it: %s", strerror(error));
    errno = error;
    return status;
}

// A replacement stays in place while it is open, so its address tells its draft from any other.
static void name_draft(const replacement *replacement, char draft[DRAFT_PATH_SIZE])
{
    const char *target = replacement->target, *slash = strrchr(target, '/');
    const int folder_length = slash ? (int)(slash + 1 - target) : 0;
    (void)snprintf(draft, DRAFT_PATH_SIZE, "%.*s.silt-%p", folder_length, target, (const void *)replacement);
}

silt_status sl_replacement_begin(replacement *replacement, const char *path)
{
    if (snprintf(replacement->target, MAX_PATH_SIZE, "%s", path) >= MAX_PATH_SIZE) {
        errno = ENAMETOOLONG;
        return cannot_write();
    }
    char draft[DRAFT_PATH_SIZE];
    name_draft(replacement, draft);
    replacement->always_flush = false;
    replacement->file = fopen(draft, "wb");
    return replacement->file ? SILT_OK : cannot_write();
}

silt_status sl_replacement_end(replacement *replacement, silt_status status)
{
    char draft[DRAFT_PATH_SIZE];
    name_draft(replacement, draft);
    const int earlier_error = errno;
    const bool closed = fclose(replacement->file) == 0;
    if (status != SILT_OK)
        errno = earlier_error;
    else if (closed && rename(draft, replacement->target) == 0)
        return SILT_OK;
    else
        status = cannot_write();
    const int error = errno;
    (void)remove(draft);
    errno = error;
    return status;
}
