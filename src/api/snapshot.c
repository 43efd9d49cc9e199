// The public functions of snapshot.h.
#include "state/snapshot.h"

#include "api/arguments.h"
#include "platform/open.h"
#include "platform/replace.h"
#include "state/capture.h"
#include "world/config.h"
#include "world/world.h"

// Puts the path before the message of a failure.
static silt_status name_path(const char *path, silt_status status)
{
    return status == SILT_OK ? SILT_OK : FAIL(status, "%s: %s", path, silt_error_message());
}

// What is to be saved. Exactly one of the two is null.
typedef struct subject {
    silt_world *world;
    const silt_capture *capture;
} subject;

static silt_status save(subject subject, writer *writer)
{
    return subject.world ? sl_snapshot_save(subject.world, writer) : sl_capture_save(subject.capture, writer);
}

static silt_status save_to_buffer(subject subject, void *buffer, size_t capacity, size_t *size)
{
    REQUIRE(size);
    if (capacity > 0)
        REQUIRE(buffer);
    writer writer = {.buffer = buffer, .capacity = capacity};
    const silt_status status = save(subject, &writer);
    *size = writer.frame.offset;
    return status;
}

static silt_status save_to_file(subject subject, const char *path)
{
    REQUIRE(path);
    replacement replacement;
    TRY(name_path(path, sl_replacement_begin(&replacement, path)));
    replacement.always_flush = true;
    writer writer = {.frame.file = replacement.file};
    return name_path(path, sl_replacement_end(&replacement, save(subject, &writer)));
}

silt_status silt_snapshot_save(silt_world *world, void *buffer, size_t capacity, size_t *size)
{
    REQUIRE(world);
    return save_to_buffer((subject){.world = world}, buffer, capacity, size);
}

silt_status silt_snapshot_save_file(silt_world *world, const char *path)
{
    REQUIRE(world);
    return save_to_file((subject){.world = world}, path);
}

silt_status silt_capture_take(silt_world *world, silt_capture **capture)
{
    REQUIRE(world);
    REQUIRE(capture);
    return sl_capture_take(world, capture);
}

silt_status silt_capture_save(const silt_capture *capture, void *buffer, size_t capacity, size_t *size)
{
    REQUIRE(capture);
    return save_to_buffer((subject){.capture = capture}, buffer, capacity, size);
}

silt_status silt_capture_save_file(const silt_capture *capture, const char *path)
{
    REQUIRE(capture);
    return save_to_file((subject){.capture = capture}, path);
}

void silt_capture_release(silt_capture *capture)
{
    if (capture)
        sl_capture_release(capture);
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

static silt_status load_into(reader reader, silt_world *world)
{
    STANDARD_FLOATS;
    if (world->captures)
        return FAIL(SILT_ERROR_ARGUMENT, "the world has a capture, which must be released first");
    return sl_snapshot_load_into(reader, world);
}

silt_status silt_snapshot_load_into(silt_world *world, const void *bytes, size_t size)
{
    REQUIRE(world);
    REQUIRE(bytes);
    return load_into((reader){.buffer = bytes, .size = size}, world);
}

silt_status silt_snapshot_load_file_into(silt_world *world, const char *path)
{
    REQUIRE(world);
    REQUIRE(path);
    FILE *file;
    TRY(name_path(path, sl_open_file(path, &file)));
    const silt_status status = load_into((reader){.frame.file = file}, world);
    (void)fclose(file);
    return name_path(path, status);
}

bool silt_snapshot_recognize(const void *bytes, size_t size)
{
    return bytes && sl_has_signature(bytes, size);
}
