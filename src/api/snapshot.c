// The public functions of snapshot.h.
#include "state/snapshot.h"

#include "api/arguments.h"
#include "platform/open.h"
#include "platform/replace.h"
#include "world/config.h"
#include "world/world.h"

// Puts the path before the message of a failure.
static silt_status name_path(const char *path, silt_status status)
{
    return status == SILT_OK ? SILT_OK : FAIL(status, "%s: %s", path, silt_error_message());
}

silt_status silt_snapshot_save(silt_world *world, void *buffer, size_t capacity, size_t *size)
{
    REQUIRE(world);
    REQUIRE(size);
    if (capacity > 0)
        REQUIRE(buffer);
    writer writer = {.buffer = buffer, .capacity = capacity};
    const silt_status status = sl_snapshot_save(world, &writer);
    *size = writer.frame.offset;
    return status;
}

silt_status silt_snapshot_save_file(silt_world *world, const char *path)
{
    REQUIRE(world);
    REQUIRE(path);
    replacement replacement;
    TRY(name_path(path, sl_replacement_begin(&replacement, path)));
    replacement.always_flush = true;
    writer writer = {.frame.file = replacement.file};
    return name_path(path, sl_replacement_end(&replacement, sl_snapshot_save(world, &writer)));
}

static silt_status load(reader reader, const silt_host *host, silt_world **world)
{
    ENTER(world);
    silt_host whole_host = sl_default_host();
    if (host)
        TRY(sl_struct_in("host", &whole_host, sizeof whole_host, host));
    return sl_snapshot_load(reader, &whole_host, world);
}

silt_status silt_snapshot_load(const void *bytes, size_t size, const silt_host *host, silt_world **world)
{
    REQUIRE(bytes);
    return load((reader){.buffer = bytes, .size = size}, host, world);
}

silt_status silt_snapshot_load_file(const char *path, const silt_host *host, silt_world **world)
{
    REQUIRE(path);
    FILE *file;
    TRY(name_path(path, sl_open_file(path, &file)));
    const silt_status status = load((reader){.frame.file = file}, host, world);
    (void)fclose(file);
    return name_path(path, status);
}

bool silt_snapshot_recognize(const void *bytes, size_t size)
{
    return bytes && sl_has_signature(bytes, size);
}
