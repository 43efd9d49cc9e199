// Burning as a property, explosives, tags, directed reactions and the presets.
#include "support/checks.h"

#include <stdio.h>

static silt_world *world;

static void create(void)
{
    world = new_world(300, 200);
}

static void destroy(void)
{
    silt_world_destroy(world);
}

TestSuite(burning, .init = create, .fini = destroy);

static silt_material material_of(uint32_t id)
{
    silt_material material;
    OK(silt_material_get(world, id, &material, sizeof material));
    return material;
}

static uint32_t preset(const char *name)
{
    uint32_t id = 0;
    OK(silt_material_add_preset(world, name, &id));
    return id;
}

static uint32_t define_fuel(uint32_t kind, float burn_time, uint32_t ash)
{
    const uint32_t id = define(world, "fuel", kind, 1);
    silt_material fuel = material_of(id);
    fuel.flammability = 0.6F;
    fuel.burn_time = burn_time;
    fuel.ash = ash;
    OK(silt_material_define(world, &fuel, NULL));
    return id;
}

static uint32_t define_tagged(const char *name, uint32_t tags)
{
    const uint32_t id = define(world, name, SILT_KIND_SOLID, 1);
    silt_material material = material_of(id);
    material.tags = tags;
    OK(silt_material_define(world, &material, NULL));
    return id;
}

static silt_reaction reaction_of(uint32_t a, uint32_t b, uint32_t a_into, uint32_t b_into)
{
    return (silt_reaction){sizeof(silt_reaction), {a, b}, {a_into, b_into}, 1, .sides = SILT_SIDE_ANY};
}

static uint64_t carried(uint32_t material)
{
    silt_tally tally;
    OK(silt_particles_count(world, whole(world), NULL, &tally));
    return tally.pixels[material];
}

Test(burning, a_fuel_lasts_its_burn_time_and_leaves_its_share_of_ash)
{
    silt_material fuel = material_of(define_fuel(SILT_KIND_SOLID, 0.5F, SILT_GLASS));
    fuel.ash_fraction = 0.25F;
    uint32_t id;
    OK(silt_material_define(world, &fuel, &id));
    const uint32_t stove = define_tagged("stove", SILT_TAG_HOT);
    for (int32_t y = 0; y < 60; y += 3) {
        paint(world, id, 0, y, 300, 1);
        paint(world, stove, 0, y + 1, 300, 1);
        paint(world, SILT_STEEL, 0, y + 2, 300, 1);
    }
    // Flames on the rest of the row would hurry it.
    fuel.flame = SILT_AIR;
    OK(silt_material_define(world, &fuel, NULL));
    run(world, RATE / 2);
    const int burnt = 6000 - count_of(world, id);
    NEAR(burnt, 6000 * (1 - exp(-1)), 150);
    NEAR(count_of(world, SILT_GLASS), burnt / 4.0, 100);
}

Test(burning, oil_burns_from_its_surface_with_smoke_and_then_all_sleeps)
{
    paint(world, SILT_STEEL, 80, 0, 1, 200);
    paint(world, SILT_OIL, 0, 190, 80, 10);
    paint(world, SILT_FIRE, 36, 186, 8, 4);
    run(world, 4 * RATE);
    cr_assert_eq(count_in(world, SILT_OIL, (silt_rect){0, 197, 80, 3}).count, 240);
    cr_assert(count_of(world, SILT_OIL) < 750 && count_of(world, SILT_SMOKE) > 100);
    run_until_rest(world, 60 * RATE);
    cr_assert_lt(count_of(world, SILT_OIL), 80);
}

Test(burning, a_fuel_burns_with_its_own_flame_as_a_shape)
{
    silt_material fuel = material_of(define_fuel(SILT_KIND_SOLID, 0.3F, SILT_AIR));
    fuel.flame = preset("blue_fire");
    silt_shape_def shape;
    silt_shape_def_init(&shape, sizeof shape);
    shape.width = shape.height = 16;
    OK(silt_material_define(world, &fuel, &shape.material));
    const silt_body_def def = ball(100, 192, 1);
    silt_body body;
    OK(silt_shape_create(world, &def, &shape, &body));
    paint(world, SILT_FIRE, 86, 184, 6, 16);
    run(world, RATE);
    cr_assert_gt(count_of(world, fuel.flame), 10);
    run_until_rest(world, 40 * RATE);
    cr_assert_not(silt_body_exists(world, body));
}

