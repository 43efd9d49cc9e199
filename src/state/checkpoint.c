// Checkpoints: the public functions of rollback.h that take, restore and release them.
#include "base/shared_copy.h"
#include "bodies/store/records.h"
#include "state/tables.h"
#include "terrain/history.h"

typedef struct checkpoint {
    silt_checkpoint id;
    silt_world_config config;
    uint64_t step, next_leveling;
    uint32_t leveling_period, free_joint, living_particles;
    trie_node *pixels;
    awake_tiles awake;
    bodies_version bodies;
    shared_copy materials, tables[TABLE_COUNT];
} checkpoint;

bool sl_list_awake_tiles(const terrain *terrain, awake_tiles *tiles)
{
    for (const tile *tile = terrain->lists[LIST_AWAKE]; tile; tile = tile->next[LIST_AWAKE])
        if (!ARRAY_PUSH(terrain->heap, *tiles, (awake_tile){tile->at, tile->needs_leveling}))
            return false;
    return true;
}

bool sl_prepare_awake_tiles(terrain *terrain, const awake_tiles *tiles)
{
    for (uint32_t i = 0; i < tiles->count; i++)
        if (!sl_terrain_make_tile(terrain, tiles->at[i].at))
            return false;
    return true;
}

void sl_set_awake_tiles(terrain *terrain, const awake_tiles *tiles)
{
    for (tile *tile; (tile = terrain_list_pop(terrain, LIST_AWAKE));)
        tile->needs_leveling = false;
    for (uint32_t i = 0; i < tiles->count; i++) {
        tile *tile = sl_terrain_make_tile(terrain, tiles->at[i].at);
        terrain_list_add(terrain, LIST_AWAKE, tile);
        tile->needs_leveling = tiles->at[i].needs_leveling;
    }
}

static void free_checkpoint(silt_world *world, checkpoint *point)
{
    sl_terrain_release_version(&world->terrain, point->pixels);
    ARRAY_FREE(&world->heap, point->awake);
    sl_bodies_release_version(&world->bodies, &point->bodies);
    sl_shared_copy_free(&world->heap, &point->materials);
    for (table_name name = 0; name < TABLE_COUNT; name++)
        sl_shared_copy_free(&world->heap, &point->tables[name]);
}

void sl_world_free_checkpoints(silt_world *world)
{
    for (uint32_t i = 0; i < world->checkpoints.count; i++)
        free_checkpoint(world, &world->checkpoints.at[i]);
    ARRAY_FREE(&world->heap, world->checkpoints);
    sl_bodies_stop_versioning(&world->bodies);
}

static bool fill(silt_world *world, checkpoint *point, const checkpoint *earlier)
{
    const materials *materials = &world->terrain.materials;
    for (table_name name = 0; name < TABLE_COUNT; name++) {
        const table table = world_table(world, name);
        if (!sl_shared_copy_make(&world->heap, table_items(table), table_bytes(table), &earlier->tables[name],
                                 &point->tables[name]))
            return false;
    }
    return sl_shared_copy_make(&world->heap, materials->defs, materials->count * sizeof *materials->defs,
                               &earlier->materials, &point->materials) &&
           sl_list_awake_tiles(&world->terrain, &point->awake) &&
           sl_terrain_capture_version(&world->terrain, &point->pixels) &&
           sl_bodies_capture_version(&world->bodies, &point->bodies);
}

silt_status silt_checkpoint_take(silt_world *world, silt_checkpoint *checkpoint)
{
    REQUIRE(world);
    REQUIRE(checkpoint);
    struct checkpoint point = {
        .id = world->last_checkpoint + 1,
        .config = world->config,
        .step = world->step,
        .next_leveling = world->sand.next_leveling,
        .leveling_period = world->sand.leveling_period,
        .free_joint = world->bodies.components.free_joint,
        .living_particles = world->particles.living,
    };
    const uint32_t count = world->checkpoints.count;
    if (!fill(world, &point, count > 0 ? &world->checkpoints.at[count - 1] : &(struct checkpoint){0}) ||
        !ARRAY_PUSH(&world->heap, world->checkpoints, point)) {
        free_checkpoint(world, &point);
        return FAIL_MEMORY();
    }
    *checkpoint = world->last_checkpoint = point.id;
    sl_world_meet_budget(world);
    return SILT_OK;
}

