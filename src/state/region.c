// The regions of stream.h.
//
// A region's circles travel in a parcel: a world with the same rules and materials that holds nothing else.
// So they are stored and checked by the same code as a snapshot's, and an import has read everything before
// it changes anything. The pixels are the bulk, and go straight between the file and the terrain's pages.
#include "bodies/transplant.h"
#include "state/sections.h"
#include "state/tiles.h"
#include "terrain/compact.h"
#include "terrain/write.h"

static bool is_side(int64_t place, int32_t edge)
{
    return place >= 0 && place <= edge && (place % TILE == 0 || place == edge);
}

static silt_status check_region(const silt_world *world, silt_rect region)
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
    silt_host host;
    silt_host_init(&host, sizeof host);
    host.threads = 1;
    host.allocator = world->heap.allocator;
    return host;
}

// There must be room.
static void copy_particles(particles *to, const particles *from, box pixels, cell shift)
{
    for (uint32_t i = 0; i < from->payloads.count; i++) {
        particle_motion motion = from->motions.at[i];
        if (from->payloads.at[i].pixels == 0 || !box_holds(pixels, particle_pixel(&motion)))
            continue;
        motion.x += shift.x * PARTICLE_ONE;
        motion.y += shift.y * PARTICLE_ONE;
        particle_payload payload = from->payloads.at[i];
        payload.rest_steps = 0;
        particles_add(to, motion, payload);
    }
}

// Copies the particles and bodies of a region, or fails and copies none.
static silt_status copy_circles(silt_world *to, const silt_world *from, silt_rect region, cell shift)
{
    uint32_t particles;
    TRY(silt_particles_count(from, region, &particles, NULL));
    if (particles > 0 && to->particles.living + particles > to->config.particle_limit)
        return FAIL(SILT_ERROR_LIMIT, "the world holds at most %u particles", to->config.particle_limit);
    if (particles > 0 && !sl_particles_reserve(&to->particles, particles))
        return FAIL_MEMORY();
    TRY(sl_bodies_transplant(&to->bodies, &from->bodies, box_from_rect(region), shift));
    copy_particles(&to->particles, &from->particles, box_from_rect(region), shift);
    return SILT_OK;
}

// Exporting

static silt_status pack_parcel(const silt_world *world, silt_rect region, silt_world **parcel)
{
    const silt_host host = parcel_host(world);
    silt_world_config config = world->config;
    config.particle_limit = SILT_MAX_PARTICLES;
    TRY(silt_world_create(&config, &host, parcel));
    materials *materials = &(*parcel)->terrain.materials;
    materials->count = world->terrain.materials.count;
    materials->reactions.count = 0;
    memcpy(materials->defs, world->terrain.materials.defs, sizeof materials->defs);
    return copy_circles(*parcel, world, region, (cell){0, 0});
}

silt_status silt_region_export(silt_world *world, silt_rect region, void *buffer, size_t capacity,
                               size_t *size)
{
    ENTER(world);
    REQUIRE(size);
    if (capacity > 0)
        REQUIRE(buffer);
    TRY(check_region(world, region));
    silt_world *parcel = NULL;
    silt_status status = pack_parcel(world, region, &parcel);
    if (status == SILT_OK) {
        writer writer = {{.heap = &world->heap, .kind = FRAME_REGION}, buffer, capacity};
        sl_writer_begin(&writer);
        sl_write_world(&writer, parcel);
        sl_write_records(&writer, sl_layout(RECORD_RECT), &region, 1);
        sl_write_tiles(&writer, &world->terrain, box_from_rect(region));
        status = sl_writer_end(&writer);
        *size = writer.frame.offset;
    }
    silt_world_destroy(parcel);
    return status;
}

// Dropping

static silt_status clear(silt_world *world, silt_rect region, uint32_t filler, selection *doomed)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, filler);
    if (!sl_bodies_select(&world->bodies, box_from_rect(region), doomed))
        return FAIL_MEMORY();
    TRY(silt_terrain_paint_rect(world, region, &brush));
    for (uint32_t i = 0; i < doomed->count; i++)
        (void)silt_body_destroy(world, bodies_id(&world->bodies, (uint32_t)doomed->at[i].key));
    sl_terrain_free_empty_chunks(&world->terrain);
    return silt_particles_drain(world, region, NULL);
}