Test(burning, oil_burns_as_particles)
{
    silt_world_config config = config_for(80, 120);
    config.settle = 0;
    silt_world_destroy(world);
    world = world_from(&config, 1);
    OK(silt_particles_fill(world, (silt_rect){0, 108, 80, 12}, SILT_OIL, (silt_vec){0, 0}, NULL));
    paint(world, SILT_FIRE, 20, 104, 40, 10);
    run(world, 5 * RATE);
    cr_assert_lt(carried(SILT_OIL), 80 * 12 - 60);
    cr_assert_gt(count_of(world, SILT_FIRE), 50);
}

Test(burning, flames_in_splashing_oil_need_room)
{
    paint(world, SILT_STEEL, 80, 0, 1, 200);
    OK(silt_particles_fill(world, (silt_rect){0, 170, 80, 30}, SILT_OIL, (silt_vec){0, 0}, NULL));
    OK(silt_particles_fill(world, (silt_rect){20, 150, 40, 20}, SILT_FIRE, (silt_vec){0, 300}, NULL));
    for (int step = 0; step < 2 * RATE; step++) {
        run(world, 1);
        cr_assert_lt(carried(SILT_FIRE) + carried(SILT_SMOKE), UINT64_C(80) * 30, "step %d", step);
    }
    cr_assert_gt(count_of(world, SILT_FIRE), 50);
}

Test(burning, a_named_reaction_or_no_flammability_makes_wood_fireproof)
{
    silt_material wood = material_of(SILT_WOOD);
    silt_reaction off = reaction_of(SILT_FIRE, SILT_WOOD, SILT_FIRE, SILT_WOOD);
    off.chance = 0;
    OK(silt_reaction_define(world, &off));
    paint(world, SILT_WOOD, 0, 190, 100, 10);
    paint(world, SILT_FIRE, 0, 186, 100, 4);
    run_until_rest(world, 3 * RATE);
    wood.flammability = 0;
    OK(silt_material_define(world, &wood, NULL));
    paint(world, SILT_LAVA, 0, 186, 100, 4);
    run(world, RATE);
    cr_assert_eq(count_of(world, SILT_WOOD), 1000);
}

Test(burning, a_struct_of_the_first_release_leaves_the_burning_alone)
{
    silt_material wood;
    OK(silt_material_get(world, SILT_WOOD, &wood, offsetof(silt_material, tags)));
    wood.density = 0.5F;
    OK(silt_material_define(world, &wood, NULL));
    cr_assert(material_of(SILT_WOOD).density == 0.5F && material_of(SILT_WOOD).ash == SILT_EMBER);
}

Test(burning, each_wrong_property_or_side_is_named)
{
    const silt_material oil = material_of(SILT_OIL);
    silt_material material;
    const struct {
        const char *name;
        float *field, over;
    } properties[] = {
        {"buoyancy", &material.buoyancy, -1.1F},           {"fall_speed", &material.fall_speed, 61},
        {"flammability", &material.flammability, 1.1F},    {"burn_time", &material.burn_time, -1},
        {"smoke_fraction", &material.smoke_fraction, NAN}, {"ash_fraction", &material.ash_fraction, 2}};
    for (size_t i = 0; i < LENGTH(properties); i++) {
        material = oil;
        *properties[i].field = properties[i].over;
        REFUSED(world, silt_material_define(world, &material, NULL), properties[i].name);
    }
    material = oil;
    material.flame = SILT_SAND;
    REFUSED(world, silt_material_define(world, &material, NULL), "flame");
    material = oil;
    material.ash = 200;
    REFUSED(world, silt_material_define(world, &material, NULL), "ash");

    silt_reaction reaction = reaction_of(SILT_ANY_TAGGED, SILT_SAND, SILT_AIR, SILT_AIR);
    REFUSED(world, silt_reaction_define(world, &reaction), "tags");
    reaction.tags[0] = SILT_TAG_HOT;
    reaction.sides = 0;
    REFUSED(world, silt_reaction_define(world, &reaction), "sides");
}

