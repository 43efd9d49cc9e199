// The tables of presets. They refer to materials by name, since a preset's id depends on the world.
#include "terrain/presets.h"

#include "base/error.h"

#include <string.h>

// Properties that are 0 or null keep the default of the kind.
typedef struct preset {
    const char *name;
    uint32_t kind, color, tags;
    float density, color_noise, glow, friction, restitution, hardness, viscosity, heap_angle;
    float buoyancy, fall_speed, lifetime, blast_radius;
    float flammability, burn_time, smoke_fraction, ash_fraction;
    const char *decays_into, *flame, *ash;
} preset;

enum {
    HOT = SILT_TAG_HOT,
    WATERY = SILT_TAG_WATERY,
    FROZEN = SILT_TAG_FROZEN,
    METAL = SILT_TAG_METAL,
    ORGANIC = SILT_TAG_ORGANIC
};

// clang-format off
static const preset PRESETS[] = {
    {"snow", SILT_KIND_POWDER, 0xf0f5ff, FROZEN, .density = 0.4F, .color_noise = 0.04F, .friction = 0.3F,
     .heap_angle = 45, .fall_speed = 30},
    {"ash", SILT_KIND_POWDER, 0x8c8884, .density = 0.5F, .color_noise = 0.2F, .heap_angle = 40, .fall_speed = 45},
    {"salt", SILT_KIND_POWDER, 0xf0e6e0, .density = 2.1F, .color_noise = 0.06F, .heap_angle = 32},
    {"brine", SILT_KIND_LIQUID, 0x48a0c8, WATERY, .density = 1.15F},
    {"blood", SILT_KIND_LIQUID, 0x9c1420, WATERY | ORGANIC, .density = 1.06F, .viscosity = 0.4F},
    {"slime", SILT_KIND_LIQUID, 0x50b464, ORGANIC, .density = 1.3F, .viscosity = 0.75F, .glow = 0.1F},
    {"honey", SILT_KIND_LIQUID, 0xdc9614, ORGANIC, .density = 1.4F, .viscosity = 0.92F},
    {"alcohol", SILT_KIND_LIQUID, 0xb4c8d2, .density = 0.79F, .flammability = 0.9F, .burn_time = 0.8F,
     .smoke_fraction = 0.01F, .flame = "blue_fire"},
    {"blue_fire", SILT_KIND_GAS, 0x3c78ff, HOT, .density = 0.0003F, .color_noise = 0.25F, .glow = 1,
     .lifetime = 0.35F},
    {"coal", SILT_KIND_SOLID, 0x2d2b30, .density = 1.4F, .color_noise = 0.3F, .hardness = 0.3F,
     .flammability = 0.05F, .burn_time = 1.5F, .smoke_fraction = 0.5F, .ash = "cinder"},
    {"cinder", SILT_KIND_SOLID, 0xc83214, HOT, .density = 0.8F, .color_noise = 0.3F, .glow = 0.8F, .lifetime = 10,
     .decays_into = "ash"},
    {"plant", SILT_KIND_SOLID, 0x3c9632, ORGANIC, .density = 0.6F, .color_noise = 0.22F, .flammability = 0.4F,
     .burn_time = 0.1F, .smoke_fraction = 0.4F, .ash = "ash", .ash_fraction = 0.05F},
    {"seed", SILT_KIND_POWDER, 0xb4a050, ORGANIC, .density = 1.1F, .color_noise = 0.2F, .flammability = 0.3F,
     .burn_time = 0.2F},
    {"sprout", SILT_KIND_SOLID, 0x96dc50, ORGANIC, .density = 0.6F, .lifetime = 0.7F, .decays_into = "flower",
     .flammability = 0.3F, .burn_time = 0.1F},
    {"flower", SILT_KIND_SOLID, 0xf078b4, ORGANIC, .density = 0.5F, .color_noise = 0.2F, .flammability = 0.4F,
     .burn_time = 0.1F},
    {"icicle", SILT_KIND_SOLID, 0xdcf0ff, FROZEN, .density = 0.92F, .friction = 0.02F, .lifetime = 1,
     .decays_into = "ice"},
    {"iron", SILT_KIND_SOLID, 0x8c919b, METAL, .density = 7.2F, .color_noise = 0.04F, .hardness = 0.8F},
    {"molten_metal", SILT_KIND_LIQUID, 0xff9632, HOT, .density = 7, .color_noise = 0.08F, .glow = 0.9F,
     .viscosity = 0.5F, .lifetime = 20, .decays_into = "iron"},
    {"rust", SILT_KIND_POWDER, 0x964b28, .density = 3, .color_noise = 0.2F, .heap_angle = 42},
    {"rubber", SILT_KIND_SOLID, 0x463c50, .density = 1.1F, .color_noise = 0.04F, .friction = 1.2F,
     .restitution = 0.85F, .flammability = 0.3F, .burn_time = 2, .smoke_fraction = 0.6F},
    {"fuse", SILT_KIND_SOLID, 0xbea06e, .density = 1, .color_noise = 0.25F, .flammability = 0.5F,
     .burn_time = 0.04F, .ash = "spark"},
    {"spark", SILT_KIND_SOLID, 0xffdc78, HOT, .density = 1, .glow = 1, .lifetime = 0.5F, .decays_into = "smoke"},
    {"tnt", SILT_KIND_SOLID, 0xc8322d, .density = 1.6F, .color_noise = 0.06F, .blast_radius = 20,
     .flammability = 0.5F, .burn_time = 0.03F},
    {"poison_gas", SILT_KIND_GAS, 0x8cc832, .density = 0.003F, .color_noise = 0.1F, .buoyancy = -0.6F,
     .lifetime = 40},
    {"methane", SILT_KIND_GAS, 0xa08cb4, .density = 0.0007F, .buoyancy = 0.6F, .lifetime = 60, .flammability = 1,
     .burn_time = 0.01F, .smoke_fraction = 0.05F},
    {"fog", SILT_KIND_GAS, 0xb4bec8, .density = 0.002F, .buoyancy = -0.2F, .lifetime = 20},
};

