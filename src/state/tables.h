// The parts of a world's state that are plain arrays of records. Checkpoints copy them, hashes read them and
// snapshots store them, all by this one list.
#pragma once

#include "world/world.h"

#include <string.h>

typedef enum table_name {
    TABLE_REACTIONS,
    TABLE_JOINTS,
    TABLE_WALKERS,
    TABLE_ROUTES,
    TABLE_ROUTE_POINTS,
    TABLE_DETECTORS,
    TABLE_OVERLAPS,
    TABLE_PARTICLE_MOTIONS,
    TABLE_PARTICLE_PAYLOADS,
    TABLE_PRESSURE_CACHE,
    TABLE_COUNT
} table_name;

// An ARRAY of any type.
typedef struct table {
    void *at; // the address of its pointer
    uint32_t *count, *capacity;
    size_t item_size;
} table;

#define TABLE_OF(array) ((table){(void *)&(array).at, &(array).count, &(array).capacity, sizeof *(array).at})

static inline table world_table(silt_world *world, table_name name)
{
    components *components = &world->bodies.components;
    const table tables[TABLE_COUNT] = {
        [TABLE_REACTIONS] = TABLE_OF(world->terrain.materials.reactions),
        [TABLE_JOINTS] = TABLE_OF(components->joints),
        [TABLE_WALKERS] = TABLE_OF(components->walkers),
        [TABLE_ROUTES] = TABLE_OF(components->routes),
        [TABLE_ROUTE_POINTS] = TABLE_OF(components->route_points),
        [TABLE_DETECTORS] = TABLE_OF(components->detectors),
        [TABLE_OVERLAPS] = TABLE_OF(components->overlaps),
        [TABLE_PARTICLE_MOTIONS] = TABLE_OF(world->particles.motions),
        [TABLE_PARTICLE_PAYLOADS] = TABLE_OF(world->particles.payloads),
        [TABLE_PRESSURE_CACHE] = TABLE_OF(world->particles.pressure_cache),
    };
    return tables[name];
}

static inline void *table_items(table table)
{
    void *items;
    memcpy((void *)&items, table.at, sizeof items);
    return items;
}

static inline size_t table_bytes(table table)
{
    return *table.count * table.item_size;
}

static inline bool table_reserve(table table, heap *heap, size_t count)
{
    return count <= *table.capacity ||
           sl_array_grow(heap, table.at, table.capacity, table.item_size, count, false);
}

// An entry of the terrain's awake list.
typedef struct awake_tile {
    cell at;
    uint32_t needs_leveling;
} awake_tile;

typedef ARRAY(awake_tile) awake_tiles;

// Copies the awake list, in no set order. False means no memory.
bool sl_list_awake_tiles(const terrain *terrain, awake_tiles *tiles);

// Makes the chunks for sl_set_awake_tiles, which then cannot fail.
bool sl_prepare_awake_tiles(terrain *terrain, const awake_tiles *tiles);
void sl_set_awake_tiles(terrain *terrain, const awake_tiles *tiles);
