// The tables of materials and reactions.
#include "support/checks.h"

#include <stdio.h>
#include <string.h>

static silt_world *world;

static void create(void)
{
    world = new_cells(64, 64);
}

static void destroy(void)
{
    silt_world_destroy(world);
}

TestSuite(materials, .init = create, .fini = destroy);

static silt_material slime(void)
{
    silt_material material;
    silt_material_init(&material, sizeof material, SILT_KIND_LIQUID);
    memcpy(material.name, "Slime", sizeof "Slime");
    return material;
}

static silt_reaction reaction_between(uint32_t a, uint32_t b)
{
    silt_reaction reaction;
    silt_reaction_init(&reaction, sizeof reaction);
    reaction.between[0] = a;
    reaction.between[1] = b;
    return reaction;
}

Test(materials, a_new_one_is_found_in_any_case_and_paints_its_colour)
{
    silt_material material = slime();
    material.color = 0x123456;
    uint32_t id = 0, found = 0;
    OK(silt_material_define(world, &material, &id));
    OK(silt_material_find(world, "sLIME", &found));
    cr_assert(id == SILT_BUILTIN_MATERIALS && found == id && silt_material_count(world) == id + 1);
    paint(world, id, 5, 5, 1, 1);
    const silt_pixel pixel = pixel_at(world, 5, 5), expected = {0x12, 0x34, 0x56, material.flags, id};
    cr_assert_arr_eq(&pixel, &expected, sizeof pixel);
    REFUSED(world, silt_material_find(world, "slim", &found), "slim");
}

Test(materials, the_built_in_ones_pass_through_the_public_tables_unchanged)
{
    const uint64_t hash = silt_world_hash(world);
    for (uint32_t id = SILT_AIR + 1; id < SILT_BUILTIN_MATERIALS; id++) {
        silt_material material;
        uint32_t again = 0;
        OK(silt_material_get(world, id, &material, sizeof material));
        OK(silt_material_define(world, &material, &again));
        cr_assert_eq(again, id);
    }
    for (uint32_t i = 0; i < silt_reaction_count(world); i++) {
        silt_reaction reaction;
        OK(silt_reaction_get(world, i, &reaction, sizeof reaction));
        OK(silt_reaction_define(world, &reaction));
    }
    cr_assert_eq(silt_world_hash(world), hash);
}

Test(materials, each_property_out_of_range_is_named)
{
    silt_material material;
    const struct {
        const char *name;
        float *field, over;
    } properties[] = {
        {"color_noise", &material.color_noise, 1.1F},
        {"glow", &material.glow, 1.1F},
        {"density", &material.density, 0},
        {"friction", &material.friction, -1},
        {"restitution", &material.restitution, 1.1F},
        {"hardness", &material.hardness, 1.1F},
        {"viscosity", &material.viscosity, 1.1F},
        {"heap_angle", &material.heap_angle, 61},
        {"lifetime", &material.lifetime, 3601},
        {"blast_radius", &material.blast_radius, 257},
    };
    for (size_t p = 0; p < LENGTH(properties); p++) {
        for (size_t i = 0; i <= LENGTH(WILD); i++) {
            material = slime();
            *properties[p].field = i < LENGTH(WILD) ? WILD[i] : properties[p].over;
            REFUSED(world, silt_material_define(world, &material, NULL), properties[p].name);
            cr_assert_not_null(strstr(silt_error_message(), "Slime"));
        }
    }
}

Test(materials, the_tables_fill_to_their_limits_and_no_further)
{
    for (uint32_t id = SILT_BUILTIN_MATERIALS; id < SILT_MAX_MATERIALS; id++) {
        char name[SILT_MATERIAL_NAME_SIZE];
        (void)snprintf(name, sizeof name, "dust %u", id);
        cr_assert_eq(define(world, name, SILT_KIND_POWDER, 2), id);
    }
    const silt_material material = slime();
    REFUSED_WITH(world, silt_material_define(world, &material, NULL), SILT_ERROR_LIMIT, "Slime");

    silt_reaction reaction;
    for (uint32_t i = 0; silt_reaction_count(world) < SILT_MAX_REACTIONS; i++) {
        reaction = reaction_between(255 - i / 100, 100 + i % 100);
        OK(silt_reaction_define(world, &reaction));
    }
    const silt_reaction extra = reaction_between(SILT_SAND, SILT_GRAVEL);
    REFUSED_WITH(world, silt_reaction_define(world, &extra), SILT_ERROR_LIMIT, "4096");

    paint(world, reaction.between[0], 5, 63, 1, 1);
    paint(world, reaction.between[1], 6, 63, 1, 1);
    paint(world, 255, 40, 0, 1, 1);
    run_until_rest(world, 100);
    cr_assert_eq(count_of(world, SILT_AIR), 64 * 64 - 1);
    cr_assert_eq(pixel_at(world, 40, 63).material, 255);
}
