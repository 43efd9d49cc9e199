// The events that bodies report, and when a world counts as being at rest.
#include "support/twin.h"

static silt_body add_reporting(silt_world *world, silt_body_def def, uint32_t reports)
{
    def.reports = reports;
    return add(world, def);
}

Test(events, a_landing_from_any_height_is_one_hit_with_its_impulse_and_material)
{
    for (int i = 0; i < 100; i++) {
        const double height = 1 + i * i * 0.0137;
        silt_world *world = new_world(100, 200);
        paint(world, SILT_WOOD, 0, 180, 100, 20);
        add(world, ball(20, 100, 4));
        const silt_body body = add_reporting(world, ball(50, 176 - height, 4), SILT_REPORT_HITS);
        const event_log log = run_logging(world, 90, SILT_EVENT_HIT);
        const silt_event *hit = log.events;
        cr_assert(log.count == 1 && hit->body == body && hit->other == 0 && hit->material == SILT_WOOD,
                  "%u hits from %g px", log.count, height);
        NEAR(hit->speed, sqrt(2 * GRAVITY * height), 1.5 * GRAVITY / RATE);
        NEAR(hit->impulse, (double)hit->speed * M_PI * 16, 0.1);
        NEAR(hit->point.y, 180, 0.51);
        NEAR(hit->normal.y, -1, 0);
        silt_world_destroy(world);
    }
}

Test(events, two_bodies_meet_once_and_bounce_in_full_wherever_the_step_ends)
{
    for (int i = 0; i < 200; i++) {
        silt_world *world = new_weightless_world(200, 100);
        silt_body_def def = ball(50 + i * 0.01, 50, 4);
        def.velocity.x = 40;
        def.restitution = (float)(i % 2);
        const silt_body mover = add(world, def);
        const silt_body post = add_reporting(world, of_type(SILT_BODY_STATIC, 70, 50, 4), SILT_REPORT_HITS);
        const event_log log = run_logging(world, 30, SILT_EVENT_HIT);
        cr_assert(log.count == 1 && log.events[0].body == post && log.events[0].other == mover);
        NEAR(log.events[0].normal.x, 1, 1e-6);
        NEAR(log.events[0].speed, 40, 0.01);
        NEAR(state_of(world, mover).velocity.x, -40 * (i % 2), 0.01);
        silt_world_destroy(world);
    }
}

Test(events, a_walker_that_leans_on_a_wall_or_a_post_hits_it_at_most_once)
{
    for (int i = 0; i < 20; i++) {
        silt_world *world = new_world(200, 100);
        if (i % 2)
            paint(world, SILT_STONE, 100, 0, 10, 100);
        else
            add(world, of_type(SILT_BODY_STATIC, 110, 92, 10));
        const silt_body walker =
            add_reporting(world, of_type(SILT_BODY_WALKER, 50 + 0.1 * i, 92, 8), SILT_REPORT_HITS);
        OK(silt_walker_walk(world, walker, 60));
        const uint32_t hits = run_logging(world, 2 * RATE, SILT_EVENT_HIT).count;
        cr_assert_leq(hits, 1, "%u hits in case %d", hits, i);
        NEAR(position_of(world, walker).x, 92, 0.3);
        silt_world_destroy(world);
    }
}

Test(events, a_rolling_ball_reports_nothing)
{
    silt_world *world = new_world(600, 300);
    for (int32_t x = 0; x < 600; x += 4)
        paint(world, SILT_STONE, x, 100 + x / 4, 4, 200);
    add_reporting(world, ball(22, 97, 8), SILT_REPORT_ALL);
    cr_assert_eq(run_logging(world, 100, SILT_EVENT_HIT).count, 0);
    silt_world_destroy(world);
}

