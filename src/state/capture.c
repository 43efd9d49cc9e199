// A capture copies the sections as they are, and holds a reference to each page. The world copies a shared
// page before it writes to it, so the pages stay as they were. Only packing would change one, and the page
// store does not pack while it has readers. Hashing, transposing and compressing are left to the save.
#include "state/capture.h"

#include "state/sections.h"
#include "state/tiles.h"
#include "world/world.h"

struct silt_capture {
    silt_world *world;
    silt_capture *older;
    section_copies sections;
    ARRAY(held_tile) tiles;
    bool incomplete; // memory ran out while it was taken
};

static void hold_tile(void *context, tile *tile)
{
    silt_capture *capture = context;
    page *page = tile->page;
    if (page == capture->world->terrain.air || capture->incomplete)
        return;
    if (ARRAY_PUSH(&capture->world->heap, capture->tiles,
                   (held_tile){page, tile->at, page->hash, page->hashed}))
        page_retain(page);
    else
        capture->incomplete = true;
}

silt_status sl_capture_take(silt_world *world, silt_capture **capture)
{
    silt_capture *taken = sl_alloc(&world->heap, sizeof *taken);
    if (!taken)
        return FAIL_MEMORY();
    *taken = (silt_capture){.world = world, .older = world->captures};
    world->captures = taken;
    world->terrain.pages.readers++;
    taken->incomplete = !sl_copy_sections(world, &taken->sections);
    sl_terrain_visit(&world->terrain, tiles_of(world->terrain.bounds), hold_tile, taken);
    if (taken->incomplete) {
        sl_capture_release(taken);
        return FAIL_MEMORY();
    }
    *capture = taken;
    return SILT_OK;
}

silt_status sl_capture_save(const silt_capture *capture, writer *writer)
{
    // The world's allocator must not be called from a second thread, and this is the compressor's memory.
    heap heap;
    TRY(sl_heap_init(&heap, NULL));
    writer->frame.heap = &heap;
    writer->frame.kind = FRAME_SNAPSHOT;
    sl_writer_begin(writer);
    sl_write_section_copies(writer, &capture->sections);
    sl_write_held_tiles(writer, capture->tiles.at, capture->tiles.count);
    const silt_status status = sl_writer_end(writer);
    writer->frame.heap = NULL;
    return status;
}

void sl_capture_release(silt_capture *capture)
{
    silt_world *world = capture->world;
    silt_capture **link = &world->captures;
    while (*link != capture)
        link = &(*link)->older;
    *link = capture->older;
    for (uint32_t i = 0; i < capture->tiles.count; i++)
        sl_page_release(&world->terrain.pages, capture->tiles.at[i].page);
    world->terrain.pages.readers--;
    ARRAY_FREE(&world->heap, capture->tiles);
    sl_free_section_copies(&capture->sections, &world->heap);
    sl_free(&world->heap, capture, sizeof *capture);
    sl_world_meet_budget(world);
}