Test(burning, a_crater_grows_with_its_heap_of_gunpowder)
{
    int removed[2];
    for (int i = 0; i < 2; i++) {
        const int32_t width = i ? 120 : 30;
        OK(silt_particles_drain(world, whole(world), NULL));
        paint(world, SILT_AIR, 0, 0, 300, 100);
        paint(world, SILT_DIRT, 0, 100, 300, 100);
        paint(world, SILT_GUNPOWDER, 150 - width / 2, 90, width, 10);
        paint(world, SILT_FIRE, 149, 89, 2, 1);
        run(world, RATE / 2);
        removed[i] = 30000 - count_in(world, SILT_DIRT, (silt_rect){0, 100, 300, 100}).count;
        cr_assert_gt(removed[i], 10 * width);
    }
    cr_assert_gt(removed[1], 2 * removed[0]);
}

Test(burning, a_blast_leaves_fire_and_smoke_on_its_own_side_of_a_wall)
{
    paint_diamond(world, 150, 100, 20);
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, (silt_point){150, 100}, 40);
    blast.fire = 1.5F;
    REFUSED(world, silt_explode(world, &blast, NULL, NULL, 0, 0, NULL), "fire");
    blast.fire = 0.02F;
    blast.smoke = 0.04F;
    OK(silt_explode(world, &blast, NULL, NULL, 0, 0, NULL));
    NEAR(carried(SILT_FIRE), 0.02 * M_PI * 1600, 4);
    NEAR(carried(SILT_SMOKE), 0.04 * M_PI * 1600, 4);
    run(world, RATE);
    const census smoke = count_in(world, SILT_SMOKE, whole(world));
    cr_assert(smoke.count > 150 && smoke.top >= 80 && smoke.left >= 130 && smoke.right <= 170);
    run_until_rest(world, 6 * RATE);
}

Test(burning, a_blast_cuts_the_joints_that_pass_through_it_if_asked)
{
    silt_joint ropes[2];
    for (int i = 0; i < 2; i++) {
        silt_joint_def def;
        silt_joint_def_init(&def, sizeof def, SILT_JOINT_ROPE);
        def.body = add(world, ball(100 + 30 * i, 180, 3));
        def.anchor = (silt_point){100 + 30 * i, 10};
        OK(silt_joint_create(world, &def, &ropes[i]));
    }
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, (silt_point){108, 90}, 20);
    OK(silt_explode(world, &blast, NULL, NULL, 0, 0, NULL));
    cr_assert(silt_joint_exists(world, ropes[0]));
    blast.cut = 1;
    OK(silt_explode(world, &blast, NULL, NULL, 0, 0, NULL));
    cr_assert(!silt_joint_exists(world, ropes[0]) && silt_joint_exists(world, ropes[1]));
    run(world, 1);
    silt_event event;
    OK(silt_event_get(world, 0, &event, sizeof event));
    cr_assert(event.kind == SILT_EVENT_JOINT_BROKEN && event.joint == ropes[0]);
}

Test(burning, a_tagged_reaction_serves_all_that_have_its_tags_unless_they_are_named)
{
    const uint32_t both = SILT_TAG_USER | SILT_TAG_METAL;
    silt_reaction reaction = reaction_of(SILT_GLASS, SILT_ANY_TAGGED, SILT_UNCHANGED, SILT_STONE);
    reaction.tags[1] = both;
    OK(silt_reaction_define(world, &reaction));
    const uint32_t ids[] = {define_tagged("a", both), define_tagged("b", both | SILT_TAG_FROZEN),
                            define_tagged("c", SILT_TAG_USER), define_tagged("d", both)};
    reaction = reaction_of(ids[3], SILT_GLASS, SILT_DIRT, SILT_GLASS);
    OK(silt_reaction_define(world, &reaction));
    paint(world, SILT_GLASS, 0, 1, 4, 1);
    for (int32_t i = 0; i < 4; i++)
        paint(world, ids[i], i, 0, 1, 1);
    run_until_rest(world, 10);
    const uint32_t expected[] = {SILT_STONE, SILT_STONE, ids[2], SILT_DIRT};
    for (int32_t i = 0; i < 4; i++)
        cr_assert(pixel_at(world, i, 0).material == expected[i] &&
                  pixel_at(world, i, 1).material == SILT_GLASS);
}

