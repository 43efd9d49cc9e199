#include "terrain/builtin.h"

#include "base/error.h"

enum {
    GROUND = SILT_PIXEL_SOLID | SILT_PIXEL_DESTRUCTIBLE,
    FLUID = SILT_PIXEL_TRANSPARENT | SILT_PIXEL_DESTRUCTIBLE
};

#define SOLID .kind = SILT_KIND_SOLID, .heap_angle = 34
#define POWDER .kind = SILT_KIND_POWDER, .flags = GROUND, .friction = 0.6F
#define LIQUID .kind = SILT_KIND_LIQUID, .flags = FLUID, .heap_angle = 34
#define GAS .kind = SILT_KIND_GAS, .flags = FLUID, .heap_angle = 34

// clang-format off
static const silt_material MATERIALS[SILT_BUILTIN_MATERIALS] = {
    [SILT_AIR] = {.name = "air"},
    [SILT_DIRT] = {SOLID, .name = "dirt", .color = 0x7a5230, .color_noise = 0.1F, .flags = GROUND,
                   .density = 1.5F, .friction = 0.6F},
    [SILT_STONE] = {SOLID, .name = "stone", .color = 0x787c85, .color_noise = 0.08F, .flags = GROUND,
                    .density = 2.6F, .friction = 0.6F, .hardness = 0.5F},
    [SILT_STEEL] = {SOLID, .name = "steel", .color = 0x4d5c70, .color_noise = 0.03F, .flags = SILT_PIXEL_SOLID,
                    .density = 7.8F, .friction = 0.6F, .hardness = 1, .tags = SILT_TAG_METAL},
    [SILT_GLASS] = {SOLID, .name = "glass", .color = 0xa8dcdc, .flags = GROUND | SILT_PIXEL_TRANSPARENT,
                    .density = 2.5F, .friction = 0.6F},
    [SILT_WOOD] = {SOLID, .name = "wood", .color = 0xa06e3c, .color_noise = 0.1F, .flags = GROUND,
                   .density = 0.7F, .friction = 0.6F, .tags = SILT_TAG_ORGANIC,
                   .flammability = 0.15F, .burn_time = 0.16F, .smoke_fraction = 0.4F, .ash = SILT_EMBER},
    [SILT_ICE] = {SOLID, .name = "ice", .color = 0xbcdcff, .color_noise = 0.03F, .flags = GROUND,
                  .density = 0.92F, .friction = 0.02F, .tags = SILT_TAG_FROZEN},
    [SILT_SAND] = {POWDER, .name = "sand", .color = 0xe0c078, .color_noise = 0.1F, .density = 1.6F,
                   .heap_angle = 34},
    [SILT_GRAVEL] = {POWDER, .name = "gravel", .color = 0x968c82, .color_noise = 0.25F, .density = 1.8F,
                     .heap_angle = 42},
    [SILT_GUNPOWDER] = {POWDER, .name = "gunpowder", .color = 0x46424c, .color_noise = 0.25F, .density = 1.4F,
                        .heap_angle = 30, .blast_radius = 12, .flammability = 1},
    [SILT_WATER] = {LIQUID, .name = "water", .color = 0x3278dc, .density = 1, .tags = SILT_TAG_WATERY},
    [SILT_OIL] = {LIQUID, .name = "oil", .color = 0x5c4a22, .density = 0.8F, .viscosity = 0.3F,
                  .flammability = 0.8F, .burn_time = 1.5F, .smoke_fraction = 0.3F},
    [SILT_LAVA] = {LIQUID, .name = "lava", .color = 0xf0500f, .color_noise = 0.12F, .glow = 0.7F,
                   .density = 2.4F, .viscosity = 0.85F, .tags = SILT_TAG_HOT},
    [SILT_ACID] = {LIQUID, .name = "acid", .color = 0x82e632, .glow = 0.15F, .density = 1.2F, .viscosity = 0.1F},
    [SILT_STEAM] = {GAS, .name = "steam", .color = 0xc8d2dc, .color_noise = 0.05F, .density = 0.0006F,
                    .lifetime = 8, .decays_into = SILT_WATER},
    [SILT_SMOKE] = {GAS, .name = "smoke", .color = 0x55555a, .color_noise = 0.15F, .density = 0.0009F,
                    .lifetime = 2},
    [SILT_FIRE] = {GAS, .name = "fire", .color = 0xffa028, .color_noise = 0.25F, .glow = 1, .density = 0.0003F,
                   .lifetime = 0.5F, .tags = SILT_TAG_HOT},
    [SILT_EMBER] = {SOLID, .name = "ember", .color = 0xd23c14, .color_noise = 0.3F, .glow = 0.8F, .flags = GROUND,
                    .density = 0.5F, .friction = 0.6F, .lifetime = 2.5F, .decays_into = SILT_SMOKE,
                    .tags = SILT_TAG_HOT},
};

static const struct {
    uint32_t a, b, a_into, b_into;
    float chance;
} REACTIONS[] = {
    {SILT_FIRE,  SILT_WATER,     SILT_AIR,   SILT_WATER, 1},
    {SILT_FIRE,  SILT_ICE,       SILT_AIR,   SILT_WATER, 0.1F},
    {SILT_EMBER, SILT_AIR,       SILT_EMBER, SILT_FIRE,  0.15F},
    {SILT_EMBER, SILT_WATER,     SILT_STEAM, SILT_WATER, 1},
    {SILT_LAVA,  SILT_WATER,     SILT_STONE, SILT_STEAM, 0.5F},
    {SILT_LAVA,  SILT_ICE,       SILT_LAVA,  SILT_WATER, 0.2F},
    {SILT_ACID,  SILT_ANY_DESTRUCTIBLE, SILT_SMOKE, SILT_AIR, 0.08F},
};
// clang-format on

// Gives the default to those fields of a row above that it leaves out, and whose default is not 0.
static silt_material complete(silt_material material)
{
    const silt_material defaults = sl_material_defaults(material.kind);
    material.struct_size = defaults.struct_size;
    material.buoyancy = defaults.buoyancy;
    material.flame = defaults.flame;
    material.smoke = defaults.smoke;
    material.ash_fraction = defaults.ash_fraction;
    if (material.flammability == 0) {
        material.burn_time = defaults.burn_time;
        material.smoke_fraction = defaults.smoke_fraction;
    }
    return material;
}

silt_status sl_materials_add_builtins(materials *materials, heap *heap)
{
    for (uint32_t id = 0; id < SILT_BUILTIN_MATERIALS; id++) {
        materials->defs[id] = complete(MATERIALS[id]);
        materials->kinds[id] = (uint8_t)MATERIALS[id].kind;
    }
    materials->count = SILT_BUILTIN_MATERIALS;
    for (size_t i = 0; i < COUNT_OF(REACTIONS); i++) {
        const silt_reaction reaction = {.struct_size = sizeof reaction,
                                        .between = {REACTIONS[i].a, REACTIONS[i].b},
                                        .into = {REACTIONS[i].a_into, REACTIONS[i].b_into},
                                        .chance = REACTIONS[i].chance,
                                        .sides = SILT_SIDE_ANY};
        TRY(sl_materials_define_reaction(materials, heap, &reaction));
    }
    return SILT_OK;
}
