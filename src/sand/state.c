// The cellular step's state: which tiles are awake, and when liquid next finds its level.
#include "sand/state.h"

#include "base/error.h"
#include "base/random.h"
#include "sand/sand.h"

enum {
    MAX_STORED_PERIOD = 1024 // steps: well beyond the longest period that the leveling chooses
};

#define RECORD sand
static const field LEVELING_FIELDS[] = {
    {FIELD("next_step", next_leveling)},
    {FIELD("period", leveling_period), RANGE(0, MAX_STORED_PERIOD)},
};
#undef RECORD

// An entry of the terrain's list of awake tiles.
typedef struct awake_tile {
    cell at;
    uint32_t needs_leveling;
} awake_tile;

typedef ARRAY(awake_tile) awake_tiles;

#define RECORD awake_tile
static const field AWAKE_TILE_FIELDS[] = {
    {FIELD("position", at), WITHIN(SILT_MAX_WORLD_SIZE)},
    {FIELD("needs_leveling", needs_leveling), RANGE(0, 1)},
};
#undef RECORD

// The greatest key is that of the last tile of the largest world.
static const field FROZEN_TILE_FIELDS[] = {
    {.name = "key", .size = sizeof(uint64_t), .type = TYPE_U64, RANGE(0, 1 << 30)},
};

enum {
    AWAKE_TILE_SECTION
};

static terrain *terrain_of(const void *owner)
{
    return ((const sand *)owner)->terrain;
}

// This is a sum, because the order of the list is not state.
static uint64_t hash_awake_tiles(void *owner)
{
    uint64_t hash = 0;
    for (const tile *tile = terrain_of(owner)->lists[LIST_AWAKE]; tile; tile = tile->next[LIST_AWAKE])
        hash += random_at(1 + tile->needs_leveling, tile->at.x, tile->at.y);
    return hash;
}

static bool capture_awake_tiles(void *owner, void *version, const void *earlier)
{
    (void)earlier;
    const terrain *terrain = terrain_of(owner);
    awake_tiles *tiles = version;
    for (const tile *tile = terrain->lists[LIST_AWAKE]; tile; tile = tile->next[LIST_AWAKE])
        if (!ARRAY_PUSH(terrain->heap, *tiles, (awake_tile){tile->at, tile->needs_leveling}))
            return false;
    return true;
}

static void release_awake_tiles(void *owner, void *version)
{
    ARRAY_FREE(terrain_of(owner)->heap, *(awake_tiles *)version);
}

static bool make_awake_tiles(void *owner, const void *version)
{
    const awake_tiles *tiles = version;
    for (uint32_t i = 0; i < tiles->count; i++)
        if (!sl_terrain_make_tile(terrain_of(owner), tiles->at[i].at))
            return false;
    return true;
}

static void revert_awake_tiles(void *owner, const void *version)
{
    terrain *terrain = terrain_of(owner);
    const awake_tiles *tiles = version;
    for (tile *tile; (tile = terrain_list_pop(terrain, LIST_AWAKE));)
        tile->needs_leveling = false;
    for (uint32_t i = 0; i < tiles->count; i++) {
        tile *tile = sl_terrain_make_tile(terrain, tiles->at[i].at);
        terrain_list_add(terrain, LIST_AWAKE, tile);
        tile->needs_leveling = tiles->at[i].needs_leveling;
    }
}

static const version_hooks AWAKE_TILE_VERSIONS = {
    .size = sizeof(awake_tiles),
    .capture = capture_awake_tiles,
    .release = release_awake_tiles,
    .prepare_revert = make_awake_tiles,
    .revert = revert_awake_tiles,
};

static uint32_t count_awake_tiles(const void *owner)
{
    uint32_t count = 0;
    for (const tile *tile = terrain_of(owner)->lists[LIST_AWAKE]; tile; tile = tile->next[LIST_AWAKE])
        count += box_holds(tiles_of(terrain_of(owner)->bounds), tile->at);
    return count;
}

static void list_if_awake(void *context, tile *tile)
{
    awake_tiles *tiles = context;
    if (tile->listed >> LIST_AWAKE & 1)
        tiles->at[tiles->count++] = (awake_tile){tile->at, tile->needs_leveling};
}

static void list_awake_tiles(const void *owner, void *records)
{
    const terrain *terrain = terrain_of(owner);
    sl_terrain_visit(terrain, tiles_of(terrain->bounds), list_if_awake, &(awake_tiles){.at = records});
}

static silt_status load_awake_tiles(void *owner, const record_list lists[])
{
    const awake_tiles tiles = {.at = lists[AWAKE_TILE_SECTION].at, .count = lists[AWAKE_TILE_SECTION].count};
    for (uint32_t i = 0; i < tiles.count; i++)
        if (!box_holds(tiles_of(terrain_of(owner)->bounds), tiles.at[i].at))
            return FAIL(SILT_ERROR_FORMAT, "an awake tile is beyond its edge");
    if (!make_awake_tiles(owner, &tiles))
        return FAIL_MEMORY();
    revert_awake_tiles(owner, &tiles);
    return SILT_OK;
}

#define OWNER sand
static const state_section SECTIONS[] = {
    [AWAKE_TILE_SECTION] = {"awake_tiles", SILT_PART_ACTIVITY,
                            HOOKED(awake_tile, AWAKE_TILE_FIELDS, ANY_COUNT), .hash = hash_awake_tiles,
                            .versions = &AWAKE_TILE_VERSIONS, .count = count_awake_tiles,
                            .list = list_awake_tiles, .load = load_awake_tiles},
    {"frozen_tiles", SILT_PART_ACTIVITY, TABLE(frozen_tiles, FROZEN_TILE_FIELDS, ANY_COUNT)},
    {"leveling", SILT_PART_ACTIVITY, COUNTERS(LEVELING_FIELDS)},
};

const state_module sl_sand_state = {SECTIONS, COUNT_OF(SECTIONS)};
