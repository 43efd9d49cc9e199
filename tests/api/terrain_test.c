// The checks of the arguments that edit the terrain and define its materials.
#include "support/checks.h"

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

TestSuite(terrain_arguments, .init = create, .fini = destroy);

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

static silt_brush brush_of(uint32_t material)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    return brush;
}

Test(terrain_arguments, wild_numbers_are_refused)
{
    const silt_brush brush = brush_of(SILT_DIRT);
    for (size_t i = 0; i < LENGTH(WILD); i++) {
        silt_brush wild = brush;
        wild.fill = WILD[i];
        REFUSED(world, silt_terrain_paint_rect(world, whole(world), &wild), "fill");
        REFUSED(world, silt_terrain_paint_circle(world, (silt_point){WILD[i], 5}, 5, &brush), "center");
        REFUSED(world, silt_terrain_paint_circle(world, (silt_point){5, 5}, WILD[i], &brush), "radius");
        REFUSED(world, silt_terrain_dig(world, (silt_point){5, WILD[i]}, 5), "center");
        REFUSED(world, silt_terrain_dig(world, (silt_point){5, 5}, WILD[i]), "radius");
    }
    run(world, 1);
}

Test(terrain_arguments, bad_edits_are_refused)
{
    const silt_rect two = {0, 0, 2, 1};
    silt_brush brush = brush_of(SILT_DIRT);
    silt_pixel pixels[] = {{.material = SILT_DIRT}, {.material = SILT_BUILTIN_MATERIALS}};
    REFUSED(world, silt_terrain_paint_rect(world, (silt_rect){0, 0, -1, 5}, &brush), "width");
    REFUSED(world, silt_terrain_paint_rect(world, (silt_rect){INT32_MAX, 0, INT32_MAX, 5}, &brush), "x");
    REFUSED(world, silt_terrain_paint_rect(world, two, NULL), "brush");
    REFUSED(world, silt_terrain_paint_rect(NULL, two, &brush), "world");
    REFUSED(world, silt_terrain_paint_rect(world, two, &(silt_brush){.material = SILT_DIRT}), "struct_size");
    REFUSED(world, silt_terrain_dig(world, (silt_point){5, 5}, -1), "radius");
    REFUSED(world, silt_terrain_write(world, two, pixels, sizeof pixels), "(1, 0)");
    REFUSED(world, silt_terrain_read(world, two, pixels, sizeof pixels - 1), "pitch");
    REFUSED(world, silt_terrain_read(world, two, NULL, sizeof pixels), "pixels");
    REFUSED(world, silt_terrain_take_changes(world, NULL, 1, &(uint32_t){0}), "rects");
    brush.set_flags = SILT_PIXEL_FLAGS + 1;
    REFUSED(world, silt_terrain_paint_rect(world, two, &brush), "set_flags");
    brush = brush_of(SILT_BUILTIN_MATERIALS);
    REFUSED(world, silt_terrain_paint_rect(world, two, &brush), "material");
}

Test(terrain_arguments, bad_definitions_are_refused)
{
    silt_material material = slime();
    material.decays_into = 200;
    REFUSED(world, silt_material_define(world, &material, NULL), "decays_into");
    material = slime();
    memcpy(material.name, "sand", sizeof "sand");
    REFUSED(world, silt_material_define(world, &material, NULL), "kind");
    memcpy(material.name, "air", sizeof "air");
    REFUSED(world, silt_material_define(world, &material, NULL), "air");
    memset(material.name, 'x', sizeof material.name);
    REFUSED(world, silt_material_define(world, &material, NULL), "name");
    material.name[0] = 0;
    REFUSED(world, silt_material_define(world, &material, NULL), "name");
    material = slime();
    material.kind = SILT_KIND_AIR;
    REFUSED(world, silt_material_define(world, &material, NULL), "kind");
    REFUSED(world, silt_material_define(world, NULL, NULL), "material");
    REFUSED(world, silt_material_get(world, SILT_BUILTIN_MATERIALS, &material, sizeof material), "id");
}

Test(terrain_arguments, bad_reactions_are_refused)
{
    silt_reaction reaction = reaction_between(SILT_SAND, 99);
    REFUSED(world, silt_reaction_define(world, &reaction), "between");
    reaction = reaction_between(SILT_AIR, SILT_AIR);
    REFUSED(world, silt_reaction_define(world, &reaction), "air");
    reaction = reaction_between(SILT_SAND, SILT_WATER);
    reaction.into[1] = SILT_ANY_DESTRUCTIBLE;
    REFUSED(world, silt_reaction_define(world, &reaction), "into");
    reaction.into[1] = SILT_AIR;
    const float chances[] = {-0.01F, 1.01F, NAN, INFINITY};
    for (size_t i = 0; i < LENGTH(chances); i++) {
        reaction.chance = chances[i];
        REFUSED(world, silt_reaction_define(world, &reaction), "chance");
    }
    REFUSED(world, silt_reaction_get(world, silt_reaction_count(world), &reaction, sizeof reaction), "index");
}
