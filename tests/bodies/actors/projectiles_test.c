// How projectiles fly, what they hit, and when they end.
#include "support/twin.h"

Test(projectiles, a_shot_ends_where_a_cast_along_its_way_does)
{
    for (uint64_t seed = 0; seed < TWIN_SEEDS; seed++) {
        uint64_t random = seed;
        silt_world *world = new_weightless_world(600, 600);
        sprinkle(world, SILT_GLASS, whole(world), 0.0005F);
        for (int i = 0; i < 200; i++) {
            const double x = uniform(&random, 0, 600), y = uniform(&random, 0, 600);
            add(world, of_type(SILT_BODY_STATIC, x, y, (float)uniform(&random, 0.5, i % 50 ? 4 : 30)));
        }
        silt_hit expected[200];
        for (uint64_t i = 0; i < LENGTH(expected); i++) {
            const double angle = uniform(&random, 0, 2 * M_PI), speed = uniform(&random, 1000, 30000);
            const double x = uniform(&random, 9, 590), y = uniform(&random, 9, 590);
            silt_body_def def = shot_from(x, y, (float)(speed * cos(angle)), (float)(speed * sin(angle)));
            silt_ray ray;
            silt_ray_init(&ray, sizeof ray, def.position,
                          (silt_point){x + 999 * cos(angle), y + 999 * sin(angle)});
            ray.radius = def.radius = (float)uniform(&random, 0.5, 3);
            ray.stops = SILT_STOP_SOLID;
            OK(silt_cast(world, &ray, &expected[i], sizeof *expected));
            def.user_data = i;
            add(world, def);
        }
        const event_log log = run_logging(world, RATE, SILT_EVENT_HIT);
        cr_assert(log.count == LENGTH(expected) && stats_of(world).bodies == 200);
        for (uint32_t i = 0; i < log.count; i++) {
            const silt_hit *hit = &expected[log.events[i].user_data];
            if (hit->started_inside)
                continue;
            cr_assert(log.events[i].other == hit->body && log.events[i].material == hit->material);
            NEAR(distance(log.events[i].point, hit->point), 0, 0.05);
        }
        silt_world_destroy(world);
    }
}

Test(projectiles, a_shot_passes_its_shooter_sensors_and_other_shots_and_gives_its_momentum_to_a_sleeper)
{
    silt_world *world = new_weightless_world(600, 100);
    silt_body_def sensor = of_type(SILT_BODY_STATIC, 200, 50, 20), shot = shot_from(50, 50, 3000, 0);
    sensor.sensor = 1;
    add(world, sensor);
    shot.shooter = add(world, ball(50, 50, 6));
    const silt_body target = add(world, ball(400, 50, 5));
    run_until_rest(world, 100);
    add(world, shot_from(300, 50, 0, 0));
    const silt_body id = add(world, shot);
    const event_log log = run_logging(world, 10, SILT_EVENT_HIT);
    cr_assert(log.count == 1 && log.events[0].body == id && log.events[0].other == target);
    cr_assert_not(silt_body_exists(world, id));
    NEAR(log.events[0].impulse, M_PI * 3000, 1);
    NEAR(log.events[0].point.x, 395, 0.001);
    NEAR(state_of(world, target).velocity.x, 3000.0 / 25, 0.01);
    silt_world_destroy(world);
}

Test(projectiles, a_shot_meets_a_body_that_crosses_its_way_within_the_step)
{
    silt_world *world = new_weightless_world(600, 200);
    silt_body_def runner = ball(150, 90, 2);
    runner.velocity.y = 20 * RATE;
    const silt_body target = add(world, runner);
    add(world, shot_from(100, 100, 100 * RATE, 0));
    add(world, shot_from(130, 110, 100 * RATE, 0)); // it is past before the runner gets there
    const event_log log = run_logging(world, 1, SILT_EVENT_HIT);
    cr_assert(log.count == 1 && log.events[0].other == target);
    NEAR(log.events[0].point.y, 100, 1);
    silt_world_destroy(world);
}

Test(projectiles, no_speed_takes_a_shot_through_a_diagonal_wall_one_pixel_thick)
{
    silt_world *world = new_world(600, 600);
    paint_diamond(world, 256, 256, 100);
    for (int i = 0; i < 500; i++) {
        silt_body_def def =
            shot_from(256, 256, (float)((i + 1) * RATE * cos(i)), (float)((i + 1) * RATE * sin(i)));
        def.radius = SILT_MIN_RADIUS;
        add(world, def);
    }
    const event_log log = run_logging(world, 2 * RATE, SILT_EVENT_HIT);
    cr_assert_eq(log.count, 500);
    for (uint32_t i = 0; i < log.count; i++)
        NEAR(fabs(log.events[i].point.x - 256.5) + fabs(log.events[i].point.y - 256.5), 99.5, 0.6);
    silt_world_destroy(world);
}

Test(projectiles, a_shell_follows_its_parabola_until_its_lifetime_ends)
{
    silt_world *world = new_world(1000, 1000);
    silt_body_def def = shot_from(100, 500, 200, -300);
    def.lifetime = 1.5F;
    def.reports = SILT_REPORT_END;
    const silt_body shell = add(world, def);
    cr_assert_eq(run_logging(world, 89, SILT_EVENT_EXPIRED).count, 0);
    cr_assert_eq(silt_world_motion(world, 1), SILT_MOVING_PROJECTILES);
    const event_log log = run_logging(world, 1, SILT_EVENT_EXPIRED);
    cr_assert(log.count == 1 && log.events[0].body == shell && silt_world_at_rest(world));
    NEAR(log.events[0].point.x, 100 + 200 * 1.5, 0.01);
    NEAR(log.events[0].point.y, 500 - 300 * 1.5 + GRAVITY * 1.5 * 1.5 / 2, 0.01);
    silt_world_destroy(world);
}

Test(projectiles, a_shot_is_drawn_and_a_sensor_is_not_and_neither_moves_sand)
{
    silt_world *world = new_world(64, 64);
    paint(world, SILT_SAND, 0, 50, 64, 14);
    silt_body_def shot = shot_from(10, 10, 0, 0), sensor = of_type(SILT_BODY_STATIC, 40, 50, 12);
    shot.radius = 3;
    sensor.sensor = 1;
    add(world, shot);
    add(world, sensor);
    run(world, 1);
    static uint32_t picture[64][64];
    silt_view view;
    silt_view_init(&view, sizeof view, 64, 64);
    OK(silt_draw(world, &view, (uint8_t *)picture, sizeof *picture));
    cr_assert(picture[10][10] != picture[0][0] && picture[45][40] == picture[0][0]);
    cr_assert_eq(count_in(world, SILT_SAND, (silt_rect){0, 50, 64, 14}).count, 64 * 14);
    silt_world_destroy(world);
}
