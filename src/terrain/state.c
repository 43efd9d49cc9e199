// The terrain's state: its materials, their reactions and its pixels.
#include "terrain/state.h"

#include "base/check.h"
#include "base/error.h"
#include "base/shared_copy.h"
#include "terrain/cuts.h"
#include "terrain/hash.h"
#include "terrain/history.h"

#include <silt/stream.h>

// Materials and reactions have no ranges here. Loading defines them again, which checks them.

#define RECORD silt_material
static const field MATERIAL_FIELDS[] = {
    {SCRATCH(struct_size)},
    {FIELD("kind", kind)},
    {FIELD("name", name)},
    {FIELD("color", color)},
    {FIELD("flags", flags)},
    {FIELD("color_noise", color_noise)},
    {FIELD("glow", glow)},
    {FIELD("density", density)},
    {FIELD("friction", friction)},
    {FIELD("restitution", restitution)},
    {FIELD("hardness", hardness)},
    {FIELD("viscosity", viscosity)},
    {FIELD("heap_angle", heap_angle)},
    {FIELD("lifetime", lifetime)},
    {FIELD("decays_into", decays_into)},
    {FIELD("blast_radius", blast_radius)},
    {FIELD("tags", tags)},
    {FIELD("buoyancy", buoyancy), .fallback = 1},
    {FIELD("fall_speed", fall_speed)},
    {FIELD("flammability", flammability)},
    {FIELD("burn_time", burn_time), .fallback = 1},
    {FIELD("flame", flame), .fallback = SILT_FIRE},
    {FIELD("smoke", smoke), .fallback = SILT_SMOKE},
    {FIELD("smoke_fraction", smoke_fraction), .fallback = 0.2},
    {FIELD("ash", ash)},
    {FIELD("ash_fraction", ash_fraction), .fallback = 1},
};
#undef RECORD

#define RECORD silt_reaction
static const field REACTION_FIELDS[] = {
    {SCRATCH(struct_size)}, {FIELD("between", between)},
    {FIELD("into", into)},  {FIELD("chance", chance), .fallback = 1},
    {FIELD("tags", tags)},  {FIELD("sides", sides), .fallback = SILT_SIDE_ANY},
};
#undef RECORD

enum {
    MATERIAL_SECTION
};

// Materials

static size_t material_bytes(const materials *materials)
{
    return materials->count * sizeof *materials->defs;
}

static uint64_t hash_materials(void *owner)
{
    const materials *materials = &((terrain *)owner)->materials;
    return sl_hash_records(0, &sl_terrain_state.sections[MATERIAL_SECTION].layout, materials->defs,
                           materials->count);
}

static bool capture_materials(void *owner, void *version, const void *earlier)
{
    terrain *terrain = owner;
    return sl_shared_copy_make(terrain->heap, terrain->materials.defs, material_bytes(&terrain->materials),
                               earlier ? earlier : &(shared_copy){0}, version);
}

static void release_materials(void *owner, void *version)
{
    sl_shared_copy_free(((terrain *)owner)->heap, version);
}

static void revert_materials(void *owner, const void *version)
{
    materials *materials = &((terrain *)owner)->materials;
    const shared_copy *saved = version;
    if (sl_shared_copy_equals(saved, materials->defs, material_bytes(materials)))
        return;
    sl_shared_copy_read(saved, materials->defs);
    materials->count = (uint32_t)(saved->size / sizeof *materials->defs);
    for (uint32_t id = 0; id < materials->count; id++)
        materials->kinds[id] = (uint8_t)materials->defs[id].kind;
    materials->revision++;
}

static const version_hooks MATERIAL_VERSIONS = {
    .size = sizeof(shared_copy),
    .capture = capture_materials,
    .release = release_materials,
    .revert = revert_materials,
};

static uint32_t count_materials(const void *owner)
{
    return ((const terrain *)owner)->materials.count;
}

static void list_materials(const void *owner, void *records)
{
    const materials *materials = &((const terrain *)owner)->materials;
    memcpy(records, materials->defs, material_bytes(materials));
}

