// Exporting, dropping and importing regions.
//
// A region's bodies and particles travel in a parcel, which is a world with the same configuration and
// materials that holds nothing else. The parcel's sections are stored and checked as a snapshot's are, and an
// import has read everything before it changes anything. The pixels are the bulk of a region, so they go
// straight between the file and the terrain's pages.
#include "state/region.h"

#include "bodies/transplant.h"
#include "coupling/destruction/fuses.h"
#include "particles/area.h"
#include "state/sections.h"
#include "state/tiles.h"
#include "terrain/compact.h"
#include "terrain/cuts.h"
#include "terrain/paint.h"
#include "terrain/write.h"
#include "world/body_edit.h"
#include "world/config.h"
#include "world/lifecycle.h"

#include <string.h>

_Static_assert(sizeof(silt_rect) == 4 * sizeof(int32_t), "a region's rectangle is stored as it is");

static bool is_side(int64_t place, int32_t edge)
{
    return place >= 0 && place <= edge && (place % TILE == 0 || place == edge);
}

silt_status sl_check_region(const silt_world *world, silt_rect region)
{
    const int32_t width = world->config.width, height = world->config.height;
    if (region.width > 0 && region.height > 0 && is_side(region.x, width) && is_side(region.y, height) &&
        is_side((int64_t)region.x + region.width, width) &&
        is_side((int64_t)region.y + region.height, height))
        return SILT_OK;
    return FAIL(
        SILT_ERROR_ARGUMENT,
        "%d x %d px at (%d, %d) is not a region: it must lie in the world of %d x %d, have an area, and "
        "have its sides on multiples of %d or on the edge",
        region.width, region.height, region.x, region.y, width, height, TILE);
}

static silt_host parcel_host(const silt_world *world)
{
    silt_host host = sl_default_host();
    host.threads = 1;
    host.allocator = world->heap.allocator;
    return host;
}

// There must be room for the copies.
static void copy_particles(particles *to, const particles *from, box pixels, cell shift)
{
    for (particle_search search = search_particles(from, pixels); next_particle(&search);) {
        particle_motion motion = from->motions.at[search.index];
        motion.x += shift.x * PARTICLE_ONE;
        motion.y += shift.y * PARTICLE_ONE;
        particle_payload payload = from->payloads.at[search.index];
        payload.rest_steps = 0;
        particles_add(to, motion, payload);
    }
}

// Copies the particles, the bodies, the cuts and the fuses of a region, or fails and copies none.
static silt_status copy_contents(silt_world *to, const silt_world *from, silt_rect region, cell shift,
                                 const uint8_t *material_ids)
{
    const uint32_t particles = sl_particles_count_in_box(&from->particles, box_from_rect(region), NULL);
    if (particles > 0 && to->particles.living + particles > to->config.particle_limit)
        return FAIL(SILT_ERROR_LIMIT, "the world holds at most %u particles", to->config.particle_limit);
    if (particles > 0 && !sl_particles_reserve(&to->particles, particles))
        return FAIL_MEMORY();
    const box pixels = box_from_rect(region), tiles = tiles_of(pixels);
    const cell by = tile_of(shift);
    const uint32_t logged = to->terrain.cuts.tiles.count;
    const silt_status status =
        sl_reserve_fuse_copies(&to->coupling, &from->coupling) &&
                sl_cuts_copy(&to->terrain, &from->terrain, tiles, by)
            ? sl_bodies_transplant(&to->bodies, &from->bodies, pixels, shift, material_ids)
            : FAIL_MEMORY();
    if (status != SILT_OK) {
        sl_cuts_truncate(&to->terrain, logged);
        return status;
    }
    sl_cuts_forget(&to->terrain, (box){tiles.x0 + by.x, tiles.y0 + by.y, tiles.x1 + by.x, tiles.y1 + by.y},
                   logged);
    sl_copy_fuses(&to->coupling, &from->coupling, pixels, shift, material_ids);
    for (const struct particles *group = &from->particles; group; group = group->frozen)
        copy_particles(&to->particles, group, pixels, shift);
    return SILT_OK;
}

// Exporting

static silt_status pack_parcel(const silt_world *world, silt_rect region, silt_world **parcel)
{
    const silt_host host = parcel_host(world);
    silt_world_config config = world->config;
    config.particle_limit = SILT_MAX_PARTICLES;
    TRY(sl_world_create(&config, &host, parcel));
    materials *materials = &(*parcel)->terrain.materials;
    materials->count = world->terrain.materials.count;
    materials->reactions.count = 0;
    memcpy(materials->defs, world->terrain.materials.defs, sizeof materials->defs);
    return copy_contents(*parcel, world, region, (cell){0, 0}, NULL);
}

silt_status sl_region_export(silt_world *world, silt_rect region, void *buffer, size_t capacity, size_t *size)
{
    silt_world *parcel = NULL;
    silt_status status = pack_parcel(world, region, &parcel);
    if (status == SILT_OK) {
        writer writer = {{.heap = &world->heap, .kind = FRAME_REGION}, buffer, capacity};
        sl_writer_begin(&writer);
        sl_write_sections(&writer, parcel);
        sl_write(&writer, &region, sizeof region);
        sl_write_tiles(&writer, &world->terrain, box_from_rect(region));
        status = sl_writer_end(&writer);
        *size = writer.frame.offset;
    }
    if (parcel)
        sl_world_destroy(parcel);
    return status;
}

// Dropping

