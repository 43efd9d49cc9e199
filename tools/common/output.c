// Formats text for the library's file writer, and makes folders.
#include "common/output.h"

#include "common/system.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHORT_TEXT_SIZE = 512 // bytes; longer texts are rare, and are formatted on the heap
};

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

bool output_open(output *out, const char *path)
{
    *out = (output){0};
    const silt_status status = silt_file_create(path, NULL, &out->file);
    if (status == SILT_ERROR_MEMORY)
        errno = ENOMEM;
    return status == SILT_OK;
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

void output_abandon(output *out)
{
    silt_file_abandon(out->file);
    out->file = NULL;
}

bool output_commit(output *out)
{
    if (out->stream)
        record_result(out, fflush(out->stream) == 0);
    else if (out->error)
        silt_file_abandon(out->file);
    else
        record_result(out, silt_file_commit(out->file) == SILT_OK);
    out->file = NULL;
    errno = out->error;
    return !out->error;
}

bool output_is_possible(const char *path)
{
    // Opening a pipe just to close it would end its reader.
    if (system_path_kind(path) == PATH_PIPE)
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
        record_result(out, out->stream ? fwrite(bytes, 1, size, out->stream) == size
                                       : silt_file_write(out->file, bytes, size) == SILT_OK);
}

void output_print(output *out, const char *format, ...)
{
    char short_text[SHORT_TEXT_SIZE], *text = short_text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(short_text, sizeof short_text, format, arguments);
    va_end(arguments);
    if (length >= SHORT_TEXT_SIZE && (text = malloc((size_t)length + 1))) {
        va_start(arguments, format);
        (void)vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    if (length >= 0 && text)
        output_write(out, text, (size_t)length);
    else
        record_result(out, false);
    if (text != short_text)
        free(text);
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

bool output_make_folder(const char *path)
{
    char part[PATH_MAX];
    if (!output_path(part, "%s", path))
        return false;
    // Each part of the path that ends in a separator names a folder above it.
    const size_t length = strlen(part);
    for (size_t end = 1; end < length; end++) {
        part[end + 1] = '\0';
        if (system_folder_length(part) == end + 1 && part[end] != ':') {
            part[end] = '\0';
            if (!system_make_folder(part))
                return false;
        }
        memcpy(part + end, path + end, 2);
    }
    return system_make_folder(part);
}
