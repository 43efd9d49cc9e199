// Bodies against each other: hits, piles and sleep.
#include "support/checks.h"

enum {
    MOST = 1024
};

static silt_body_state states[MOST];

static uint32_t read_states(const silt_world *world)
{
    uint32_t count = 0;
    OK(silt_bodies_get_all(world, states, sizeof *states, MOST, &count));
    return count;
}

// Considers every pair of bodies.
static double deepest_overlap(const silt_world *world)
{
    const uint32_t count = read_states(world);
    double deepest = 0;
    for (const silt_body_state *a = states; a < states + count; a++)
        for (const silt_body_state *b = states; b < a; b++)
            deepest = fmax(deepest, a->radius + b->radius -
                                        hypot(a->position.x - b->position.x, a->position.y - b->position.y));
    return deepest;
}

// For bodies of density 1, without the factor of pi.
typedef struct totals {
    double momentum_x, momentum_y, energy, fastest, top;
} totals;

static totals add_up(const silt_world *world)
{
    totals sum = {.top = INFINITY};
    for (uint32_t i = 0, count = read_states(world); i < count; i++) {
        const double radius = states[i].radius, mass = radius * radius, speed = speed_of(states[i]);
        sum.momentum_x += mass * states[i].velocity.x;
        sum.momentum_y += mass * states[i].velocity.y;
        sum.energy += mass * (speed * speed + pow(radius * states[i].spin, 2) / 2) / 2;
        sum.fastest = fmax(sum.fastest, speed);
        sum.top = fmin(sum.top, states[i].position.y);
    }
    return sum;
}

static void stack(silt_world *world, silt_point foot, int columns, int rows)
{
    uint64_t seed = 5;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            add(world, ball(foot.x + 5 + 10 * column, foot.y - 5 - 10 * row, (float)uniform(&seed, 3, 5)));
}

Test(contact, a_head_on_hit_gives_the_textbook_velocities_for_any_sizes)
{
    const float radii[][2] = {{6, 6}, {6, 12}, {1, 40}};
    for (size_t i = 0; i < 3 * LENGTH(radii); i++) {
        const float a = radii[i / 3][0], b = radii[i / 3][1], restitution = (float)(i % 3) / 2;
        silt_world *world = new_weightless_world(4000, 2000);
        silt_body_def def = ball(2048 - a - 10.3, 1024, a);
        def.velocity.x = 100;
        def.restitution = restitution;
        const silt_body first = add(world, def), second = add(world, ball(2048 + b, 1024, b));
        run(world, 30);
        const double shared = 100.0 * a * a / (a * a + b * b);
        NEAR(state_of(world, first).velocity.x, shared - restitution * (100 - shared), 3);
        NEAR(state_of(world, second).velocity.x, shared + restitution * shared, 3);
        silt_world_destroy(world);
    }
}

Test(contact, a_glancing_elastic_hit_parts_equal_balls_at_a_right_angle)
{
    silt_world *world = new_weightless_world(500, 500);
    silt_body_def def = ball(200, 250, 10);
    def.restitution = 1;
    def.friction = 0;
    def.velocity.x = 60;
    const silt_body cue = add(world, def), object = add(world, ball(250, 260, 10));
    run(world, RATE);
    const silt_vec a = state_of(world, cue).velocity, b = state_of(world, object).velocity;
    NEAR(atan2f(b.y, b.x), M_PI / 6, 0.05);
    NEAR(atan2f(a.y, a.x), -M_PI / 3, 0.08);
    NEAR(state_of(world, object).spin, 0, 0.001);
    silt_world_destroy(world);
}

Test(contact, a_crowd_of_mixed_sizes_keeps_momentum_and_gains_no_energy)
{
    silt_world *world = new_weightless_world(8000, 8000);
    uint64_t seed = 3;
    for (int i = 0; i < 400; i++) {
        const int column = i % 20 - 10, row = i / 20 - 10;
        silt_body_def def = ball(4096 + 30 * column, 4096 + 30 * row, (float)exp(uniform(&seed, -0.6, 2.6)));
        def.velocity = (silt_vec){(float)(uniform(&seed, -30, 30) - 8 * column), (float)(-8 * row)};
        def.restitution = 0.7F;
        add(world, def);
    }
    const totals before = add_up(world);
    run(world, 6 * RATE);
    const totals after = add_up(world);
    NEAR(after.momentum_x, before.momentum_x, 200);
    NEAR(after.momentum_y, before.momentum_y, 200);
    cr_assert_lt(after.energy, 0.9 * before.energy);
    silt_world_destroy(world);
}

Test(contact, both_masks_must_agree)
{
    for (uint32_t masks = 0; masks < 4; masks++) {
        silt_world *world = new_weightless_world(400, 100);
        silt_body_def mover = ball(100, 50, 5), post = ball(150, 50, 5);
        mover.velocity.x = 100;
        mover.category = 1U << 31;
        mover.mask = masks & 1 ? 2 : ~2U;
        post.type = SILT_BODY_STATIC;
        post.category = 2;
        post.mask = masks & 2 ? 1U << 31 : 1;
        add(world, post);
        const silt_body body = add(world, mover);
        run(world, RATE);
        NEAR(state_of(world, body).position.x, masks == 3 ? 140 : 200, 1);
        silt_world_destroy(world);
    }
}

Test(contact, bodies_of_every_size_settle_apart_and_sleep)
{
    silt_world *world = new_world(301, 900);
    uint64_t seed = 4;
    for (int row = 0; row < 20; row++)
        for (int column = 0; column < 20; column++)
            add(world, ball(10 + 14.5 * column, 600 + 14.5 * row, (float)uniform(&seed, 2, 7)));
    add(world, ball(100, 560, 30));
    add(world, ball(200, 570, 18));
    run_until_rest(world, 40 * RATE);
    cr_assert_lt(deepest_overlap(world), 1, "%g px", deepest_overlap(world));
    silt_world_destroy(world);
}