// A side with no name is any material with its tags, and a product with no name is unchanged.
typedef struct preset_reaction {
    const char *owner; // the preset that brings it
    const char *between[2], *into[2];
    float chance;
    uint32_t tags[2], sides;
} preset_reaction;

// The first side is the one whose pixels are examined, so it is never a common material that lies at rest.
static const preset_reaction REACTIONS[] = {
    {"snow", {NULL, "snow"}, {NULL, "water"}, 0.3F, .tags = {HOT, 0}},
    {"snow", {"snow", NULL}, {"water", NULL}, 0.02F, .tags = {0, WATERY}},
    {"salt", {"salt", "water"}, {"air", "brine"}, .chance = 0.05F},
    {"salt", {"salt", NULL}, {"air", "brine"}, 0.02F, .tags = {0, FROZEN}},
    {"brine", {"fire", NULL}, {"air", NULL}, 1, .tags = {0, WATERY}},
    {"brine", {NULL, "brine"}, {NULL, "steam"}, 0.1F, .tags = {HOT, 0}},
    {"blood", {"fire", NULL}, {"air", NULL}, 1, .tags = {0, WATERY}},
    {"blood", {"ember", NULL}, {"steam", NULL}, 1, .tags = {0, WATERY}},
    {"blood", {"lava", NULL}, {"stone", "steam"}, 0.5F, .tags = {0, WATERY}},
    {"blue_fire", {"blue_fire", NULL}, {"air", NULL}, 1, .tags = {0, WATERY}},
    {"cinder", {"cinder", "air"}, {NULL, "fire"}, .chance = 0.08F},
    {"cinder", {"cinder", NULL}, {"ash", "steam"}, 1, .tags = {0, WATERY}},
    {"plant", {"plant", "water"}, {NULL, "plant"}, 0.02F, .sides = SILT_SIDE_ANY & ~SILT_SIDE_BELOW},
    {"seed", {"seed", "dirt"}, {"sprout", NULL}, 0.02F, .sides = SILT_SIDE_BELOW},
    {"sprout", {"sprout", "air"}, {"plant", "sprout"}, 0.07F, .sides = SILT_SIDE_ABOVE},
    {"icicle", {"icicle", "air"}, {"ice", "icicle"}, 0.04F, .sides = SILT_SIDE_BELOW},
    {"iron", {"iron", "brine"}, {"rust", "water"}, .chance = 0.005F},
    {"molten_metal", {"molten_metal", NULL}, {"iron", "steam"}, 0.5F, .tags = {0, WATERY}},
    {"molten_metal", {"molten_metal", NULL}, {NULL, "water"}, 0.3F, .tags = {0, FROZEN}},
    {"spark", {"spark", "air"}, {NULL, "fire"}, .chance = 0.03F},
    {"poison_gas", {"poison_gas", "plant"}, {"air", "ash"}, .chance = 0.01F},
};
// clang-format on

enum {
    PRESET_COUNT = COUNT_OF(PRESETS)
};

_Static_assert(PRESET_COUNT <= 64, "a set of presets is one word");

const char *sl_preset_name(uint32_t index)
{
    return index < PRESET_COUNT ? PRESETS[index].name : NULL;
}

// Returns the set of the preset with this name, which is empty if there is none.
static uint64_t preset_named(const char *name)
{
    for (int32_t i = 0; i < PRESET_COUNT && name; i++)
        if (sl_names_match(PRESETS[i].name, name))
            return bit(i);
    return 0;
}

// Returns the presets that one names in its properties or its reactions.
static uint64_t needed_by(int32_t index)
{
    const preset *own = &PRESETS[index];
    uint64_t needed = preset_named(own->decays_into) | preset_named(own->flame) | preset_named(own->ash);
    for (const preset_reaction *row = REACTIONS; row < REACTIONS + COUNT_OF(REACTIONS); row++)
        for (int side = 0; side < 2 && preset_named(row->owner) == bit(index); side++)
            needed |= preset_named(row->between[side]) | preset_named(row->into[side]);
    return needed;
}

