// Replacing a file on Windows.
//
// The new contents go to a draft beside the target, which the system deletes when it is closed, however the
// process ends. A finished draft gets a second name, as a hard link, and that name is moved over the target.
// On a file system without hard links the second name is a copy.
//
// The functions here return false on failure, and leave the cause in errno.
#include "platform/replace.h"

#include "base/error.h"
#include "platform/clock.h"
#include "platform/windows/native.h"

#include <errno.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

enum {
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    NAME_LENGTH = 48, // characters; room for a temporary name
    COPY_SIZE = 1 << 14,
    // A virus scanner or an indexer opens a new file for a moment, and it cannot be moved meanwhile.
    MOVE_ATTEMPTS = 10,
    MOVE_PAUSE_MS = 20
};

static silt_status cannot_write(void)
{
    const int error = errno ? errno : EIO;
    const silt_status status = FAIL(SILT_ERROR_IO, "cannot write it: %s", strerror(error));
    errno = error;
    return status;
}

// `target` is absolute, so it has a backslash.
static bool make_temporary_name(const wchar_t *target, wchar_t name[MAX_WIDE_PATH])
{
    const size_t folder_length = (size_t)(wcsrchr(target, L'\\') + 1 - target);
    if (folder_length + NAME_LENGTH > MAX_WIDE_PATH) {
        errno = ENAMETOOLONG;
        return false;
    }
    wmemcpy(name, target, folder_length);
    (void)swprintf(name + folder_length, NAME_LENGTH, L".silt-%lu-%llx", GetCurrentThreadId(), sl_clock_ns());
    return true;
}

static HANDLE create_beside(const wchar_t *target, DWORD flags, wchar_t name[MAX_WIDE_PATH])
{
    HANDLE file = INVALID_HANDLE_VALUE;
    SetLastError(ERROR_FILE_EXISTS);
    while (file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_FILE_EXISTS) {
        if (make_temporary_name(target, name))
            file = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, NULL, CREATE_NEW, flags, NULL);
        else
            SetLastError(ERROR_FILENAME_EXCED_RANGE);
    }
    return file;
}

static bool path_of(HANDLE file, wchar_t path[MAX_WIDE_PATH])
{
    const DWORD length = GetFinalPathNameByHandleW(file, path, MAX_WIDE_PATH, 0);
    return length > 0 && length < MAX_WIDE_PATH;
}

// Opening the old file follows symbolic links, and refuses one that is write-protected.
static HANDLE open_output(replacement *replacement, wchar_t target[MAX_WIDE_PATH])
{
    HANDLE old = CreateFileW(target, GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    const bool exists = old != INVALID_HANDLE_VALUE;
    if (exists ? GetFileType(old) != FILE_TYPE_DISK : GetLastError() != ERROR_FILE_NOT_FOUND)
        return old;
    wchar_t name[MAX_WIDE_PATH];
    if (exists && path_of(old, name))
        wmemcpy(target, name, wcslen(name) + 1);
    if (exists)
        CloseHandle(old);
    if (!WideCharToMultiByte(CP_UTF8, 0, target, -1, replacement->target, MAX_PATH_SIZE, NULL, NULL))
        return INVALID_HANDLE_VALUE;
    return create_beside(target, FILE_FLAG_DELETE_ON_CLOSE, name);
}

silt_status sl_replacement_begin(replacement *replacement, const char *path)
{
    replacement->always_flush = false;
    replacement->target[0] = '\0';
    wchar_t target[MAX_WIDE_PATH];
    replacement->file =
        sl_widen_path(path, target) ? sl_stream_of_handle(open_output(replacement, target), true) : NULL;
    return replacement->file ? SILT_OK : cannot_write();
}

static bool copy_contents(HANDLE from, HANDLE to)
{
    char buffer[COPY_SIZE];
    DWORD count = 1, written;
    bool copied = SetFilePointerEx(from, (LARGE_INTEGER){0}, NULL, FILE_BEGIN);
    while (copied && count > 0)
        copied = ReadFile(from, buffer, sizeof buffer, &count, NULL) &&
                 WriteFile(to, buffer, count, &written, NULL) && written == count;
    return (copied && FlushFileBuffers(to)) || sl_fail_with_last_error();
}

static bool copy_beside(HANDLE draft, const wchar_t *target, wchar_t name[MAX_WIDE_PATH])
{
    HANDLE copy = create_beside(target, FILE_ATTRIBUTE_NORMAL, name);
    if (copy == INVALID_HANDLE_VALUE)
        return sl_fail_with_last_error();
    const bool copied = copy_contents(draft, copy);
    CloseHandle(copy);
    if (!copied)
        DeleteFileW(name);
    return copied;
}

// Gives the draft's contents a name that outlasts the draft.
static bool name_draft(HANDLE draft, const wchar_t *target, wchar_t name[MAX_WIDE_PATH])
{
    if (!FlushFileBuffers(draft))
        return sl_fail_with_last_error();
    wchar_t draft_name[MAX_WIDE_PATH];
    return (path_of(draft, draft_name) && make_temporary_name(target, name) &&
            CreateHardLinkW(name, draft_name, NULL)) ||
           copy_beside(draft, target, name);
}

static bool move_over_target(const wchar_t *name, const wchar_t *target)
{
    for (int attempt = 1; !MoveFileExW(name, target, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
         attempt++) {
        (void)sl_fail_with_last_error();
        if (errno != EACCES || attempt == MOVE_ATTEMPTS) {
            DeleteFileW(name);
            return false;
        }
        Sleep(MOVE_PAUSE_MS);
    }
    return true;
}

silt_status sl_replacement_end(replacement *replacement, silt_status status)
{
    const bool is_draft = replacement->target[0] != '\0';
    HANDLE draft = (HANDLE)_get_osfhandle(_fileno(replacement->file));
    wchar_t target[MAX_WIDE_PATH], name[MAX_WIDE_PATH];
    if (status == SILT_OK &&
        (fflush(replacement->file) != 0 ||
         (is_draft && !(sl_widen_path(replacement->target, target) && name_draft(draft, target, name)))))
        status = cannot_write();
    const int error = errno;
    (void)fclose(replacement->file);
    errno = error;
    return status == SILT_OK && is_draft && !move_over_target(name, target) ? cannot_write() : status;
}