silt_status silt_region_drop(silt_world *world, silt_rect region, uint32_t filler)
{
    ENTER(world);
    TRY(check_region(world, region));
    TRY(sl_materials_check_id(&world->terrain.materials, "filler", filler));
    if (world->terrain.materials.kinds[filler] > SILT_KIND_SOLID)
        return FAIL(SILT_ERROR_ARGUMENT, "filler is %s, which is neither air nor a solid",
                    world->terrain.materials.defs[filler].name);
    selection doomed = {0};
    const silt_status status = clear(world, region, filler, &doomed);
    ARRAY_FREE(&world->heap, doomed);
    return status;
}

// Importing

typedef struct arrival {
    tile *tile;
    page *page;
} arrival;

typedef struct import {
    silt_world *world, *parcel;
    reader reader;
    silt_rect source, target;
    uint8_t material_ids[SILT_MAX_MATERIALS]; // the world's, by the parcel's; air for one that it lacks
    ARRAY(arrival) tiles;
} import;

// Keeps a failure from being reported as damage.
static silt_status mismatch(import *job, silt_status status)
{
    return job->reader.frame.status = status;
}

static void match_materials(import *job)
{
    const materials *theirs = &job->parcel->terrain.materials, *ours = &job->world->terrain.materials;
    for (uint32_t i = 0, id; i < theirs->count; i++)
        if (sl_materials_find(ours, theirs->defs[i].name, &id) && ours->kinds[id] == theirs->kinds[i])
            job->material_ids[i] = (uint8_t)id;
}

static silt_status translate(void *context, uint8_t *materials, size_t count)
{
    import *job = context;
    for (size_t i = 0; i < count; i++) {
        if (materials[i] != SILT_AIR && job->material_ids[materials[i]] == SILT_AIR)
            return mismatch(job,
                            FAIL(SILT_ERROR_ARGUMENT,
                                 "the region has %s, and the world has no material of that name and kind",
                                 job->parcel->terrain.materials.defs[materials[i]].name));
        materials[i] = job->material_ids[materials[i]];
    }
    return SILT_OK;
}

static bool take_tile(void *context, cell at, page *page)
{
    import *job = context;
    const cell corner = tile_of((cell){job->target.x, job->target.y});
    tile *tile = sl_terrain_make_tile(&job->world->terrain, (cell){corner.x + at.x, corner.y + at.y});
    return tile && ARRAY_PUSH(&job->world->heap, job->tiles, (arrival){tile, page_retain(page)});
}

static silt_status read_region(import *job)
{
    silt_world *world = job->world;
    const silt_host host = parcel_host(world);
    TRY(sl_read_world(&job->reader, &host, &job->parcel));
    TRY(sl_read_records(&job->reader, sl_layout(RECORD_RECT), &job->source, 1));
    TRY(check_region(job->parcel, job->source));
    job->target.width = job->source.width;
    job->target.height = job->source.height;
    TRY(mismatch(job, check_region(world, job->target)));

    particles *particles = &job->parcel->particles;
    if (particles->living > 0 && particles->size != world->particles.size)
        return mismatch(job, FAIL(SILT_ERROR_ARGUMENT, "the region's particle_size is %d, and the world's %d",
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

static silt_status unpack(const import *job)
{
    terrain *terrain = &job->world->terrain;
    const cell shift = {job->target.x - job->source.x, job->target.y - job->source.y};
    TRY(copy_circles(job->world, job->parcel, job->source, shift));
    sl_terrain_visit(terrain, tiles_of(box_from_rect(job->target)), erase_tile, terrain);
    for (uint32_t i = 0; i < job->tiles.count; i++)
        replace_page(terrain, job->tiles.at[i].tile, job->tiles.at[i].page);
    return SILT_OK;
}

silt_status silt_region_import(silt_world *world, int32_t x, int32_t y, const void *bytes, size_t size)
{
    ENTER(world);
    REQUIRE(bytes);
import job = {.world = world, .reader = {{.heap = & world->heap, .kind = FRAME_REGION }, .buffer = bytes, .size = size }, .target = {.x = x, .y = y } };
    sl_reader_begin(&job.reader);
    silt_status status = sl_reader_end(&job.reader, read_region(&job));
    if (status == SILT_OK)
        status = unpack(&job);
    for (uint32_t i = 0; i < job.tiles.count; i++)
        sl_page_release(&world->terrain.pages, job.tiles.at[i].page);
    ARRAY_FREE(&world->heap, job.tiles);
    silt_world_destroy(job.parcel);
    sl_world_after_edit(world);
    return status;
}
