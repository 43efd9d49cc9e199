// Opening files on POSIX systems.
#include "platform/open.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

silt_status sl_open_file(const char *path, FILE **file)
{
    // With "e", a program that the host starts meanwhile does not inherit the file.
    *file = fopen(path, "rbe");
    return *file ? SILT_OK : FAIL(SILT_ERROR_IO, "cannot open it: %s", strerror(errno));
}

uint64_t sl_file_size(FILE *file)
{
    struct stat info;
    return fstat(fileno(file), &info) == 0 && info.st_size > 0 ? (uint64_t)info.st_size : 0;
}
