// Hashing a world's state. A part's hash runs through its sections in the order of the list.
#include "state/hash.h"

#include "base/random.h"
#include "terrain/hash.h"
#include "world/state.h"

static uint64_t hash_section(uint64_t seed, const state_cursor *at)
{
    const state_section *section = at->section;
    // A hook's hash is added, so that the terrain's part equals silt_terrain_hash of the whole world.
    if (section->form == SECTION_HOOKED)
        return section->hash ? seed + section->hash(at->owner) : seed;
    if (section->form != SECTION_TABLE)
        return sl_hash_fields(seed, &section->layout, section_data(at));
    if (section->compact)
        section->compact(at->owner);
    const table table = section_table(at);
    return sl_hash_records(seed, &section->layout, table_records(table), *table.count);
}

uint64_t sl_hash_part(silt_world *world, uint32_t part)
{
    uint64_t hash = 0;
    for (state_cursor at = {.world = world}; next_section(&at);)
        if (at.section->part == part)
            hash = hash_section(hash, &at);
    return hash;
}

uint64_t sl_hash_world(silt_world *world)
{
    uint64_t parts[SILT_PART_COUNT] = {0}, hash = 0;
    for (state_cursor at = {.world = world}; next_section(&at);)
        parts[at.section->part] = hash_section(parts[at.section->part], &at);
    for (uint32_t part = 0; part < SILT_PART_COUNT; part++)
        hash = hash_join(hash, parts[part]);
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
