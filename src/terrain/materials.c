#include "terrain/materials.h"

#include "base/check.h"
#include "base/error.h"
#include "base/random.h"

#include <string.h>

silt_material sl_material_defaults(uint32_t kind)
{
    const bool is_ground = kind == SILT_KIND_SOLID || kind == SILT_KIND_POWDER;
    const float condensed_density = is_ground ? 2 : 1; // relative to water
    return (silt_material){
        .struct_size = sizeof(silt_material),
        .kind = kind,
        .color = 0x808080,
        .flags = SILT_PIXEL_DESTRUCTIBLE | (is_ground ? SILT_PIXEL_SOLID : SILT_PIXEL_TRANSPARENT),
        .color_noise = is_ground ? 0.1F : 0,
        .density = kind == SILT_KIND_GAS ? 0.001F : condensed_density,
        .friction = is_ground ? 0.6F : 0,
        .heap_angle = 34,
        .buoyancy = 1,
        .burn_time = 1,
        .flame = SILT_FIRE,
        .smoke = SILT_SMOKE,
        .smoke_fraction = 0.2F,
        .ash_fraction = 1,
    };
}

const silt_reaction sl_default_reaction = {
    .struct_size = sizeof(silt_reaction), .chance = 1, .sides = SILT_SIDE_ANY};

static int fold_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool sl_names_match(const char *a, const char *b)
{
    while (*a && fold_case(*a) == fold_case(*b))
        a++, b++;
    return !*a && !*b;
}

bool sl_materials_find(const materials *materials, const char *name, uint32_t *id)
{
    for (uint32_t i = 0; i < materials->count; i++) {
        if (sl_names_match(materials->defs[i].name, name)) {
            *id = i;
            return true;
        }
    }
    return false;
}

silt_status sl_materials_check_id(const materials *materials, const char *name, uint32_t id)
{
    if (id < materials->count)
        return SILT_OK;
    return FAIL(SILT_ERROR_ARGUMENT, "%s is %u, and there are only %u materials", name, id, materials->count);
}

static silt_status check_properties(const silt_material *material)
{
    TRY(sl_check_range("kind", material->kind, SILT_KIND_SOLID, SILT_KIND_GAS));
    TRY(sl_check_range("color", material->color, 0, 0xffffff));
    TRY(sl_check_range("flags", material->flags, 0, SILT_PIXEL_FLAGS));
    TRY(sl_check_range("color_noise", material->color_noise, 0, 1));
    TRY(sl_check_range("glow", material->glow, 0, 1));
    TRY(sl_check_range("density", material->density, 1e-6F, 1000));
    TRY(sl_check_range("friction", material->friction, 0, 100));
    TRY(sl_check_range("restitution", material->restitution, 0, 1));
    TRY(sl_check_range("hardness", material->hardness, 0, 1));
    TRY(sl_check_range("viscosity", material->viscosity, 0, 1));
    TRY(sl_check_range("heap_angle", material->heap_angle, 10, 60));
    TRY(sl_check_range("blast_radius", material->blast_radius, 0, 256));
    return sl_check_range("lifetime", material->lifetime, 0, 3600);
}

static silt_status check_gas(const materials *materials, const char *name, uint32_t id)
{
    TRY(sl_materials_check_id(materials, name, id));
    if (id == SILT_AIR || materials->kinds[id] == SILT_KIND_GAS)
        return SILT_OK;
    return FAIL(SILT_ERROR_ARGUMENT, "%s is %s, and must be a gas or air", name, materials->defs[id].name);
}

static silt_status check_burning(const materials *materials, const silt_material *material)
{
    TRY(sl_check_range("flammability", material->flammability, 0, 1));
    TRY(sl_check_range("burn_time", material->burn_time, 0, 3600));
    TRY(sl_check_range("smoke_fraction", material->smoke_fraction, 0, 1));
    TRY(sl_check_range("ash_fraction", material->ash_fraction, 0, 1));
    TRY(check_gas(materials, "flame", material->flame));
    TRY(check_gas(materials, "smoke", material->smoke));
    return sl_materials_check_id(materials, "ash", material->ash);
}

static silt_status check_material(const materials *materials, const silt_material *material, uint32_t id)
{
    if (id == SILT_AIR)
        return FAIL(SILT_ERROR_ARGUMENT, "it cannot be changed");
    if (id == SILT_MAX_MATERIALS)
        return FAIL(SILT_ERROR_LIMIT, "a world holds at most %d materials, %d of them built in",
                    SILT_MAX_MATERIALS, SILT_BUILTIN_MATERIALS);
    if (id < materials->count && material->kind != materials->kinds[id])
        return FAIL(SILT_ERROR_ARGUMENT, "it exists already, and its kind cannot change");
    TRY(check_properties(material));
    TRY(sl_check_range("buoyancy", material->buoyancy, -1, 1));
    TRY(sl_check_range("fall_speed", material->fall_speed, 0, 60));
    TRY(check_burning(materials, material));
    return sl_materials_check_id(materials, "decays_into", material->decays_into);
}

