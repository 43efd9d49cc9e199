// Hashing a world's state, whole and by part.
#include "terrain/hash.h"
#include "base/digest.h"
#include "base/random.h"
#include "bodies/store/records.h"
#include "state/tables.h"

static uint64_t hash_tables(silt_world *world, uint64_t hash, table_name first, table_name last)
{
    for (table_name name = first; name <= last; name++) {
        const table table = world_table(world, name);
        hash = sl_digest(hash, table_items(table), table_bytes(table));
    }
    return hash;
}

static uint64_t hash_rules(silt_world *world)
{
    return sl_digest(world->step, &world->config, sizeof world->config);
}

static uint64_t hash_materials(silt_world *world)
{
    const materials *materials = &world->terrain.materials;
    const uint64_t hash = sl_digest(0, materials->defs, materials->count * sizeof *materials->defs);
    return hash_tables(world, hash, TABLE_REACTIONS, TABLE_REACTIONS);
}

static uint64_t hash_terrain(silt_world *world)
{
    return sl_terrain_hash(&world->terrain);
}

static uint64_t hash_activity(silt_world *world)
{
    return sl_sand_hash(&world->sand);
}

static uint64_t hash_bodies(silt_world *world)
{
    return hash_tables(world, sl_bodies_hash(&world->bodies), TABLE_WALKERS, TABLE_OVERLAPS);
}

static uint64_t hash_joints(silt_world *world)
{
    return hash_tables(world, world->bodies.components.free_joint, TABLE_JOINTS, TABLE_JOINTS);
}

static uint64_t hash_particles(silt_world *world)
{
    return sl_particles_hash(&world->particles);
}

static const struct {
    const char *name;
    uint64_t (*hash)(silt_world *world);
} PARTS[SILT_PART_COUNT] = {
    [SILT_PART_RULES] = {"rules", hash_rules},
    [SILT_PART_MATERIALS] = {"materials", hash_materials},
    [SILT_PART_TERRAIN] = {"terrain", hash_terrain},
    [SILT_PART_ACTIVITY] = {"activity", hash_activity},
    [SILT_PART_BODIES] = {"bodies", hash_bodies},
    [SILT_PART_JOINTS] = {"joints", hash_joints},
    [SILT_PART_PARTICLES] = {"particles", hash_particles},
};

const char *silt_part_name(uint32_t part)
{
    return part < SILT_PART_COUNT ? PARTS[part].name : NULL;
}

silt_status silt_world_hash_part(silt_world *world, uint32_t part, uint64_t *hash)
{
    REQUIRE(world);
    REQUIRE(hash);
    TRY(sl_check_range("part", part, 0, SILT_PART_COUNT - 1));
    *hash = PARTS[part].hash(world);
    return SILT_OK;
}

uint64_t silt_world_hash(silt_world *world)
{
    uint64_t hash = 0;
    for (uint32_t part = 0; world && part < SILT_PART_COUNT; part++)
        hash = hash_join(hash, PARTS[part].hash(world));
    return hash;
}

static void add_share(void *sum, tile *tile)
{
    *(uint64_t *)sum += tile->hash;
}

silt_status silt_terrain_hash(silt_world *world, silt_rect rect, uint64_t *hash)
{
    REQUIRE(world);
    REQUIRE(hash);
    TRY(sl_check_rect(rect));
    sl_terrain_hash(&world->terrain);
    *hash = 0;
    if (!box_is_empty(box_from_rect(rect)))
        sl_terrain_visit(&world->terrain, tiles_of(box_from_rect(rect)), add_share, hash);
    return SILT_OK;
}
