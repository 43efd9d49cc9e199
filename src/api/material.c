// The public functions of material.h.
#include "api/arguments.h"
#include "terrain/presets.h"
#include "terrain/write.h"

void silt_material_init(silt_material *material, size_t size, uint32_t kind)
{
    const silt_material defaults = sl_material_defaults(kind);
    sl_struct_out(material, size, &defaults, sizeof defaults);
}

silt_status silt_material_define(silt_world *world, const silt_material *material, uint32_t *id)
{
    ENTER(world);
    REQUIRE(material);
    materials *materials = &world->terrain.materials;
    const uint32_t count = materials->count;
    silt_material whole = sl_material_defaults(material->kind);
    TRY(sl_struct_in("material", &whole, sizeof whole, material));
    // A program with a shorter struct leaves alone the fields of an existing material that it does not know.
    uint32_t known;
    if (memchr(whole.name, 0, sizeof whole.name) && sl_materials_find(materials, whole.name, &known)) {
        whole = materials->defs[known];
        TRY(sl_struct_in("material", &whole, sizeof whole, material));
    }
    TRY(sl_materials_define(materials, &whole, id));
    // If an existing material has changed, pixels that were at rest may be able to move now.
    if (materials->count == count)
        sl_terrain_wake(&world->terrain, world->terrain.bounds);
    return SILT_OK;
}

silt_status silt_material_get(const silt_world *world, uint32_t id, silt_material *material, size_t size)
{
    REQUIRE(world);
    REQUIRE(material);
    TRY(sl_materials_check_id(&world->terrain.materials, "id", id));
    sl_struct_out(material, size, &world->terrain.materials.defs[id], sizeof *material);
    return SILT_OK;
}

silt_status silt_material_find(const silt_world *world, const char *name, uint32_t *id)
{
    REQUIRE(world);
    REQUIRE(name);
    REQUIRE(id);
    if (!sl_materials_find(&world->terrain.materials, name, id))
        return FAIL(SILT_ERROR_ARGUMENT, "there is no material named %s", name);
    return SILT_OK;
}

uint32_t silt_material_count(const silt_world *world)
{
    return world ? world->terrain.materials.count : 0;
}

silt_status silt_material_add_preset(silt_world *world, const char *name, uint32_t *id)
{
    ENTER(world);
    REQUIRE(name);
    materials *materials = &world->terrain.materials;
    const uint32_t reactions = materials->reactions.count;
    TRY(sl_materials_add_preset(materials, &world->heap, name, id));
    if (materials->reactions.count > reactions)
        sl_terrain_wake(&world->terrain, world->terrain.bounds);
    return SILT_OK;
}

const char *silt_material_preset_name(uint32_t index)
{
    return sl_preset_name(index);
}

void silt_reaction_init(silt_reaction *reaction, size_t size)
{
    sl_struct_out(reaction, size, &sl_default_reaction, sizeof sl_default_reaction);
}

silt_status silt_reaction_define(silt_world *world, const silt_reaction *reaction)
{
    ENTER(world);
    silt_reaction whole = sl_default_reaction;
    TRY(sl_struct_in("reaction", &whole, sizeof whole, reaction));
    TRY(sl_materials_define_reaction(&world->terrain.materials, &world->heap, &whole));
    sl_terrain_wake(&world->terrain, world->terrain.bounds);
    return SILT_OK;
}

uint32_t silt_reaction_count(const silt_world *world)
{
    return world ? world->terrain.materials.reactions.count : 0;
}

silt_status silt_reaction_get(const silt_world *world, uint32_t index, silt_reaction *reaction, size_t size)
{
    REQUIRE(world);
    REQUIRE(reaction);
    TRY(sl_check_range("index", index, 0, silt_reaction_count(world) - 1.0));
    sl_struct_out(reaction, size, &world->terrain.materials.reactions.at[index], sizeof *reaction);
    return SILT_OK;
}