static silt_status find(const silt_world *world, silt_checkpoint id, checkpoint **point)
{
    for (uint32_t i = world->checkpoints.count; i-- > 0;) {
        *point = &world->checkpoints.at[i];
        if ((*point)->id == id)
            return SILT_OK;
    }
    return FAIL(SILT_ERROR_STALE, "checkpoint %llu does not exist: it is null or was released",
                (unsigned long long)id);
}

static void restore_materials(materials *materials, const checkpoint *point)
{
    if (sl_shared_copy_equals(&point->materials, materials->defs,
                              materials->count * sizeof *materials->defs) &&
        sl_shared_copy_equals(&point->tables[TABLE_REACTIONS], materials->reactions.at,
                              materials->reactions.count * sizeof *materials->reactions.at))
        return;
    sl_shared_copy_read(&point->materials, materials->defs);
    materials->count = (uint32_t)(point->materials.size / sizeof *materials->defs);
    for (uint32_t id = 0; id < materials->count; id++)
        materials->kinds[id] = (uint8_t)materials->defs[id].kind;
    materials->revision++;
}

// A table held each checkpoint's items once, but a step may since have traded its storage for a smaller one.
static bool reserve_tables(silt_world *world, const checkpoint *point)
{
    const uint32_t particles =
        (uint32_t)(point->tables[TABLE_PARTICLE_PAYLOADS].size / sizeof(particle_payload));
    if (!sl_particles_reserve(&world->particles,
                              particles - min_u(particles, world->particles.payloads.count)))
        return false;
    for (table_name name = 0; name < TABLE_COUNT; name++) {
        const table table = world_table(world, name);
        if (!table_reserve(table, &world->heap, point->tables[name].size / table.item_size))
            return false;
    }
    return true;
}

static void restore_tables(silt_world *world, const checkpoint *point)
{
    for (table_name name = 0; name < TABLE_COUNT; name++) {
        const table table = world_table(world, name);
        *table.count = (uint32_t)(point->tables[name].size / table.item_size);
        sl_shared_copy_read(&point->tables[name], table_items(table));
    }
}

silt_status silt_checkpoint_restore(silt_world *world, silt_checkpoint checkpoint)
{
    ENTER(world);
    struct checkpoint *point;
    TRY(find(world, checkpoint, &point));
    terrain *terrain = &world->terrain;
    if (!reserve_tables(world, point) || !sl_prepare_awake_tiles(terrain, &point->awake) ||
        !sl_terrain_prepare_revert(terrain, point->pixels) ||
        !sl_bodies_prepare_revert(&world->bodies, &point->bodies))
        return FAIL_MEMORY();

    world->config = point->config;
    world->step = point->step;
    world->sand.next_leveling = point->next_leveling;
    world->sand.leveling_period = point->leveling_period;
    world->bodies.components.free_joint = point->free_joint;
    world->bodies.events.count = 0;
    world->particles.living = point->living_particles;
    restore_materials(&terrain->materials, point);
    restore_tables(world, point);
    sl_terrain_revert(terrain, point->pixels);
    sl_set_awake_tiles(terrain, &point->awake);
    sl_bodies_revert(&world->bodies, &point->bodies);
    sl_world_meet_budget(world);
    return SILT_OK;
}

silt_status silt_checkpoint_release(silt_world *world, silt_checkpoint checkpoint)
{
    REQUIRE(world);
    if (!checkpoint)
        return SILT_OK;
    struct checkpoint *point;
    TRY(find(world, checkpoint, &point));
    free_checkpoint(world, point);
    const struct checkpoint *last = &world->checkpoints.at[--world->checkpoints.count];
    memmove(point, point + 1, (size_t)(last - point) * sizeof *point);
    return SILT_OK;
}
