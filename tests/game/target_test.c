// Moving a kinematic body to a target, and the angle before a step.
#include "game/support.h"

Test(target, a_platform_follows_its_targets_carries_its_load_and_stops_at_the_last)
{
    for (int is_shape = 0; is_shape < 2; is_shape++) {
        silt_world *world = new_world(300, 200);
        const silt_body platform = add_either(world, of_type(SILT_BODY_KINEMATIC, 100, 150, 30), true);
        silt_body_def def = of_type(is_shape ? SILT_BODY_DYNAMIC : SILT_BODY_WALKER, 100, 115, 5);
        def.reports = SILT_REPORT_TOUCHES;
        const silt_body rider = add_either(world, def, is_shape);
        run(world, 60);
        for (int step = 1; step <= 120; step++) {
            const double way = 40 * (1 - cos(M_PI * step / 120));
            OK(silt_body_move_to(world, platform, (silt_point){100 + way, 150 - way / 2}, 0));
            run(world, 1);
            NEAR(position_of(world, platform).x, 100 + way, 1e-3);
            cr_assert_eq(silt_event_count(world), 0);
        }
        run(world, 30);
        NEAR(position_of(world, platform).y, 110, 1e-3);
        NEAR(position_of(world, rider).x, 180, 2);
        NEAR(position_of(world, rider).y, 75, 0.5);
        silt_world_destroy(world);
    }
}

Test(target, a_turn_takes_the_short_way_and_the_previous_angle_is_not_wrapped)
{
    for (int is_shape = 0; is_shape < 2; is_shape++) {
        silt_world *world = new_world(3000, 100);
        silt_body_def def = of_type(SILT_BODY_KINEMATIC, 50, 50, 8);
        def.angle = 3.1F;
        const silt_body body = add_either(world, def, is_shape);
        OK(silt_body_move_to(world, body, def.position, -3.1F));
        run(world, 1);
        NEAR(state_of(world, body).angle, -3.1, 1e-4);
        NEAR(state_of(world, body).previous_angle, 3.1 - 2 * M_PI, 1e-4);
        run(world, 2);
        NEAR(state_of(world, body).previous_angle, -3.1, 1e-4);
        // Half a turn in one step, and then a velocity of the game's own.
        OK(silt_body_move_to(world, body, def.position, -0.1F));
        run(world, 1);
        OK(silt_body_set_velocity(world, body, (silt_vec){60, 0}, 0));
        run(world, 10);
        NEAR(state_of(world, body).angle, -0.1, 1e-4);
        NEAR(position_of(world, body).x, 60, 1e-3);

        REFUSED(world, silt_body_move_to(world, body, (silt_point){2900, 50}, 0), "speed");
        REFUSED(world, silt_body_move_to(world, body, (silt_point){50, -5}, 0), "position");
        REFUSED(world, silt_body_move_to(world, body, def.position, NAN), "angle");
        const silt_body loose = add(world, ball(200, 50, 4));
        REFUSED(world, silt_body_move_to(world, loose, def.position, 0), "kinematic");
        silt_world_destroy(world);
    }
}
