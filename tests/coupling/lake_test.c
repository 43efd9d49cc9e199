// Bodies in pixel liquid: where the liquid goes, and what it holds up.
#include "support/checks.h"

static silt_body add_kinematic(silt_world *world, silt_body_def def, silt_vec velocity)
{
    def.type = SILT_BODY_KINEMATIC;
    def.velocity = velocity;
    return add(world, def);
}

Test(lake, level_rises_by_what_a_large_body_displaces)
{
    silt_world *world = new_cells(300, 300);
    paint(world, SILT_WATER, 0, 150, 300, 150);
    silt_body_def def = ball(150, 80, 50);
    def.density = 3;
    add(world, def);
    run_until_rest(world, 20 * RATE);
    const census water = count_in(world, SILT_WATER, whole(world));
    cr_assert_eq(water.count, 300 * 150);
    NEAR(water.top, 150 - M_PI * 50 * 50 / 300, 1.5);
    silt_world_destroy(world);
}

Test(lake, piston_raises_the_other_arm_of_a_pipe)
{
    silt_world *world = new_cells(81, 240);
    paint(world, SILT_WATER, 0, 140, 81, 100);
    paint(world, SILT_STEEL, 40, 0, 1, 220);
    add_kinematic(world, ball(20, 116, 21), (silt_vec){0, 30});
    run(world, 2 * RATE);
    cr_assert_eq(count_in(world, SILT_WATER, (silt_rect){0, 0, 40, 170}).count, 0);
    NEAR(count_in(world, SILT_WATER, (silt_rect){41, 0, 40, 240}).top, 140 - (36 + 16.7), 3);
    silt_world_destroy(world);
}

Test(lake, moving_ring_of_circles_carries_its_water)
{
    silt_world *world = new_cells(400, 200);
    for (int i = 0; i < 40; i++)
        add_kinematic(world, ball(70 + 40 * cos(i * M_PI / 20), 120 + 40 * sin(i * M_PI / 20), 5),
                      (silt_vec){80, -15});
    paint(world, SILT_WATER, 50, 110, 40, 30);
    run(world, 3 * RATE);
    cr_assert_eq(count_in(world, SILT_WATER, (silt_rect){270, 35, 80, 80}).count, 40 * 30);
    silt_world_destroy(world);
}

Test(lake, float_rests_between_oil_and_water)
{
    silt_world *world = new_cells(300, 200);
    silt_material oil;
    OK(silt_material_get(world, SILT_OIL, &oil, sizeof oil));
    paint(world, SILT_OIL, 0, 60, 300, 60);
    paint(world, SILT_WATER, 0, 120, 300, 80);
    silt_body_def def = ball(150, 100, 10);
    def.density = (oil.density + 1) / 2;
    const silt_body body = add(world, def);
    run_until_rest(world, 30 * RATE);
    NEAR(state_of(world, body).position.y, 120, 3);
    silt_world_destroy(world);
}

Test(lake, swimmer_climbs_a_low_bank)
{
    silt_world *world = new_cells(300, 200);
    paint(world, SILT_WATER, 0, 120, 150, 80);
    paint(world, SILT_DIRT, 150, 115, 150, 85);
    silt_body_def def = ball(100, 120, 8);
    def.type = SILT_BODY_WALKER;
    def.density = 0.7F;
    const silt_body walker = add(world, def);
    OK(silt_walker_walk(world, walker, 60));
    run(world, 5 * RATE);
    cr_assert_gt(state_of(world, walker).position.x, 170);
    silt_world_destroy(world);
}
