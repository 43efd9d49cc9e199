// Saving and loading a whole world.
#include "state/snapshot.h"

#include "state/checkpoint.h"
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

static silt_status read_world(reader *reader, const silt_host *host, silt_world **world)
{
    reader->frame.kind = FRAME_SNAPSHOT;
    sl_reader_begin(reader);
    silt_status status = sl_read_sections(reader, host, world);
    if (status == SILT_OK)
        status = read_pixels(reader, &(*world)->terrain);
    return sl_reader_end(reader, status);
}

silt_status sl_snapshot_load(reader reader, const silt_host *host, silt_world **world)
{
    heap heap;
    TRY(sl_heap_init(&heap, &host->allocator));
    reader.frame.heap = &heap;
    silt_world *loaded = NULL;
    const silt_status status = read_world(&reader, host, &loaded);
    if (status == SILT_OK) {
        sl_world_meet_budget(loaded);
        *world = loaded;
    } else if (loaded) {
        sl_world_destroy(loaded);
    }
    return status;
}

// Loading into a world

// The tiles that a game may have drawn with something in them.
typedef struct drawn_tiles {
    const terrain *terrain;
    ARRAY(cell) places;
    bool failed;
} drawn_tiles;

static void list_drawn_tile(void *context, tile *tile)
{
    drawn_tiles *drawn = context;
    if (tile->page != drawn->terrain->air || tile->listed >> LIST_CHANGED & 1)
        drawn->failed |= !ARRAY_PUSH(drawn->terrain->heap, drawn->places, tile->at);
}

static silt_status report_as_changed(terrain *terrain, const drawn_tiles *drawn)
{
    for (uint32_t i = 0; i < drawn->places.count; i++) {
        if (!box_holds(tiles_of(terrain->bounds), drawn->places.at[i]))
            continue;
        tile *tile = sl_terrain_make_tile(terrain, drawn->places.at[i]);
        if (!tile)
            return FAIL_MEMORY();
        terrain_list_add(terrain, LIST_CHANGED, tile);
    }
    return SILT_OK;
}

// The old contents wait in `aside`, which starts as zeros, until the new ones are known to be sound.
static silt_status replace_contents(reader *reader, silt_world *world, silt_world *aside,
                                    const drawn_tiles *drawn)
{
    const uint64_t budget = world->terrain.pages.budget, in_use = world->heap.bytes;
    const silt_host host = {.memory_budget =
                                budget < SILT_NO_BUDGET - in_use ? budget + in_use : SILT_NO_BUDGET};
    sl_world_swap_contents(world, aside);
    silt_status status = read_world(reader, &host, &world);
    if (status == SILT_OK)
        status = report_as_changed(&world->terrain, drawn);
    if (status == SILT_OK) {
        world->terrain.pages.budget = budget;
        world->terrain.reaction_log.recording = aside->terrain.reaction_log.recording;
        world->last_checkpoint = aside->last_checkpoint; // so that the old ids stay stale
        sl_world_swap_contents(world, aside);
        sl_world_free_checkpoints(world);
    }
    sl_world_free_contents(world);
    sl_world_swap_contents(world, aside);
    return status;
}

silt_status sl_snapshot_load_into(reader reader, silt_world *world)
{
    reader.frame.heap = &world->heap;
    drawn_tiles drawn = {.terrain = &world->terrain};
    sl_terrain_visit(&world->terrain, tiles_of(world->terrain.bounds), list_drawn_tile, &drawn);
    silt_world *aside = drawn.failed ? NULL : sl_alloc_zeroed(&world->heap, sizeof *aside);
    const silt_status status = aside ? replace_contents(&reader, world, aside, &drawn) : FAIL_MEMORY();
    sl_free(&world->heap, aside, sizeof *aside);
    ARRAY_FREE(&world->heap, drawn.places);
    sl_world_meet_budget(world);
    return status;
}
