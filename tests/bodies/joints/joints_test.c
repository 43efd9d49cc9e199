// Ropes, rods, springs and motors, checked against mechanics.
#include "support/twin.h"

static const silt_point PIVOT = {300, 100};

static silt_joint_state joint_state(const silt_world *world, silt_joint joint)
{
    silt_joint_state state;
    OK(silt_joint_get(world, joint, &state, sizeof state));
    return state;
}

// The mean time between a coordinate's rises through `level`.
static double period_of(silt_world *world, silt_body body, double level, int steps)
{
    double first = 0, last = 0;
    int rises = 0;
    for (int step = 0; step < steps; step++) {
        run(world, 1);
        const silt_body_state state = state_of(world, body);
        if (state.previous_position.x < level && state.position.x >= level) {
            last =
                step + (level - state.previous_position.x) / (state.position.x - state.previous_position.x);
            first = rises++ ? first : last;
        }
    }
    return (last - first) / (rises - 1) / RATE;
}

Test(joints, a_pendulum_keeps_time_at_the_origin_and_in_the_far_corner)
{
    for (int32_t far = 0; far < SILT_MAX_WORLD_SIZE; far += SILT_MAX_WORLD_SIZE - 600) {
        silt_world *world = new_world(far + 600, far + 600);
        const silt_body bob = add(world, ball(far + 300 + 100 * sin(0.1), far + 100 + 100 * cos(0.1), 3));
        hang(world, SILT_JOINT_ROD, bob, far + 300, far + 100);
        NEAR(period_of(world, bob, far + 300, 900), 2 * M_PI * sqrt(100 / GRAVITY), 0.01);
        silt_world_destroy(world);
    }
}

Test(joints, a_disc_pinned_at_its_rim_swings_as_a_compound_pendulum)
{
    silt_world *world = new_world(600, 600);
    const silt_body disc = add(world, ball(300 + 40 * sin(0.1), 100 + 40 * cos(0.1), 40));
    silt_joint_def pin = joint_of(SILT_JOINT_ROD, disc, 0);
    pin.anchor = PIVOT;
    pin.offset = (silt_vec){-40 * sinf(0.1F), -40 * cosf(0.1F)};
    const silt_joint joint = join(world, pin);
    NEAR(period_of(world, disc, 300, 900), 2 * M_PI * sqrt(1.5 * 40 / GRAVITY), 0.01);
    NEAR(distance(joint_state(world, joint).from, PIVOT), 0, 0.05);
    silt_world_destroy(world);
}

Test(joints, a_spring_rings_at_its_frequency_and_keeps_momentum)
{
    silt_world *world = new_weightless_world(600, 200);
    const silt_body light = add(world, ball(200, 100, 4)), heavy = add(world, ball(320, 100, 8));
    silt_joint_def spring = joint_of(SILT_JOINT_SPRING, light, heavy);
    spring.length = 100;
    spring.hertz = 1;
    spring.damping_ratio = 0;
    join(world, spring);
    NEAR(period_of(world, light, 216, 300), 1, 0.01);
    NEAR(position_of(world, light).x + 4 * position_of(world, heavy).x, 200 + 4 * 320, 0.05);
    silt_world_destroy(world);
}

Test(joints, a_swing_never_gains_energy_and_release_keeps_the_velocity)
{
    for (uint32_t type = SILT_BODY_DYNAMIC; type <= SILT_BODY_WALKER; type += SILT_BODY_WALKER) {
        silt_world *world = new_world(600, 400);
        const silt_body body = add(world, of_type(type, 400, 60, 5));
        silt_joint_def def = joint_of(SILT_JOINT_ROPE, body, 0);
        def.anchor = PIVOT;
        def.length = 150;
        const silt_joint rope = join(world, def);
        double lowest = 0;
        for (int step = 0; step < 600; step++) {
            run(world, 1);
            const silt_body_state state = state_of(world, body);
            const double height = pow(speed_of(state), 2) / (2 * GRAVITY) - state.position.y;
            cr_assert(step == 0 || height < lowest + 1, "it gained %g px", height - lowest);
            lowest = step == 0 ? height : fmin(lowest, height);
            cr_assert_lt(distance(state.position, PIVOT), 150.5);
        }
        const silt_body_state before = state_of(world, body);
        cr_assert_gt(speed_of(before), 20);
        OK(silt_joint_destroy(world, rope));
        run(world, 1);
        NEAR(state_of(world, body).velocity.x, before.velocity.x, 0);
        NEAR(state_of(world, body).velocity.y, (double)before.velocity.y + GRAVITY / RATE, 0.001);
        silt_world_destroy(world);
    }
}