Test(burning, a_directed_reaction_goes_only_its_own_way_whichever_side_is_named_first)
{
    const uint32_t vine = define_tagged("vine", 0);
    const int32_t offsets[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    for (int i = 0; i < 8; i++) {
        silt_reaction reaction =
            i < 4 ? reaction_of(vine, SILT_AIR, vine, vine) : reaction_of(SILT_AIR, vine, vine, vine);
        reaction.sides = 1U << (i < 4 ? i : (i + 2) % 4);
        OK(silt_reaction_define(world, &reaction));
        paint(world, SILT_AIR, 0, 0, 300, 200);
        paint(world, vine, 128, 64, 1, 1);
        run(world, 10);
        cr_assert_eq(count_of(world, vine), 11);
        cr_assert_eq(pixel_at(world, 128 + 10 * offsets[i % 4][0], 64 + 10 * offsets[i % 4][1]).material,
                     vine);
    }
}

Test(burning, every_preset_is_added_once_and_comes_to_rest_alone)
{
    REFUSED(world, silt_material_add_preset(world, "cheese", NULL), "cheese");
    REFUSED(world, silt_material_add_preset(world, NULL, NULL), "name");
    uint32_t count = 0;
    for (const char *name; (name = silt_material_preset_name(count)); count++) {
        const uint32_t id = preset(name);
        const uint64_t hash = silt_world_hash(world);
        cr_assert(preset(name) == id && silt_world_hash(world) == hash);
        cr_assert_str_eq(material_of(id).name, name);
        paint(world, SILT_STEEL, 10 * (int32_t)count + 9, 0, 1, 200);
        paint(world, id, 10 * (int32_t)count, 190, 9, 1);
    }
    cr_assert(count >= 20 && silt_material_count(world) == SILT_BUILTIN_MATERIALS + count);
    run_until_rest(world, 400 * RATE);
}

Test(burning, a_preset_that_does_not_fit_adds_nothing)
{
    while (silt_material_count(world) < SILT_MAX_MATERIALS - 2) {
        char name[SILT_MATERIAL_NAME_SIZE];
        (void)snprintf(name, sizeof name, "filler %u", silt_material_count(world));
        define(world, name, SILT_KIND_SOLID, 1);
    }
    REFUSED_WITH(world, silt_material_add_preset(world, "coal", NULL), SILT_ERROR_LIMIT, "coal");
}

Test(burning, seeds_grow_up_icicles_hang_down_and_a_fuse_burns_under_water)
{
    paint(world, SILT_DIRT, 0, 190, 100, 10);
    paint(world, SILT_STONE, 0, 50, 200, 4);
    paint(world, SILT_STEEL, 200, 0, 1, 200);
    paint(world, preset("seed"), 20, 189, 60, 1);
    paint(world, preset("icicle"), 120, 54, 60, 1);
    paint(world, SILT_WATER, 201, 180, 99, 20);
    paint(world, preset("fuse"), 250, 170, 2, 30);
    paint(world, SILT_FIRE, 248, 168, 6, 2);
    run_until_rest(world, 120 * RATE);
    const census plant = count_in(world, preset("plant"), whole(world)),
                 ice = count_in(world, SILT_ICE, whole(world));
    cr_assert(plant.top < 175 && plant.left >= 19 && plant.right <= 81 &&
              count_of(world, preset("flower")) > 30);
    cr_assert(ice.top == 54 && ice.bottom > 68 && ice.left == 120 && ice.right <= 180);
    cr_assert_eq(count_of(world, preset("fuse")), 0);
}
