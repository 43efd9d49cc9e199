// Kinematic bodies on routes.
#include "support/twin.h"

static const silt_point TRIANGLE[] = {{100, 100}, {140, 100}, {140, 130}};

Test(routes, a_route_is_followed_at_its_speed_once_in_a_loop_or_to_and_fro)
{
    // Where each mode is after 20, 60, 100, 140 and 180 px.
    const silt_point expected[3][5] = {{{120, 100}, {140, 120}, {140, 130}, {140, 130}, {140, 130}},
                                       {{120, 100}, {140, 120}, {116, 112}, {120, 100}, {140, 120}},
                                       {{120, 100}, {140, 120}, {140, 100}, {100, 100}, {140, 100}}};
    silt_world *world = new_world(300, 300);
    silt_body lifts[3];
    for (uint32_t mode = 3; mode-- > 0;)
        lifts[mode] = add(world, of_type(SILT_BODY_KINEMATIC, 100, 100, 5));
    run_until_rest(world, 60);
    for (uint32_t mode = 0; mode < 3; mode++)
        OK(silt_body_set_route(world, lifts[mode], TRIANGLE, 3, 40, mode));
    for (int i = 0; i < 5; i++) {
        run(world, i ? RATE : RATE / 2);
        for (int mode = 0; mode < 3; mode++)
            NEAR(distance(position_of(world, lifts[mode]), expected[mode][i]), 0, 0.01);
    }
    OK(silt_body_destroy(world, lifts[SILT_ROUTE_LOOP]));
    OK(silt_body_set_route(world, lifts[SILT_ROUTE_SHUTTLE], NULL, 0, 0, 0));
    run_until_rest(world, 60);
    silt_world_destroy(world);
}

Test(routes, a_lift_carries_what_lies_on_it_and_pushes_a_sleeper_in_its_way)
{
    silt_world *world = new_world(400, 300);
    const silt_body lift = add(world, of_type(SILT_BODY_KINEMATIC, 100, 200, 20)),
                    cargo = add(world, ball(100, 175, 5));
    const silt_body ram = add(world, of_type(SILT_BODY_KINEMATIC, 200, 292, 8)),
                    crate = add(world, ball(240, 292, 8));
    run_until_rest(world, 100);
    OK(silt_body_set_route(world, lift, TRIANGLE, 1, 25, SILT_ROUTE_ONCE));
    OK(silt_body_set_route(world, ram, &(silt_point){300, 292}, 1, 25, SILT_ROUTE_ONCE));
    run(world, 4 * RATE);
    NEAR(position_of(world, cargo).y, 75, 0.5);
    cr_assert_gt(position_of(world, crate).x, 315);
    silt_world_destroy(world);
}