silt_status sl_materials_define(materials *materials, const silt_material *material, uint32_t *id)
{
    const size_t length = strnlen(material->name, sizeof material->name);
    if (length == 0 || length == sizeof material->name)
        return FAIL(SILT_ERROR_ARGUMENT, "a material's name must have 1 to %d bytes",
                    SILT_MATERIAL_NAME_SIZE - 1);
    uint32_t index = materials->count;
    const bool known = sl_materials_find(materials, material->name, &index);
    const silt_status status = check_material(materials, material, index);
    if (status != SILT_OK)
        return FAIL(status, "material %s: %s", material->name, sl_error_message());

    // The first spelling stays, and the bytes after it are zeroed because the table is hashed.
    silt_material stored = *material;
    if (known)
        memcpy(stored.name, materials->defs[index].name, sizeof stored.name);
    memset(stored.name + length, 0, sizeof stored.name - length);
    materials->defs[index] = stored;
    materials->kinds[index] = (uint8_t)stored.kind;
    materials->count += !known;
    materials->revision++;
    if (id)
        *id = index;
    return SILT_OK;
}

static silt_status check_side(const materials *materials, const silt_reaction *reaction, int side)
{
    const uint32_t between = reaction->between[side];
    if (between == SILT_ANY_TAGGED && reaction->tags[side] == 0)
        return FAIL(SILT_ERROR_ARGUMENT, "tags: a side that is SILT_ANY_TAGGED needs at least one tag");
    if (between != SILT_ANY_TAGGED && reaction->tags[side] != 0)
        return FAIL(SILT_ERROR_ARGUMENT, "tags: only a side that is SILT_ANY_TAGGED may have any");
    if (between != SILT_ANY_TAGGED && (side == 0 || between != SILT_ANY_DESTRUCTIBLE))
        TRY(sl_materials_check_id(materials, "between", between));
    return reaction->into[side] == SILT_UNCHANGED
               ? SILT_OK
               : sl_materials_check_id(materials, "into", reaction->into[side]);
}

static silt_status check_reaction(const materials *materials, const silt_reaction *reaction)
{
    TRY(check_side(materials, reaction, 0));
    TRY(check_side(materials, reaction, 1));
    if (reaction->between[0] == SILT_AIR &&
        (reaction->between[1] == SILT_AIR || reaction->between[1] == SILT_ANY_DESTRUCTIBLE))
        return FAIL(SILT_ERROR_ARGUMENT,
                    "between: air can only react with a tag, or with one named material other than air");
    TRY(sl_check_range("sides", reaction->sides, 1, SILT_SIDE_ANY));
    return sl_check_range("chance", reaction->chance, 0, 1);
}

static bool same_side(const silt_reaction *a, int a_side, const silt_reaction *b, int b_side)
{
    return a->between[a_side] == b->between[b_side] && a->tags[a_side] == b->tags[b_side];
}

uint32_t sl_materials_find_reaction(const materials *materials, const silt_reaction *reaction)
{
    uint32_t index = 0;
    for (; index < materials->reactions.count; index++) {
        const silt_reaction *known = &materials->reactions.at[index];
        if ((same_side(known, 0, reaction, 0) && same_side(known, 1, reaction, 1)) ||
            (same_side(known, 0, reaction, 1) && same_side(known, 1, reaction, 0)))
            break;
    }
    return index;
}

silt_status sl_materials_define_reaction(materials *materials, heap *heap, const silt_reaction *reaction)
{
    TRY(check_reaction(materials, reaction));
    const uint32_t index = sl_materials_find_reaction(materials, reaction);
    if (index == SILT_MAX_REACTIONS)
        return FAIL(SILT_ERROR_LIMIT, "a world holds at most %d reactions", SILT_MAX_REACTIONS);
    if (index == materials->reactions.count && !ARRAY_RESIZE(heap, materials->reactions, index + 1))
        return FAIL_MEMORY();
    materials->reactions.at[index] = *reaction;
    materials->revision++;
    return SILT_OK;
}

pixel sl_material_pixel(const materials *materials, uint32_t id, cell at)
{
    if (id == SILT_AIR)
        return (pixel){0, SILT_AIR};
    const silt_material *material = &materials->defs[id];
    // The noise runs from -128 to 127, and a brightness of 256 leaves the colour as it is.
    const int32_t noise =
        (int32_t)(random_at(hash_mix(id), at.x & (TILE - 1), at.y & (TILE - 1)) & 0xff) - 128;
    const int32_t brightness = 256 + noise * (int32_t)(material->color_noise * 256) / 128;
    uint32_t packed_color = material->flags << PACKED_FLAGS_SHIFT;
    for (int shift = 0; shift < 24; shift += 8) {
        const int32_t channel = (int32_t)(material->color >> (16 - shift) & 0xff);
        packed_color |= (uint32_t)min_i(channel * brightness / 256, 255) << shift;
    }
    return (pixel){packed_color, id};
}