Test(events, a_float_enters_liquid_once_however_it_bobs_and_leaves_when_it_is_lifted_out)
{
    for (int splashing = 0; splashing < 2; splashing++) {
        silt_world *world = splashing ? new_world(200, 200) : new_cells(200, 200);
        paint(world, SILT_WATER, 0, 120, 200, 80);
        silt_body_def def = ball(100, 90, 8);
        def.density = 0.6F;
        const silt_body body = add_reporting(world, def, SILT_REPORT_LIQUID);
        const event_log log = run_logging(world, 240, SILT_EVENT_LIQUID_ENTERED);
        cr_assert_eq(log.count, 1);
        NEAR(log.events[0].point.y, 120, 8);
        cr_assert(splashing || log.events[0].material == SILT_WATER);
        OK(silt_body_set_position(world, body, (silt_point){100, 20}));
        cr_assert_eq(run_logging(world, 2, SILT_EVENT_LIQUID_LEFT).count, 1);
        silt_world_destroy(world);
    }
}

Test(events, thousands_leave_the_world_in_one_step_and_are_reported_in_order)
{
    enum {
        LEAVERS = 6000
    };
    static silt_event events[LEAVERS];
    silt_world_config config = config_for(3 * LEAVERS, 100);
    config.edges = SILT_EDGES_OPEN;
    silt_world *world = world_from(&config, 4);
    for (int i = 0; i < LEAVERS + 10; i++) {
        silt_body_def def = shot_from(i * 7919 % LEAVERS * 3, 50, 0, 9000);
        def.type = i % 2 ? SILT_BODY_DYNAMIC : SILT_BODY_PROJECTILE;
        def.mask = 0;
        add_reporting(world, def, i < LEAVERS ? SILT_REPORT_END : 0);
    }
    run(world, 1);
    uint32_t count;
    REFUSED_WITH(world, silt_events_get_all(world, events, sizeof *events, 5, &count), SILT_ERROR_BUFFER,
                 "6000");
    OK(silt_events_get_all(world, events, sizeof *events, count, &count));
    cr_assert_eq(stats_of(world).bodies, 0);
    for (uint32_t i = 1; i < count; i++)
        cr_assert(events[i].kind == SILT_EVENT_WORLD_LEFT && events[i - 1].body < events[i].body);
    silt_world_destroy(world);
}

Test(events, bodies_can_be_destroyed_twice_while_their_events_are_read)
{
    silt_world *world = new_world(200, 100);
    for (int i = 0; i < 60; i++)
        add_reporting(world, ball(20 + i * 37 % 160, 10 + i, 4), SILT_REPORT_HITS);
    int removed = 0;
    for (int step = 0; step < 60; step++) {
        run(world, 1);
        for (uint32_t i = 0; i < silt_event_count(world); i++) {
            silt_event event;
            OK(silt_event_get(world, i, &event, sizeof event));
            removed += silt_body_destroy(world, event.body) == SILT_OK;
            const silt_body newcomer = add(world, ball(5, 5, 1));
            cr_assert_eq(silt_body_destroy(world, event.body), SILT_ERROR_STALE);
            OK(silt_body_destroy(world, newcomer));
        }
    }
    cr_assert_eq(removed, 60);
    silt_world_destroy(world);
}

Test(events, a_world_is_at_rest_once_nothing_moves_even_if_nothing_may_sleep)
{
    silt_world_config config = config_for(200, 200);
    config.sleep = 0;
    silt_world *world = world_from(&config, 1);
    cr_assert(silt_world_at_rest(world));
    add(world, ball(20, 150, 4));
    paint(world, SILT_SAND, 100, 150, 10, 10);
    OK(silt_particles_fill(world, (silt_rect){170, 150, 10, 10}, SILT_WATER, (silt_vec){0, 0}, NULL));
    run(world, 5);
    cr_assert_eq(silt_world_motion(world, 1),
                 SILT_MOVING_BODIES | SILT_MOVING_PIXELS | SILT_MOVING_PARTICLES);
    OK(silt_particles_drain(world, whole(world), NULL));
    run(world, 200);
    cr_assert(silt_world_at_rest(world));
    silt_body_def mill = of_type(SILT_BODY_KINEMATIC, 50, 50, 5);
    mill.spin = 1;
    mill.category = 2;
    add(world, mill);
    run(world, 60);
    cr_assert(!silt_world_at_rest(world) && silt_world_motion(world, 1) == 0);
    silt_world_destroy(world);
}
