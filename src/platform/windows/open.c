// Opening files on Windows.
#include "platform/open.h"

#include "base/error.h"
#include "platform/windows/native.h"

#include <errno.h>
#include <io.h>
#include <string.h>

silt_status sl_open_file(const char *path, FILE **file)
{
    // Others may write and replace the file meanwhile, as they may on POSIX systems.
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    wchar_t wide[MAX_WIDE_PATH];
    *file = NULL;
    if (sl_widen_path(path, wide))
        *file = sl_stream_of_handle(
            CreateFileW(wide, GENERIC_READ, sharing, NULL, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL),
            false);
    return *file ? SILT_OK : FAIL(SILT_ERROR_IO, "cannot open it: %s", strerror(errno));
}

uint64_t sl_file_size(FILE *file)
{
    const int64_t size = _filelengthi64(_fileno(file));
    return size > 0 ? (uint64_t)size : 0;
}
