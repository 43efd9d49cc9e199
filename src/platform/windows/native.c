#include "platform/windows/native.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

static int errno_of(DWORD error)
{
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_INVALID_NAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    default:
        return EIO;
    }
}

bool sl_fail_with_last_error(void)
{
    errno = errno_of(GetLastError());
    return false;
}

bool sl_widen_path(const char *path, wchar_t wide[MAX_WIDE_PATH])
{
    wchar_t given[MAX_WIDE_PATH];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, MAX_WIDE_PATH))
        return sl_fail_with_last_error();
    const DWORD length = GetFullPathNameW(given, MAX_WIDE_PATH, wide, NULL);
    if (length > 0 && length < MAX_WIDE_PATH)
        return true;
    errno = length > 0 ? ENAMETOOLONG : ENOENT;
    return false;
}

FILE *sl_stream_of_handle(HANDLE handle, bool writing)
{
    if (handle == INVALID_HANDLE_VALUE) {
        (void)sl_fail_with_last_error();
        return NULL;
    }
    const int descriptor =
        _open_osfhandle((intptr_t)handle, _O_NOINHERIT | (writing ? _O_WRONLY : _O_RDONLY));
    if (descriptor < 0) {
        CloseHandle(handle);
        return NULL;
    }
    FILE *stream = _fdopen(descriptor, writing ? "wb" : "rb");
    if (!stream)
        (void)_close(descriptor);
    return stream;
}
