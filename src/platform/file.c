#include "platform/file.h"

#include "base/error.h"
#include "platform/open.h"

#include <errno.h>
#include <string.h>

static silt_status read_stream(heap *heap, FILE *file, size_t max, byte_array *bytes)
{
    // A pipe has no size, so the size is only a first guess.
    uint64_t wanted = sl_file_size(file);
    while (wanted <= max) {
        if (!ARRAY_RESERVE(heap, *bytes, (size_t)wanted + 1))
            return FAIL_MEMORY();
        bytes->count += (uint32_t)fread(ARRAY_END(*bytes), 1, bytes->capacity - bytes->count, file);
        if (ferror(file))
            return FAIL(SILT_ERROR_IO, "cannot read it: %s", strerror(errno));
        if (feof(file))
            return SILT_OK;
        wanted = bytes->count;
    }
    return FAIL(SILT_ERROR_LIMIT, "it is over the limit of %zu MiB", max >> 20);
}

silt_status sl_read_file(heap *heap, const char *path, size_t max, byte_array *bytes)
{
    FILE *file;
    TRY(sl_open_file(path, &file));
    const silt_status status = read_stream(heap, file, max, bytes);
    (void)fclose(file);
    if (status != SILT_OK)
        ARRAY_FREE(heap, *bytes);
    return status;
}
