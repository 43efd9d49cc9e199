// Prints error messages, clearing the progress bar first.
#include "cli/errors.h"

#include "cli/progress.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

void print_error(const char *format, ...)
{
    progress_erase();
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
}

bool check_library(silt_status status)
{
    if (status != SILT_OK)
        print_error("silt: %s", silt_error_message());
    return status == SILT_OK;
}

bool check_file(bool succeeded, const char *path)
{
    if (!succeeded)
        print_error("%s: %s", path, strerror(errno));
    return succeeded;
}

bool check_writable(const char *path)
{
    return !path || check_file(output_is_possible(path), path);
}

bool finish_stdout(output *out)
{
    return check_file(output_commit(out), "standard output");
}