// Returns those of the wanted presets, and of all that they need in turn, that the world lacks.
static uint64_t missing_presets(const materials *materials, uint64_t wanted)
{
    uint64_t missing = 0;
    for (uint64_t seen = 0; wanted & ~seen;) {
        const int32_t index = lowest_bit(wanted & ~seen);
        uint32_t id;
        seen |= bit(index);
        if (!sl_materials_find(materials, PRESETS[index].name, &id)) {
            missing |= bit(index);
            wanted |= needed_by(index);
        }
    }
    return missing;
}

static uint32_t id_or(const materials *materials, const char *name, uint32_t fallback)
{
    uint32_t id;
    return name && sl_materials_find(materials, name, &id) ? id : fallback;
}

static float value_or(float value, float fallback)
{
    return value != 0 ? value : fallback;
}

// A product that the world lacks so far keeps its default.
static silt_material material_of(const materials *materials, const preset *preset)
{
    silt_material material = sl_material_defaults(preset->kind);
    memcpy(material.name, preset->name, strlen(preset->name));
    material.color = preset->color;
    material.tags = preset->tags;
    material.density = preset->density;
    material.color_noise = value_or(preset->color_noise, material.color_noise);
    material.glow = preset->glow;
    material.friction = value_or(preset->friction, material.friction);
    material.restitution = preset->restitution;
    material.hardness = preset->hardness;
    material.viscosity = preset->viscosity;
    material.heap_angle = value_or(preset->heap_angle, material.heap_angle);
    material.buoyancy = value_or(preset->buoyancy, material.buoyancy);
    material.fall_speed = preset->fall_speed;
    material.lifetime = preset->lifetime;
    material.blast_radius = preset->blast_radius;
    material.flammability = preset->flammability;
    material.burn_time = value_or(preset->burn_time, material.burn_time);
    material.smoke_fraction = value_or(preset->smoke_fraction, material.smoke_fraction);
    material.ash_fraction = value_or(preset->ash_fraction, material.ash_fraction);
    material.decays_into = id_or(materials, preset->decays_into, SILT_AIR);
    material.ash = id_or(materials, preset->ash, SILT_AIR);
    // The game may have given the flame's name to something that is no gas.
    const uint32_t flame = id_or(materials, preset->flame, SILT_FIRE);
    material.flame = materials->kinds[flame] == SILT_KIND_GAS ? flame : SILT_FIRE;
    return material;
}

static silt_status add_reaction(materials *materials, heap *heap, const preset_reaction *row)
{
    silt_reaction reaction = sl_default_reaction;
    for (int side = 0; side < 2; side++) {
        reaction.between[side] = id_or(materials, row->between[side], SILT_ANY_TAGGED);
        reaction.into[side] = id_or(materials, row->into[side], SILT_UNCHANGED);
        reaction.tags[side] = row->tags[side];
    }
    reaction.chance = row->chance;
    reaction.sides = row->sides ? row->sides : SILT_SIDE_ANY;
    if (sl_materials_find_reaction(materials, &reaction) < materials->reactions.count)
        return SILT_OK;
    return sl_materials_define_reaction(materials, heap, &reaction);
}

static silt_status make_room(materials *materials, heap *heap, const char *name, uint64_t missing)
{
    uint32_t reactions = materials->reactions.count;
    for (size_t i = 0; i < COUNT_OF(REACTIONS); i++)
        reactions += (preset_named(REACTIONS[i].owner) & missing) != 0;
    if (materials->count + (uint32_t)count_bits(missing) > SILT_MAX_MATERIALS)
        return FAIL(SILT_ERROR_LIMIT, "preset %s needs %d more materials, and a world holds at most %d", name,
                    count_bits(missing), SILT_MAX_MATERIALS);
    if (reactions > SILT_MAX_REACTIONS)
        return FAIL(SILT_ERROR_LIMIT, "preset %s needs %u more reactions, and a world holds at most %d", name,
                    reactions - materials->reactions.count, SILT_MAX_REACTIONS);
    return ARRAY_RESERVE(heap, materials->reactions, reactions) ? SILT_OK : FAIL_MEMORY();
}

static silt_status define_presets(materials *materials, uint64_t presets)
{
    EACH_BIT (index, presets) {
        const silt_material material = material_of(materials, &PRESETS[index]);
        TRY(sl_materials_define(materials, &material, NULL));
    }
    return SILT_OK;
}

silt_status sl_materials_add_preset(materials *materials, heap *heap, const char *name, uint32_t *id)
{
    if (!preset_named(name))
        return FAIL(SILT_ERROR_ARGUMENT, "there is no preset named %s", name);
    const uint64_t missing = missing_presets(materials, preset_named(name));
    TRY(make_room(materials, heap, name, missing));
    // The second pass fills in the products that the first has added.
    TRY(define_presets(materials, missing));
    TRY(define_presets(materials, missing));
    for (size_t i = 0; i < COUNT_OF(REACTIONS); i++)
        if (preset_named(REACTIONS[i].owner) & missing)
            TRY(add_reaction(materials, heap, &REACTIONS[i]));
    if (id)
        *id = id_or(materials, name, SILT_AIR);
    return SILT_OK;
}
