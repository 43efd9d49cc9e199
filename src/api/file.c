// The public functions of file.h.
#include "api/arguments.h"
#include "platform/replace.h"

#include <errno.h>
#include <string.h>

struct silt_file {
    heap heap;
    replacement replacement;
    int write_error; // the errno of the first write that failed
    size_t size;     // of this struct with its path
    char path[];
};

static silt_status cannot_write(const silt_file *file, int error)
{
    const silt_status status = FAIL(SILT_ERROR_IO, "%s: cannot write it: %s", file->path, strerror(error));
    errno = error;
    return status;
}

// Frees the file, and reports `error` unless that is 0.
static silt_status release(silt_file *file, int error)
{
    const silt_status status = error ? cannot_write(file, error) : SILT_OK;
    heap heap = file->heap;
    sl_free(&heap, file, file->size);
    errno = error;
    return status;
}

silt_status silt_file_create(const char *path, const silt_allocator *allocator, silt_file **file)
{
    REQUIRE(path);
    REQUIRE(file);
    heap heap;
    TRY(sl_heap_init(&heap, allocator));
    const size_t path_size = strlen(path) + 1;
    silt_file *created = sl_alloc_zeroed(&heap, sizeof *created + path_size);
    if (!created)
        return FAIL_MEMORY();
    created->heap = heap;
    created->size = sizeof *created + path_size;
    memcpy(created->path, path, path_size);
    if (sl_replacement_begin(&created->replacement, path) != SILT_OK)
        return release(created, errno);
    *file = created;
    return SILT_OK;
}

silt_status silt_file_write(silt_file *file, const void *bytes, size_t size)
{
    REQUIRE(file);
    if (size > 0)
        REQUIRE(bytes);
    if (size > 0 && !file->write_error && fwrite(bytes, 1, size, file->replacement.file) < size)
        file->write_error = errno ? errno : EIO;
    return file->write_error ? cannot_write(file, file->write_error) : SILT_OK;
}

silt_status silt_file_commit(silt_file *file)
{
    REQUIRE(file);
    if (sl_replacement_end(&file->replacement, file->write_error ? SILT_ERROR_IO : SILT_OK) == SILT_OK)
        return release(file, 0);
    return release(file, file->write_error ? file->write_error : errno);
}

void silt_file_abandon(silt_file *file)
{
    if (!file)
        return;
    (void)sl_replacement_end(&file->replacement, SILT_ERROR_IO);
    (void)release(file, 0);
}
