// One body in free flight, against the laws of motion.
#include "support/checks.h"

Test(motion, a_throw_follows_its_parabola_at_any_step_length)
{
    const int rates[] = {10, 30, 60, 144, 1000};
    for (size_t i = 0; i < LENGTH(rates); i++) {
        silt_world_config config = config_for(1000, 1000);
        config.step_seconds = 1.0F / (float)rates[i];
        config.gravity = (silt_vec){-50, 400};
        silt_world *world = world_from(&config, 1);
        silt_body_def def = ball(100, 500, 3);
        def.velocity = (silt_vec){200, -300};
        const silt_body body = add(world, def);
        run(world, rates[i]);
        const silt_body_state end = state_of(world, body);
        const double substep = 1.0 / rates[i] / config.substeps;
        NEAR(end.position.x, 100 + 200 - 25, 50 * substep + 0.1);
        NEAR(end.position.y, 500 - 300 + 200, 400 * substep + 0.1);
        NEAR(end.velocity.y, 100, 0.1);
        NEAR(end.position.x - end.previous_position.x, 150.0 / rates[i], 0.3);
        silt_world_destroy(world);
    }
}

Test(motion, gravity_scale_multiplies_the_fall)
{
    silt_world *world = new_world(1000, 2000);
    const float scales[] = {-1, 0, 0.25F, 2};
    silt_body bodies[LENGTH(scales)];
    for (size_t i = 0; i < LENGTH(scales); i++) {
        silt_body_def def = ball(100 + 100 * (double)i, 1000, 4);
        def.gravity_scale = scales[i];
        bodies[i] = add(world, def);
    }
    run(world, RATE);
    for (size_t i = 0; i < LENGTH(scales); i++)
        NEAR(state_of(world, bodies[i]).velocity.y, GRAVITY * scales[i], 0.1);
    silt_world_destroy(world);
}

Test(motion, damping_decays_speed_and_spin_at_their_own_rates)
{
    silt_world *world = new_weightless_world(1000, 100);
    silt_body_def def = ball(50, 50, 4);
    def.velocity.x = 300;
    def.spin = 20;
    def.damping = 1;
    def.spin_damping = 0.5F;
    const silt_body body = add(world, def);
    run(world, RATE);
    const silt_body_state end = state_of(world, body);
    NEAR(end.velocity.x, 300 * exp(-1), 1.5);
    NEAR(end.position.x, 50 + 300 * (1 - exp(-1)), 2);
    NEAR(end.spin, 20 * exp(-0.5), 0.1);
    silt_world_destroy(world);
}

Test(motion, impulses_and_forces_act_on_a_uniform_disc)
{
    silt_world *world = new_weightless_world(1000, 1000);
    silt_body_def def = ball(500, 500, 10);
    def.density = 2;
    const float mass = 2 * (float)M_PI * 100, inertia = mass * 100 / 2;
    const silt_body body = add(world, def);
    OK(silt_body_apply_impulse(world, body, (silt_vec){30 * mass, 0}, 2 * inertia));
    NEAR(state_of(world, body).velocity.x, 30, 0.01);
    NEAR(state_of(world, body).spin, 2, 0.001);
    for (int half = 0; half < 2; half++)
        OK(silt_body_apply_force(world, body, (silt_vec){0, 300 * mass}, 30 * inertia));
    run(world, RATE);
    const silt_body_state end = state_of(world, body);
    NEAR(end.velocity.y, 600.0 / RATE, 0.01);
    NEAR(end.spin, 2 + 60.0 / RATE, 0.001);
    NEAR(end.angle, 3, 0.02);
    run(world, 10);
    NEAR(state_of(world, body).angle, 3.5 - 2 * M_PI, 0.02);
    silt_world_destroy(world);
}

Test(motion, a_faint_steady_force_is_not_lost_to_sleep)
{
    silt_world *world = new_weightless_world(200, 200);
    const silt_body body = add(world, ball(100, 100, 1));
    for (int step = 0; step < 5 * RATE; step++) {
        OK(silt_body_apply_force(world, body, (silt_vec){0.2F * (float)M_PI, 0}, 0));
        run(world, 1);
    }
    NEAR(state_of(world, body).position.x, 100 + 0.2 * 25 / 2, 0.05);
    silt_world_destroy(world);
}

