// Saving and loading a whole world.
#include "state/snapshot.h"

#include "state/sections.h"
#include "state/tiles.h"
#include "terrain/write.h"
#include "world/lifecycle.h"
#include "world/world.h"

silt_status sl_snapshot_save(silt_world *world, writer *writer)
{
    writer->frame.heap = &world->heap;
    writer->frame.kind = FRAME_SNAPSHOT;
    sl_writer_begin(writer);
    sl_write_sections(writer, world);
    sl_write_tiles(writer, &world->terrain, world->terrain.bounds);
    return sl_writer_end(writer);
}

static bool take_tile(void *terrain, cell at, page *page)
{
    tile *tile = sl_terrain_make_tile(terrain, at);
    if (tile)
        sl_terrain_put_page(terrain, tile, page);
    return tile;
}

static silt_status read_pixels(reader *reader, terrain *terrain)
{
    return sl_read_tiles(reader, &(tile_sink){.terrain = terrain,
                                              .size = {terrain->bounds.x1, terrain->bounds.y1},
                                              .material_count = terrain->materials.count,
                                              .take = take_tile,
                                              .context = terrain});
}

silt_status sl_snapshot_load(reader reader, const silt_host *host, silt_world **world)
{
    heap heap;
    TRY(sl_heap_init(&heap, &host->allocator));
    reader.frame.heap = &heap;
    reader.frame.kind = FRAME_SNAPSHOT;

    silt_world *loaded = NULL;
    sl_reader_begin(&reader);
    silt_status status = sl_read_sections(&reader, host, &loaded);
    if (status == SILT_OK)
        status = read_pixels(&reader, &loaded->terrain);
    status = sl_reader_end(&reader, status);
    if (status == SILT_OK) {
        sl_world_meet_budget(loaded);
        *world = loaded;
    } else if (loaded) {
        sl_world_destroy(loaded);
    }
    return status;
}