Test(joints, a_rope_lifts_a_sleeper_off_the_ground_without_throwing_it)
{
    for (uint32_t type = SILT_BODY_DYNAMIC; type <= SILT_BODY_WALKER; type += SILT_BODY_WALKER) {
        silt_world *world = new_world(600, 300);
        const silt_body load = add(world, of_type(type, 300, 295, 5));
        const silt_joint rope = hang(world, SILT_JOINT_ROPE, load, PIVOT.x, PIVOT.y);
        run_until_rest(world, 100);
        OK(silt_joint_set_length(world, rope, 100));
        for (int step = 0; step < 60; step++) {
            run(world, 1);
            cr_assert_gt(position_of(world, load).y, 199.5);
        }
        NEAR(position_of(world, load).y, 200, 0.1);
        NEAR(joint_state(world, rope).force, GRAVITY * M_PI * 25, 100);
        silt_world_destroy(world);
    }
}

Test(joints, a_joint_breaks_under_more_than_its_force_and_reports_it)
{
    silt_world *world = new_world(600, 400);
    silt_joint joints[2];
    for (int i = 0; i < 2; i++) {
        silt_joint_def def = joint_of(SILT_JOINT_ROD, add(world, ball(100 + 100 * i, 200, 5)), 0);
        def.anchor = (silt_point){100 + 100 * i, 100};
        def.break_force = (float)(GRAVITY * M_PI * 25 * (i ? 0.9 : 1.2));
        joints[i] = join(world, def);
    }
    const event_log log = run_logging(world, 80, SILT_EVENT_JOINT_BROKEN);
    cr_assert(log.count == 1 && log.events[0].joint == joints[1]);
    cr_assert(silt_joint_exists(world, joints[0]) && !silt_joint_exists(world, joints[1]));
    NEAR(position_of(world, log.events[0].body).y, 395, 0.5);
    silt_world_destroy(world);
}

Test(joints, a_motor_gives_its_torque_until_it_has_its_speed)
{
    silt_world *world = new_weightless_world(200, 200);
    const silt_body wheel = add(world, ball(100, 100, 10));
    silt_joint_def def = joint_of(SILT_JOINT_MOTOR, wheel, 0);
    const float inertia = (float)(M_PI * 100 * 100 / 2);
    def.motor_speed = 6;
    def.motor_torque = 4 * inertia;
    const silt_joint motor = join(world, def);
    run(world, RATE);
    NEAR(state_of(world, wheel).spin, 4, 0.01);
    run(world, RATE);
    NEAR(state_of(world, wheel).spin, 6, 0.01);
    OK(silt_joint_set_motor(world, motor, 0, SILT_MAX_FORCE));
    run_until_rest(world, 60);
    silt_world_destroy(world);
}

Test(joints, a_car_climbs_at_the_speed_of_its_wheels)
{
    silt_world *world = new_world(900, 400);
    for (int32_t x = 0; x < 900; x += 8)
        paint(world, SILT_STONE, x, 300 - x / 8, 8, 400);
    const silt_body cab = add(world, ball(80, 262, 9));
    const silt_body wheels[] = {add(world, ball(56, 284, 8)), add(world, ball(104, 278, 8))};
    join(world, joint_of(SILT_JOINT_ROD, wheels[0], wheels[1]));
    for (int i = 0; i < 2; i++) {
        join(world, joint_of(SILT_JOINT_ROD, wheels[i], cab));
        silt_joint_def motor = joint_of(SILT_JOINT_MOTOR, wheels[i], 0);
        motor.motor_speed = 10;
        join(world, motor);
    }
    run(world, 2 * RATE);
    const silt_point start = position_of(world, cab);
    run(world, 5 * RATE);
    NEAR(distance(position_of(world, cab), start), 5 * 10 * 8, 20);
    NEAR(distance(position_of(world, wheels[0]), position_of(world, wheels[1])), hypot(48, 6), 0.1);
    silt_world_destroy(world);
}