static silt_status clear(silt_world *world, box pixels, uint32_t filler, selection *selected)
{
    if (!sl_bodies_select(&world->bodies, pixels, selected))
        return FAIL_MEMORY();
    TRY(sl_terrain_unload(&world->terrain, pixels, filler));
    sl_cuts_forget(&world->terrain, tiles_of(pixels), UINT32_MAX);
    sl_forget_fuses(&world->coupling, pixels);
    sl_world_after_edit(world);
    for (uint32_t i = 0; i < selected->count; i++)
        sl_world_destroy_body(world, (uint32_t)selected->at[i].key);
    sl_world_after_body_edits(world);
    // A tile that waits to be labelled keeps its chunk. Without memory the chunks are only freed later.
    (void)sl_lakes_update(&world->sand.lakes);
    sl_terrain_free_empty_chunks(&world->terrain);
    sl_particles_remove_in_box(&world->particles, pixels);
    return SILT_OK;
}

silt_status sl_region_drop(silt_world *world, silt_rect region, uint32_t filler)
{
    selection selected = {0};
    const silt_status status = clear(world, box_from_rect(region), filler, &selected);
    ARRAY_FREE(&world->heap, selected);
    return status;
}

// Importing

typedef struct imported_tile {
    tile *tile;
    page *page;
} imported_tile;

typedef struct importer {
    silt_world *world, *parcel;
    reader reader;
    silt_rect source, target;
    uint8_t
        material_ids[SILT_MAX_MATERIALS]; // the world's id for each of the parcel's, or air if it has none
    ARRAY(imported_tile) tiles;
} importer;

static void match_materials(importer *job)
{
    const materials *theirs = &job->parcel->terrain.materials, *ours = &job->world->terrain.materials;
    for (uint32_t i = 0, id; i < theirs->count; i++)
        if (sl_materials_find(ours, theirs->defs[i].name, &id) && ours->kinds[id] == theirs->kinds[i])
            job->material_ids[i] = (uint8_t)id;
}

static silt_status translate(void *context, uint8_t *materials, size_t count)
{
    importer *job = context;
    for (size_t i = 0; i < count; i++) {
        if (materials[i] != SILT_AIR && job->material_ids[materials[i]] == SILT_AIR)
            return sl_reader_refuse(
                &job->reader, FAIL(SILT_ERROR_ARGUMENT,
                                   "the region has %s, and the world has no material of that name and kind",
                                   job->parcel->terrain.materials.defs[materials[i]].name));
        materials[i] = job->material_ids[materials[i]];
    }
    return SILT_OK;
}

static bool take_tile(void *context, cell at, page *page)
{
    importer *job = context;
    const cell corner = tile_of((cell){job->target.x, job->target.y});
    tile *tile = sl_terrain_make_tile(&job->world->terrain, (cell){corner.x + at.x, corner.y + at.y});
    return tile && ARRAY_PUSH(&job->world->heap, job->tiles, (imported_tile){tile, page_retain(page)});
}

static silt_status read_region(importer *job)
{
    silt_world *world = job->world;
    const silt_host host = parcel_host(world);
    TRY(sl_read_sections(&job->reader, &host, &job->parcel));
    TRY(sl_read(&job->reader, &job->source, sizeof job->source));
    TRY(sl_check_region(job->parcel, job->source));
    job->target.width = job->source.width;
    job->target.height = job->source.height;
    TRY(sl_reader_refuse(&job->reader, sl_check_region(world, job->target)));

    particles *particles = &job->parcel->particles;
    if (particles->living > 0 && particles->size != world->particles.size)
        return sl_reader_refuse(&job->reader, FAIL(SILT_ERROR_ARGUMENT,
                                                   "the region's particle_size is %d, and the world's %d",
                                                   particles->size, world->particles.size));
    match_materials(job);
    for (uint32_t i = 0; i < particles->payloads.count; i++)
        TRY(translate(job, &particles->payloads.at[i].material, 1));
    return sl_read_tiles(&job->reader, &(tile_sink){.terrain = &world->terrain,
                                                    .size = {job->source.width, job->source.height},
                                                    .material_count = job->parcel->terrain.materials.count,
                                                    .translate = translate,
                                                    .take = take_tile,
                                                    .context = job});
}

static void replace_page(terrain *terrain, tile *tile, page *page)
{
    sl_terrain_put_page(terrain, tile, page);
    sl_terrain_note_change(terrain, tile, (tile_change){UINT64_MAX, UINT64_MAX, UINT64_MAX, true});
}

static void erase_tile(void *context, tile *tile)
{
    terrain *terrain = context;
    if (!terrain_is_air(terrain, tile->page))
        replace_page(terrain, tile, terrain->air);
}

static silt_status unpack(const importer *job)
{
    terrain *terrain = &job->world->terrain;
    const cell shift = {job->target.x - job->source.x, job->target.y - job->source.y};
    TRY(copy_contents(job->world, job->parcel, job->source, shift, job->material_ids));
    sl_terrain_visit(terrain, tiles_of(box_from_rect(job->target)), erase_tile, terrain);
    for (uint32_t i = 0; i < job->tiles.count; i++)
        replace_page(terrain, job->tiles.at[i].tile, job->tiles.at[i].page);
    return SILT_OK;
}

silt_status sl_region_import(silt_world *world, cell corner, const void *bytes, size_t size)
{
    importer job = {
        .world = world,
        .reader = {{.heap = &world->heap, .kind = FRAME_REGION}, .buffer = bytes, .size = size},
        .target = {.x = corner.x, .y = corner.y},
    };
    sl_reader_begin(&job.reader);
    silt_status status = sl_reader_end(&job.reader, read_region(&job));
    if (status == SILT_OK)
        status = unpack(&job);
    for (uint32_t i = 0; i < job.tiles.count; i++)
        sl_page_release(&world->terrain.pages, job.tiles.at[i].page);
    ARRAY_FREE(&world->heap, job.tiles);
    if (job.parcel)
        sl_world_destroy(job.parcel);
    sl_world_after_edit(world);
    return status;
}