static silt_status load_materials(void *owner, const record_list lists[])
{
    const silt_material *stored = lists[MATERIAL_SECTION].at;
    const uint32_t count = lists[MATERIAL_SECTION].count;
    TRY(sl_check_range("the number of materials", count, SILT_BUILTIN_MATERIALS, SILT_MAX_MATERIALS));
    // A material may turn into a later one, so the first pass defines them all without their products.
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = SILT_AIR + 1, id; i < count; i++) {
            silt_material material = stored[i];
            material.struct_size = sizeof material;
            if (pass == 0)
                material.decays_into = material.flame = material.smoke = material.ash = SILT_AIR;
            TRY(sl_materials_define(&((terrain *)owner)->materials, &material, &id));
            if (id != i)
                return FAIL(SILT_ERROR_FORMAT, "material %s is out of its place", material.name);
        }
    }
    return SILT_OK;
}

// Reactions

// Defines the reactions again, in the storage that they were read into.
static silt_status check_reactions(void *owner)
{
    terrain *terrain = owner;
    materials *materials = &terrain->materials;
    const uint32_t count = materials->reactions.count;
    materials->reactions.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        silt_reaction reaction = materials->reactions.at[i];
        reaction.struct_size = sizeof reaction;
        TRY(sl_materials_define_reaction(materials, terrain->heap, &reaction));
    }
    return SILT_OK;
}

static void note_new_reactions(void *owner)
{
    ((terrain *)owner)->materials.revision++;
}

// Pixels. A version of them is the root of a trie.

static uint64_t hash_pixels(void *owner)
{
    return sl_terrain_hash(owner);
}

static bool capture_pixels(void *owner, void *version, const void *earlier)
{
    (void)earlier;
    return sl_terrain_capture_version(owner, (trie_node **)version);
}

static void release_pixels(void *owner, void *version)
{
    sl_terrain_release_version(owner, *(trie_node **)version);
}

static bool prepare_pixels(void *owner, const void *version)
{
    return sl_terrain_prepare_revert(owner, *(trie_node *const *)version);
}

static void revert_pixels(void *owner, const void *version)
{
    sl_terrain_revert(owner, *(trie_node *const *)version);
    ((terrain *)owner)->reaction_log.entries.count = 0;
}

static void stop_versioning_pixels(void *owner)
{
    sl_terrain_stop_versioning(owner);
}

static const version_hooks PIXEL_VERSIONS = {
    .size = sizeof(trie_node *),
    .capture = capture_pixels,
    .release = release_pixels,
    .prepare_revert = prepare_pixels,
    .revert = revert_pixels,
    .stop = stop_versioning_pixels,
};

// The log of cuts

#define RECORD cut_tile
static const field CUT_FIELDS[] = {
    {FIELD("position", at), RANGE(0, SILT_MAX_WORLD_SIZE >> TILE_SHIFT)},
    {FIELD("had", had)},
    {FIELD("made", made)},
};
#undef RECORD

static void reindex_cuts(void *owner)
{
    terrain *terrain = owner;
    sl_cuts_truncate(terrain, terrain->cuts.tiles.count);
}

#define RECORD box
#define IN_TILES RANGE(0, SILT_MAX_WORLD_SIZE >> TILE_SHIFT)
static const field REGION_FIELDS[] = {
    {FIELD("left", x0), IN_TILES},
    {FIELD("top", y0), IN_TILES},
    {FIELD("right", x1), IN_TILES},
    {FIELD("bottom", y1), IN_TILES},
};
#undef RECORD

#define OWNER terrain
static const state_section SECTIONS[] = {
    [MATERIAL_SECTION] = {"materials", SILT_PART_MATERIALS,
                          HOOKED(silt_material, MATERIAL_FIELDS, SILT_MAX_MATERIALS), .hash = hash_materials,
                          .versions = &MATERIAL_VERSIONS, .count = count_materials, .list = list_materials,
                          .load = load_materials},
    {"reactions", SILT_PART_MATERIALS, TABLE(materials.reactions, REACTION_FIELDS, SILT_MAX_REACTIONS),
     .check = check_reactions, .reverted = note_new_reactions},
    // The pixels are too many to list. They follow a file's sections, as a stream of tiles.
    {.part = SILT_PART_TERRAIN, .form = SECTION_HOOKED, .hash = hash_pixels, .versions = &PIXEL_VERSIONS},
    {"active_tiles", SILT_PART_ACTIVITY, TABLE(active_regions, REGION_FIELDS, SILT_MAX_ACTIVE_REGIONS)},
    {"cuts", SILT_PART_ACTIVITY, TABLE(cuts.tiles, CUT_FIELDS, ANY_COUNT), .reverted = reindex_cuts},
};

const state_module sl_terrain_state = {SECTIONS, COUNT_OF(SECTIONS)};