Test(joints, a_bridge_bears_a_load_sleeps_as_one_and_falls_when_its_post_goes)
{
    enum {
        PLANKS = 24
    };
    silt_world *world = new_world(600, 600);
    silt_body planks[PLANKS];
    for (int i = 0; i < PLANKS; i++) {
        const bool post = i == 0 || i == PLANKS - 1;
        silt_body_def def = of_type(post ? SILT_BODY_STATIC : SILT_BODY_DYNAMIC, 150 + 12 * i,
                                    100 + 30 * sin(M_PI * i / (PLANKS - 1)), 5);
        def.damping = 2;
        planks[i] = add(world, def);
        if (i > 0)
            join(world, joint_of(SILT_JOINT_ROD, planks[i], planks[i - 1]));
    }
    const silt_body load = add(world, ball(288, 100, 14));
    run_until_rest(world, 1500);
    NEAR(position_of(world, load).y, 118, 10);
    for (int i = 1; i < PLANKS; i++)
        NEAR(distance(position_of(world, planks[i]), position_of(world, planks[i - 1])), 12.5, 0.7);
    OK(silt_body_destroy(world, planks[0]));
    cr_assert_eq(stats_of(world).awake_bodies, PLANKS - 1);
    run(world, 3 * RATE);
    cr_assert_gt(position_of(world, planks[1]).y, 250);
    silt_world_destroy(world);
}

Test(joints, joints_go_with_their_bodies_in_any_order_and_their_ids_never_return)
{
    enum {
        BODIES = 12,
        JOINTS = 80
    };
    silt_world *world = new_weightless_world(600, 600);
    silt_body bodies[BODIES];
    silt_joint joints[JOINTS];
    silt_joint_def defs[JOINTS];
    uint64_t random = 3;
    for (int i = 0; i < BODIES; i++)
        bodies[i] = add(world, ball(50 + 40 * i, 100 + 30 * (i % 5), 3));
    for (int i = 0; i < JOINTS; i++) {
        const int32_t a = pick(&random, 0, BODIES - 1), b = pick(&random, 0, BODIES - 1);
        defs[i] = joint_of(SILT_JOINT_ROPE, bodies[a], a == b ? 0 : bodies[b]);
        joints[i] = join(world, defs[i]);
    }
    for (int gone = 0; gone < BODIES; gone++) {
        OK(silt_body_destroy(world, bodies[gone * 5 % BODIES]));
        OK(silt_joint_destroy(world, hang(world, SILT_JOINT_ROD, add(world, ball(9, 9, 1)), 1, 1)));
        run(world, 1);
        uint32_t living = 0, count;
        for (int i = 0; i < JOINTS; i++) {
            const bool lives = silt_body_exists(world, defs[i].body) &&
                               (!defs[i].other || silt_body_exists(world, defs[i].other));
            cr_assert_eq(silt_joint_exists(world, joints[i]), lives);
            living += lives;
        }
        silt_joint_state states[JOINTS];
        OK(silt_joints_get_all(world, states, sizeof *states, JOINTS, &count));
        cr_assert_eq(count, living);
    }
    silt_world_destroy(world);
}

Test(joints, a_definition_reads_back_and_can_move_a_joint_to_another_body)
{
    silt_world *world = new_world(600, 400);
    const silt_body first = add(world, ball(300, 150, 3)), second = add(world, ball(300, 180, 3));
    const silt_joint joint = hang(world, SILT_JOINT_ROD, first, PIVOT.x, PIVOT.y);
    silt_joint_def def;
    OK(silt_joint_get_def(world, joint, &def, sizeof def));
    cr_assert(def.body == first && def.length == 50 && def.anchor.x == PIVOT.x);
    def.body = second;
    OK(silt_joint_set_def(world, joint, &def));
    OK(silt_body_destroy(world, first));
    run(world, 30);
    NEAR(position_of(world, second).y, 150, 0.1);
    silt_world_destroy(world);
}
