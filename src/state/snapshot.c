// The public functions of snapshot.h. A snapshot is a world's sections, its awake tiles and its pixels.
#include "base/abi.h"
#include "platform/replace.h"
#include "state/sections.h"
#include "state/tiles.h"
#include "terrain/write.h"

#include <errno.h>

// Saving

static void list_if_awake(void *tiles, tile *tile)
{
    awake_tiles *list = tiles;
    if (tile->listed >> LIST_AWAKE & 1)
        list->at[list->count++] = (awake_tile){tile->at, tile->needs_leveling};
}

// Lists them by place, so that equal worlds give equal files.
static bool list_awake_in_order(const terrain *terrain, awake_tiles *tiles)
{
    if (!sl_list_awake_tiles(terrain, tiles))
        return false;
    tiles->count = 0;
    sl_terrain_visit(terrain, tiles_of(terrain->bounds), list_if_awake, tiles);
    return true;
}

static silt_status save(silt_world *world, writer *writer)
{
    awake_tiles awake = {0};
    sl_writer_begin(writer);
    sl_write_world(writer, world);
    if (!list_awake_in_order(&world->terrain, &awake))
        writer->frame.status = FAIL_MEMORY();
    sl_write_table(writer, sl_layout(RECORD_AWAKE_TILE), TABLE_OF(awake));
    ARRAY_FREE(&world->heap, awake);
    sl_write_tiles(writer, &world->terrain, world->terrain.bounds);
    return sl_writer_end(writer);
}

silt_status silt_snapshot_save(silt_world *world, void *buffer, size_t capacity, size_t *size)
{
    REQUIRE(world);
    REQUIRE(size);
    if (capacity > 0)
        REQUIRE(buffer);
    writer writer = {{.heap = &world->heap, .kind = FRAME_SNAPSHOT}, buffer, capacity};
    const silt_status status = save(world, &writer);
    *size = writer.frame.offset;
    return status;
}

static silt_status naming(const char *path, silt_status status)
{
    return status == SILT_OK ? SILT_OK : FAIL(status, "%s: %s", path, silt_error_message());
}

silt_status silt_snapshot_save_file(silt_world *world, const char *path)
{
    REQUIRE(world);
    REQUIRE(path);
    replacement replacement;
    TRY(naming(path, sl_replacement_begin(&replacement, path)));
    writer writer = {.frame = {.heap = &world->heap, .file = replacement.file, .kind = FRAME_SNAPSHOT}};
    return naming(path, sl_replacement_end(&replacement, save(world, &writer)));
}

// Loading

static silt_status wake_tiles(terrain *terrain, const awake_tiles *tiles)
{
    for (uint32_t i = 0; i < tiles->count; i++)
        if (!box_holds(tiles_of(terrain->bounds), tiles->at[i].at))
            return FAIL(SILT_ERROR_FORMAT, "an awake tile is beyond its edge");
    if (!sl_prepare_awake_tiles(terrain, tiles))
        return FAIL_MEMORY();
    sl_set_awake_tiles(terrain, tiles);
    return SILT_OK;
}

static silt_status read_awake_tiles(reader *reader, terrain *terrain)
{
    awake_tiles tiles = {0};
    silt_status status = sl_read_table(reader, sl_layout(RECORD_AWAKE_TILE), terrain->heap, TABLE_OF(tiles));
    if (status == SILT_OK)
        status = wake_tiles(terrain, &tiles);
    ARRAY_FREE(terrain->heap, tiles);
    return status;
}

static bool take_tile(void *terrain, cell at, page *page)
{
    tile *tile = sl_terrain_make_tile(terrain, at);
    if (tile)
        sl_terrain_put_page(terrain, tile, page);
    return tile;
}

static silt_status read_terrain(reader *reader, terrain *terrain)
{
    TRY(read_awake_tiles(reader, terrain));
    return sl_read_tiles(reader, &(tile_sink){.terrain = terrain,
                                              .size = {terrain->bounds.x1, terrain->bounds.y1},
                                              .material_count = terrain->materials.count,
                                              .take = take_tile,
                                              .context = terrain});
}

static silt_status load(reader reader, const silt_host *host, silt_world **world)
{
    ENTER(world);
    silt_host machine;
    silt_host_init(&machine, sizeof machine);
    if (host)
        TRY(sl_struct_in("host", &machine, sizeof machine, host));
    heap heap;
    TRY(sl_heap_init(&heap, &machine.allocator));
    reader.frame.heap = &heap;

    silt_world *loaded = NULL;
    sl_reader_begin(&reader);
    silt_status status = sl_read_world(&reader, &machine, &loaded);
    if (status == SILT_OK)
        status = read_terrain(&reader, &loaded->terrain);
    status = sl_reader_end(&reader, status);
    if (status != SILT_OK) {
        silt_world_destroy(loaded);
        return status;
    }
    sl_world_meet_budget(loaded);
    *world = loaded;
    return SILT_OK;
}

silt_status silt_snapshot_load(const void *bytes, size_t size, const silt_host *host, silt_world **world)
{
    REQUIRE(bytes);
    return load((reader){.frame.kind = FRAME_SNAPSHOT, .buffer = bytes, .size = size}, host, world);
}

silt_status silt_snapshot_load_file(const char *path, const silt_host *host, silt_world **world)
{
    REQUIRE(path);
    FILE *file = fopen(path, "rb");
    if (!file)
        return FAIL(SILT_ERROR_IO, "%s: cannot open it: %s", path, strerror(errno));
    const silt_status status = load((reader){.frame = {.file = file, .kind = FRAME_SNAPSHOT}}, host, world);
    (void)fclose(file);
    return naming(path, status);
}