Test(contact, coincident_bodies_spread_gently_in_both_axes)
{
    silt_world *world = new_weightless_world(4000, 4000);
    for (int i = 0; i < 100; i++)
        add(world, ball(2000, 2000, 4));
    for (int step = 0; step < 300; step++) {
        run(world, 1);
        cr_assert_lt(add_up(world).fastest, 300);
    }
    cr_assert_lt(deepest_overlap(world), 1);
    double spread_x = 0, spread_y = 0;
    for (int i = 0; i < 100; i++) {
        spread_x += fabs(states[i].position.x - 2000);
        spread_y += fabs(states[i].position.y - 2000);
    }
    NEAR(spread_x / spread_y, 1, 0.5);
    silt_world_destroy(world);
}

Test(contact, a_sleeping_column_falls_when_its_foot_is_destroyed_or_moved)
{
    for (int moved = 0; moved < 2; moved++) {
        silt_world *world = new_world(100, 400);
        silt_body_def def = ball(50, 200, 5);
        def.type = SILT_BODY_STATIC;
        const silt_body foot = add(world, def);
        for (int i = 1; i <= 10; i++)
            add(world, ball(50, 200 - 10 * i, 5));
        run_until_rest(world, 5 * RATE);
        NEAR(add_up(world).top, 100, 1);
        OK(moved ? silt_body_set_position(world, foot, (silt_point){10, 390})
                 : silt_body_destroy(world, foot));
        run(world, RATE / 2);
        NEAR(add_up(world).top, 100 + GRAVITY / 8, 3);
        silt_world_destroy(world);
    }
}

Test(contact, a_sleeper_takes_a_hit_as_if_awake)
{
    silt_world *world = new_weightless_world(1000, 100);
    const silt_body sleeper = add(world, ball(500, 50, 5));
    run_until_rest(world, 2 * RATE);
    silt_body_def def = ball(450, 50, 5);
    def.velocity.x = 200;
    def.restitution = 1;
    const silt_body cue = add(world, def);
    run(world, RATE / 2);
    NEAR(state_of(world, sleeper).velocity.x, 200, 4);
    NEAR(state_of(world, cue).velocity.x, 0, 4);
    silt_world_destroy(world);
}

Test(contact, a_kinematic_body_ploughs_through_a_sleeping_pile)
{
    silt_world *world = new_world(300, 300);
    stack(world, (silt_point){0, 300}, 30, 8);
    run_until_rest(world, 30 * RATE);
    silt_body_def def = ball(150, 190, 25);
    def.type = SILT_BODY_KINEMATIC;
    def.velocity.y = 30;
    const silt_body plough = add(world, def);
    run(world, 2 * RATE);
    NEAR(state_of(world, plough).position.y, 250, 0.01);
    cr_assert_lt(deepest_overlap(world), 2, "%g px", deepest_overlap(world));
    silt_world_destroy(world);
}

Test(contact, a_kinematic_lift_carries_a_ball_up_and_down)
{
    silt_world *world = new_world(200, 600);
    silt_body_def def = ball(100, 400, 40);
    def.type = SILT_BODY_KINEMATIC;
    const silt_body lift = add(world, def), rider = add(world, ball(100, 355, 5));
    for (int direction = -1; direction <= 1; direction += 2) {
        run_until_rest(world, 5 * RATE);
        OK(silt_body_set_velocity(world, lift, (silt_vec){0, 40.0F * (float)direction}, 0));
        run(world, 2 * RATE);
        NEAR(state_of(world, lift).position.y - state_of(world, rider).position.y, 45, 0.3);
        OK(silt_body_set_velocity(world, lift, (silt_vec){0, 0}, 0));
    }
    silt_world_destroy(world);
}

Test(contact, a_pile_at_the_far_corner_rests_as_it_does_at_the_origin)
{
    double heights[2];
    for (int far = 0; far < 2; far++) {
        const int32_t corner = far ? SILT_MAX_WORLD_SIZE - 256 : 0;
        silt_world *world = new_world(SILT_MAX_WORLD_SIZE, SILT_MAX_WORLD_SIZE);
        paint(world, SILT_STEEL, corner, corner, 220, 256);
        paint(world, SILT_AIR, corner + 10, corner, 200, 240);
        stack(world, (silt_point){corner + 10, corner + 240}, 20, 15);
        run_until_rest(world, 30 * RATE);
        cr_assert_lt(deepest_overlap(world), 0.5);
        heights[far] = 0;
        for (int i = 0; i < 300; i++)
            heights[far] += (corner + 240 - states[i].position.y) / 300;
        silt_world_destroy(world);
    }
    NEAR(heights[1], heights[0], 1.5);
}

Test(contact, a_crowd_pushes_nobody_through_a_thin_slanted_wall)
{
    silt_world *world = new_world(513, 513);
    paint_diamond(world, 256, 256, 240);
    OK(silt_world_set_gravity(world, (silt_vec){2500, 4000}));
    for (int row = 0; row < 25; row++)
        for (int column = 0; column < 40; column++)
            add(world, ball(140 + 6 * column, 180 + 6 * row, 2 + (float)((row + column) % 4) / 3));
    run(world, 5 * RATE);
    cr_assert_eq(read_states(world), 1000);
    for (int i = 0; i < 1000; i++)
        cr_assert_lt(fabs(states[i].position.x - 256.5) + fabs(states[i].position.y - 256.5), 240);
    silt_world_destroy(world);
}
