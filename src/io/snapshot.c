// The public functions of snapshot.h: the order of a snapshot's sections, and what must hold in each.
#include "base/replace.h"
#include "io/sections.h"
#include "io/tiles.h"

#include <errno.h>

// Saving

static void drop_gone_particles(particles *particles)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < particles->loads.count; i++) {
        particles->motions.at[kept] = particles->motions.at[i];
        particles->loads.at[kept] = particles->loads.at[i];
        kept += particles->loads.at[i].pixels > 0;
    }
    particles->motions.count = particles->loads.count = kept;
}

static void list_if_awake(void *tiles, tile *tile)
{
    awake_tiles *list = tiles;
    if (tile->listed >> LIST_AWAKE & 1)
        list->at[list->count++] = (awake_tile){tile->at, tile->stirred};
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

static silt_status write_world(writer *writer, silt_world *world, awake_tiles *awake, slot_list *slots)
{
    const counters counters = {world->step, world->sand.next_leveling, world->sand.leveling_period,
                               world->bodies.free_slot, world->bodies.parts.free_joint};
    sl_writer_begin(writer);
    sl_write_records(writer, sl_layout(RECORD_CONFIG), &world->config, 1);
    sl_write_records(writer, sl_layout(RECORD_COUNTERS), &counters, 1);
    write_materials(writer, &world->terrain.materials);
    for (table_name name = 0; name < TABLE_COUNT; name++)
        sl_write_table(writer, sl_layout(name), world_table(world, name));
    sl_write_slots(writer, slots);
    sl_write_table(writer, sl_layout(RECORD_AWAKE_TILE), TABLE_OF(*awake));
    sl_write_tiles(writer, &world->terrain, world->terrain.bounds);
    return sl_writer_end(writer);
}

static silt_status save(silt_world *world, writer *writer)
{
    awake_tiles awake = {0};
    slot_list slots = {0};
    bool listed = list_awake_in_order(&world->terrain, &awake) &&
                  ARRAY_RESERVE(&world->heap, slots.records, world->bodies.places.count);
    for (uint32_t slot = 0; listed && slot < world->bodies.places.count; slot++)
        listed = sl_slot_list_add(&slots, &world->bodies, slot);
    drop_gone_particles(&world->particles);
    const silt_status status = listed ? write_world(writer, world, &awake, &slots) : FAIL_MEMORY();
    ARRAY_FREE(&world->heap, awake);
    sl_slot_list_free(&slots, &world->heap);
    return status;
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

static silt_status define_materials(materials *materials, const material_array *list)
{
    TRY(sl_check_range("the number of materials", list->count, SILT_BUILTIN_MATERIALS, SILT_MAX_MATERIALS));
    // A material may decay into a later one, so all are named before any decays.
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = SILT_AIR + 1, id; i < list->count; i++) {
            silt_material material = list->at[i];
            material.struct_size = sizeof material;
            material.decays_into = pass == 0 ? SILT_AIR : material.decays_into;
            TRY(sl_materials_define(materials, &material, &id));
            if (id != i)
                return FAIL(SILT_ERROR_FORMAT, "material %s is out of its place", material.name);
        }
    }
    return SILT_OK;
}

static silt_status read_materials(reader *reader, silt_world *world)
{
    material_array list = {0};
    silt_status status = sl_read_table(reader, sl_layout(RECORD_MATERIAL), &world->heap, TABLE_OF(list));
    if (status == SILT_OK)
        status = define_materials(&world->terrain.materials, &list);
    ARRAY_FREE(&world->heap, list);
    return status;
}

// Defining them again, in their own storage, checks them.
static silt_status define_reactions(materials *materials, heap *heap)
{
    const uint32_t count = materials->reactions.count;
    materials->reactions.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        silt_reaction reaction = materials->reactions.at[i];
        reaction.struct_size = sizeof reaction;
        TRY(sl_materials_define_reaction(materials, heap, &reaction));
    }
    return SILT_OK;
}

static silt_status adopt_particles(particles *particles)
{
    const terrain *terrain = particles->terrain;
    if (particles->motions.count != particles->loads.count)
        return FAIL(SILT_ERROR_FORMAT, "its particles do not add up");
    for (uint32_t i = 0; i < particles->loads.count; i++)
        TRY(sl_check_particle(particles->motions.at[i], particles->loads.at[i], terrain->bounds,
                              particles->size, terrain->materials.count));
    const int32_t block_size = BLOCK * 2 * particles->size;
    const block_memory *memories = particles->memories.at;
    for (uint32_t i = 0; i < particles->memories.count; i++) {
        const uint64_t key = memories[i].key;
        if ((i > 0 && memories[i - 1].key >= key) ||
            (uint32_t)key > (uint32_t)terrain->bounds.x1 / block_size + 2 ||
            key >> 32 > (uint32_t)terrain->bounds.y1 / block_size + 2)
            return FAIL(SILT_ERROR_FORMAT, "its pressures are out of order, or beyond its edge");
    }
    particles->living = particles->loads.count;
    return particles->living == 0 || sl_particles_reserve(particles, 0) ? SILT_OK : FAIL_MEMORY();
}

static silt_status read_bodies(reader *reader, silt_world *world)
{
    slot_list list = {0};
    silt_status status = sl_read_slots(reader, &world->heap, &list);
    if (status == SILT_OK)
        status = sl_load_slots(world, &list);
    sl_slot_list_free(&list, &world->heap);
    return status;
}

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

static silt_status read_contents(reader *reader, silt_world *world)
{
    terrain *terrain = &world->terrain;
    counters counters;
    TRY(sl_read_records(reader, sl_layout(RECORD_COUNTERS), &counters, 1));
    world->step = counters.step;
    world->sand.next_leveling = counters.next_leveling;
    world->sand.leveling_period = counters.leveling_period;
    world->bodies.free_slot = counters.free_slot;
    world->bodies.parts.free_joint = counters.free_joint;

    TRY(read_materials(reader, world));
    for (table_name name = 0; name < TABLE_COUNT; name++)
        TRY(sl_read_table(reader, sl_layout(name), &world->heap, world_table(world, name)));
    TRY(define_reactions(&terrain->materials, &world->heap));
    TRY(adopt_particles(&world->particles));
    TRY(read_bodies(reader, world));
    TRY(read_awake_tiles(reader, terrain));
    return sl_read_tiles(reader, &(tile_sink){terrain,
                                              {terrain->bounds.x1, terrain->bounds.y1},
                                              terrain->materials.count,
                                              NULL,
                                              take_tile,
                                              terrain});
}

static silt_status read_config(reader *reader, silt_world_config *config)
{
    sl_reader_begin(reader);
    TRY(sl_read_records(reader, sl_layout(RECORD_CONFIG), config, 1));
    config->struct_size = sizeof *config;
    return sl_check_config(config);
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

    silt_world_config config;
    silt_world *loaded = NULL;
    silt_status status = read_config(&reader, &config);
    if (status == SILT_OK) // with sound rules, a failure here is the host's and not the snapshot's
        status = reader.frame.status = silt_world_create(&config, &machine, &loaded);
    if (status == SILT_OK)
        status = read_contents(&reader, loaded);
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
