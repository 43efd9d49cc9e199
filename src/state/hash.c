// Hashing a world's state, whole and by part.
#include "state/hash.h"

#include "base/digest.h"
#include "base/random.h"
#include "bodies/store/records.h"
#include "terrain/hash.h"
#include "world/state.h"

static uint64_t hash_tables(silt_world *world, uint32_t part, uint64_t hash)
{
    for (state_cursor at = {.world = world}; next_section(&at);)
        if (at.section->part == part && at.section->form == SECTION_TABLE)
            hash = sl_digest(hash, table_records(section_table(&at)), table_bytes(section_table(&at)));
    return hash;
}

uint64_t sl_hash_part(silt_world *world, uint32_t part)
{
    const materials *materials = &world->terrain.materials;
    switch (part) {
    case SILT_PART_RULES:
        return sl_digest(world->step, &world->config, sizeof world->config);
    case SILT_PART_MATERIALS:
        return hash_tables(world, part,
                           sl_digest(0, materials->defs, materials->count * sizeof *materials->defs));
    case SILT_PART_TERRAIN:
        return sl_terrain_hash(&world->terrain);
    case SILT_PART_ACTIVITY:
        return sl_sand_hash(&world->sand);
    case SILT_PART_BODIES:
        return hash_tables(world, part, sl_bodies_hash(&world->bodies));
    case SILT_PART_JOINTS:
        return hash_tables(world, part, world->bodies.components.free_joint);
    default:
        return sl_particles_hash(&world->particles);
    }
}

uint64_t sl_hash_world(silt_world *world)
{
    uint64_t hash = 0;
    for (uint32_t part = 0; part < SILT_PART_COUNT; part++)
        hash = hash_join(hash, sl_hash_part(world, part));
    return hash;
}

static void add_tile_hash(void *sum, tile *tile)
{
    *(uint64_t *)sum += tile->hash;
}

uint64_t sl_hash_tiles(silt_world *world, box pixels)
{
    uint64_t sum = 0;
    sl_terrain_hash(&world->terrain);
    if (!box_is_empty(pixels))
        sl_terrain_visit(&world->terrain, tiles_of(pixels), add_tile_hash, &sum);
    return sum;
}
