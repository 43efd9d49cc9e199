// Files that are written wholly or not at all.
#include "common/output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool output_path(char path[PATH_MAX], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(path, PATH_MAX, format, arguments);
    va_end(arguments);
    if (length >= 0 && length < PATH_MAX)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

// The temporary name does not contain the file's own, which may already be as long as a name can be.
static bool open_temp_file(output *out)
{
    const char *slash = strrchr(out->path, '/');
    const int folder_length = slash ? (int)(slash + 1 - out->path) : 0;
    for (unsigned attempt = 0; !out->stream; attempt++) {
        if (!output_path(out->temp_path, "%.*s.silt-%ld-%u.part", folder_length, out->path, (long)getpid(),
                         attempt))
            return false;
        out->stream = fopen(out->temp_path, "wbx");
        if (!out->stream && errno != EEXIST)
            return false;
    }
    return true;
}

bool output_open(output *out, const char *path)
{
    *out = (output){0};
    if (!output_path(out->path, "%s", path))
        return false;
    struct stat old;
    if (stat(path, &old) != 0)
        return open_temp_file(out);
    if (!S_ISREG(old.st_mode)) {
        out->stream = fopen(path, "wb");
        return out->stream != NULL;
    }

    // A link stays a link, and the file keeps its permissions.
    out->replaces = true;
    if (access(path, W_OK) != 0 || !realpath(path, out->path) || !open_temp_file(out))
        return false;
    (void)fchmod(fileno(out->stream), old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    return true;
}

void output_wrap(output *out, FILE *stream)
{
    *out = (output){.stream = stream};
}

static void record_result(output *out, bool succeeded)
{
    if (!succeeded && !out->error)
        out->error = errno ? errno : EIO;
}

bool output_commit(output *out)
{
    record_result(out, fflush(out->stream) == 0);
    if (out->replaces && !out->error)
        record_result(out, fsync(fileno(out->stream)) == 0);
    if (out->path[0])
        record_result(out, fclose(out->stream) == 0);
    if (out->temp_path[0] && !out->error)
        record_result(out, rename(out->temp_path, out->path) == 0);
    if (out->temp_path[0] && out->error)
        (void)unlink(out->temp_path);
    out->stream = NULL;
    errno = out->error;
    return !out->error;
}

void output_abandon(output *out)
{
    if (!out->stream)
        return;
    out->error = ECANCELED;
    (void)output_commit(out);
}

bool output_is_possible(const char *path)
{
    // Opening a pipe just to close it would end its reader.
    struct stat old;
    if (stat(path, &old) == 0 && S_ISFIFO(old.st_mode))
        return true;
    output out;
    if (!output_open(&out, path))
        return false;
    output_abandon(&out);
    return true;
}

void output_write(output *out, const void *bytes, size_t size)
{
    if (!out->error)
        record_result(out, fwrite(bytes, 1, size, out->stream) == size);
}

void output_print(output *out, const char *format, ...)
{
    if (out->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    record_result(out, vfprintf(out->stream, format, arguments) >= 0);
    va_end(arguments);
}

void output_json_string(output *out, const char *text)
{
    output_print(out, "\"");
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            output_print(out, "\\u%04x", (unsigned)*text);
        else
            output_write(out, text, 1);
    }
    output_print(out, "\"");
}

static bool make_one_folder(const char *path)
{
    struct stat found;
    if (stat(path, &found) != 0)
        return mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO) == 0 || errno == EEXIST;
    errno = ENOTDIR;
    return S_ISDIR(found.st_mode);
}

bool output_make_folder(const char *path)
{
    char part[PATH_MAX];
    if (!output_path(part, "%s", path))
        return false;
    for (char *slash = strchr(part + (part[0] == '/'), '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!make_one_folder(part))
            return false;
        *slash = '/';
    }
    return make_one_folder(part);
}