Test(motion, only_dynamic_bodies_feel_gravity_forces_and_terrain)
{
    silt_world *world = new_world(300, 100);
    paint(world, SILT_STEEL, 100, 0, 20, 100);
    silt_body_def def = ball(50, 20, 5);
    def.type = SILT_BODY_STATIC;
    const silt_body post = add(world, def);
    def.type = SILT_BODY_KINEMATIC;
    def.position.y = 60;
    def.velocity.x = 120;
    const silt_body ghost = add(world, def);
    OK(silt_body_apply_impulse(world, post, (silt_vec){1e4F, 0}, 10));
    OK(silt_body_apply_force(world, ghost, (silt_vec){0, 1e6F}, 10));
    run(world, RATE);
    cr_assert(state_of(world, post).position.x == 50 && state_of(world, post).position.y == 20);
    NEAR(state_of(world, ghost).position.x, 170, 0.01);
    NEAR(state_of(world, ghost).position.y, 60, 0);
    silt_world_destroy(world);
}

Test(motion, a_slow_kinematic_body_never_stops)
{
    silt_world *world = new_world(100, 100);
    silt_body_def def = ball(50, 50, 5);
    def.type = SILT_BODY_KINEMATIC;
    def.velocity.x = 0.5F;
    const silt_body body = add(world, def);
    run(world, 10 * RATE);
    NEAR(state_of(world, body).position.x, 55, 0.05);
    silt_world_destroy(world);
}

Test(motion, solid_edges_keep_bodies_and_open_ones_remove_them)
{
    for (uint32_t edges = SILT_EDGES_SOLID; edges <= SILT_EDGES_OPEN; edges++) {
        silt_world_config config = config_for(131, 77);
        config.edges = edges;
        config.gravity.y = 0;
        silt_world *world = world_from(&config, 1);
        silt_body bodies[16];
        for (int i = 0; i < 16; i++) {
            silt_body_def def = ball(65, 38, 3);
            const double speed = i % 2 ? 90000 : 400;
            def.velocity = (silt_vec){(float)(speed * cos(i * M_PI / 8)), (float)(speed * sin(i * M_PI / 8))};
            def.mask = 0;
            def.restitution = 0.9F;
            bodies[i] = add(world, def);
        }
        run(world, 3 * RATE);
        cr_assert_eq(stats_of(world).bodies, edges == SILT_EDGES_SOLID ? 16 : 0);
        for (int i = 0; i < 16; i++) {
            cr_assert_eq(silt_body_exists(world, bodies[i]), edges == SILT_EDGES_SOLID);
            if (edges == SILT_EDGES_OPEN)
                continue;
            NEAR(state_of(world, bodies[i]).position.x, 65.5, 65.5 - 2);
            NEAR(state_of(world, bodies[i]).position.y, 38.5, 38.5 - 2);
        }
        silt_world_destroy(world);
    }
}

Test(motion, a_change_of_gravity_wakes_sleepers)
{
    silt_world *world = new_world(200, 200);
    const silt_body body = add(world, ball(100, 195, 5));
    run_until_rest(world, 200);
    OK(silt_world_set_gravity(world, (silt_vec){0, -400}));
    run_until_rest(world, 300);
    NEAR(state_of(world, body).position.y, 5, 0.3);
    silt_world_destroy(world);
}

Test(motion, sleep_can_be_turned_off)
{
    silt_world_config config = config_for(100, 100);
    config.sleep = 0;
    silt_world *world = world_from(&config, 1);
    const silt_body body = add(world, ball(50, 95, 5));
    run(world, 5 * RATE);
    cr_assert(state_of(world, body).awake);
    NEAR(speed_of(state_of(world, body)), 0, 0.01);
    silt_world_destroy(world);
}

// Bodies are advanced eight at once where there are so many, and one by one elsewhere.
Test(motion, a_ball_flies_to_the_same_bits_in_a_crowd_as_alone)
{
    enum {
        COUNT = 40
    };
    uint64_t seed = 1;
    silt_world *crowd = new_world(2000, 2000);
    silt_body_def defs[COUNT];
    silt_body members[COUNT];
    for (int i = 0; i < COUNT; i++) {
        defs[i] = ball(uniform(&seed, 990, 1000), 500 + 10 * i, 3);
        defs[i].velocity.x = (float)uniform(&seed, -200, 200);
        defs[i].velocity.y = (float)uniform(&seed, -200, 200);
        defs[i].spin = (float)uniform(&seed, -20, 20);
        defs[i].mask = 0;
        members[i] = add(crowd, defs[i]);
    }
    run(crowd, RATE / 2);
    for (int i = 0; i < COUNT; i++) {
        silt_world *world = new_world(2000, 2000);
        const silt_body body = add(world, defs[i]);
        run(world, RATE / 2);
        const silt_body_state alone = state_of(world, body), together = state_of(crowd, members[i]);
        NEAR(together.position.x, alone.position.x, 0);
        NEAR(together.position.y, alone.position.y, 0);
        NEAR(together.velocity.y, alone.velocity.y, 0);
        NEAR(together.angle, alone.angle, 0);
        silt_world_destroy(world);
    }
    silt_world_destroy(crowd);
}
