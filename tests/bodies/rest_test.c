// What sleeps, what bears a load, and what gets out of the ground.
#include "support/twin.h"

Test(rest, a_slow_body_that_is_still_accelerating_stays_awake)
{
    silt_world *world = new_world(400, 200);
    OK(silt_world_set_gravity(world, (silt_vec){0.9F, 400}));
    silt_body_def def = ball(200, 195, 5);
    def.velocity.x = -0.5F;
    def.spin = -0.1F;
    const silt_body body = add(world, def);
    run(world, 10 * RATE);
    NEAR(position_of(world, body).x, 200 - 0.5 * 10 + 2.0 / 3 * 0.9 * 10 * 10 / 2, 1);
    silt_world_destroy(world);
}

Test(rest, a_pile_400_deep_falls_asleep)
{
    silt_world *world = new_world(50, 4100);
    uint64_t seed = 1;
    for (int row = 0; row < 400; row++)
        for (int column = 0; column < 5; column++)
            add(world, ball(5 + 10 * column, 4095 - 10 * row, (float)uniform(&seed, 3, 5)));
    run_until_rest(world, 90 * RATE);
    silt_world_destroy(world);
}

Test(rest, a_ball_bears_one_300_times_as_heavy)
{
    silt_world *world = new_world(100, 100);
    silt_body_def def = ball(50, 88, 4);
    def.density = 300;
    const silt_body light = add(world, ball(50, 96, 4)), heavy = add(world, def);
    run_until_rest(world, 20 * RATE);
    NEAR(position_of(world, light).y - position_of(world, heavy).y, 8, 1);
    silt_world_destroy(world);
}

Test(rest, a_ball_that_is_painted_over_leaves_on_its_own_side_of_a_floor_of_any_material)
{
    const uint32_t covers[] = {SILT_DIRT, SILT_SAND, SILT_STEEL};
    for (size_t i = 0; i < 2 * LENGTH(covers); i++) {
        silt_world *world = new_world(200, 300);
        const float radius = i % 2 ? 1.0F : 4.0F;
        paint(world, SILT_STEEL, 0, 200, 200, 2);
        const silt_body body = add(world, ball(100, 200 - radius, radius));
        run(world, i % 2 ? 5 : RATE);
        paint(world, covers[i / 2], 0, 160, 200, 40);
        run(world, 2 * RATE);
        cr_assert_lt(position_of(world, body).y, covers[i / 2] == SILT_SAND ? 200 : 160, "case %zu", i);
        silt_world_destroy(world);
    }
}

Test(rest, a_walker_jumps_from_the_notch_between_a_boulder_and_another_or_a_wall)
{
    for (int wall = 0; wall < 2; wall++) {
        silt_world *world = new_world(300, 180);
        add(world, of_type(SILT_BODY_STATIC, 120, 150, 30));
        if (wall)
            paint(world, SILT_STONE, 158, 0, 20, 180);
        else
            add(world, of_type(SILT_BODY_STATIC, 180, 150, 30));
        const silt_body walker = add(world, of_type(SILT_BODY_WALKER, 150, 100, 8));
        run(world, 3 * RATE);
        const double before = position_of(world, walker).y;
        OK(silt_walker_jump(world, walker, 200));
        run(world, RATE / 2);
        NEAR(before - position_of(world, walker).y, 50, 3);
        silt_world_destroy(world);
    }
}
