// Walkers on hills, steps, slopes and other bodies.
#include "support/twin.h"

enum {
    FLOOR = 300
};

static silt_walker_state walker_state(const silt_world *world, silt_body walker)
{
    silt_walker_state state;
    OK(silt_walker_get(world, walker, &state, sizeof state));
    return state;
}

static silt_world *new_plain(void)
{
    silt_world *world = new_world(800, 400);
    paint(world, SILT_DIRT, 0, FLOOR, 800, 100);
    return world;
}

static silt_body stand_at(silt_world *world, double x, double ground, float radius)
{
    const silt_body walker = add(world, of_type(SILT_BODY_WALKER, x, ground - (double)radius - 1, radius));
    run(world, 20);
    cr_assert(walker_state(world, walker).grounded);
    return walker;
}

// Returns the number of steps that the walker spent off the ground.
static int walk(silt_world *world, silt_body walker, float speed, int steps)
{
    int airborne = 0;
    OK(silt_walker_walk(world, walker, speed));
    for (int step = 0; step < steps; step++) {
        run(world, 1);
        airborne += !walker_state(world, walker).grounded;
    }
    return airborne;
}

static void paint_ramp(silt_world *world, double degrees)
{
    for (int32_t x = 200; x < 800; x++) {
        const int32_t height = (int32_t)fmin((x - 199) * tan(degrees * M_PI / 180), 100);
        paint(world, SILT_STONE, x, FLOOR - height, 1, height);
    }
}

Test(walkers, walkers_of_any_size_keep_to_rough_hills_at_any_pace)
{
    const float radii[] = {2, 3.3F, 8, 21.7F}, speeds[] = {20, 60, 300};
    for (size_t i = 0; i < LENGTH(radii) * LENGTH(speeds); i++) {
        const float radius = radii[i % LENGTH(radii)], speed = speeds[i / LENGTH(radii)];
        silt_world *world = new_world(800, 400);
        uint64_t random = i;
        for (int32_t x = 0; x < 800; x++)
            paint(world, SILT_DIRT, x, FLOOR + (int32_t)(20 * sin(x / 50.0)) + pick(&random, 0, 1), 1, 200);
        const silt_body walker = stand_at(world, 78, FLOOR + 19, radius);
        const double start = position_of(world, walker).x;
        const int steps = (int)(500 * RATE / speed);
        cr_assert_eq(walk(world, walker, speed, steps), 0, "radius %g at %g", (double)radius, (double)speed);
        NEAR(position_of(world, walker).x, start + 500 - pow(speed, 2) / (2 * 1200), 4);
        cr_assert_eq(walk(world, walker, -speed, steps), 0);
        cr_assert_lt(position_of(world, walker).x, start + 130);
        silt_world_destroy(world);
    }
}

Test(walkers, a_walker_takes_a_step_of_its_step_height_and_no_higher)
{
    for (int i = 0; i < 16; i++) {
        const int32_t height = 3 + i % 4;
        const float radii[] = {4, 6, 10, 30}, radius = radii[i / 4];
        silt_world *world = new_plain();
        paint(world, SILT_STONE, 200, FLOOR - height, 600, height);
        const silt_body walker = stand_at(world, 150, FLOOR, radius);
        cr_assert_eq(walk(world, walker, 60, 120), 0);
        const silt_walker_state state = walker_state(world, walker);
        cr_assert_eq(position_of(world, walker).x > 260, height <= 4, "radius %g, step %d", (double)radius,
                     height);
        cr_assert(state.blocked == (height > 4) && state.material == (height > 4 ? SILT_DIRT : SILT_STONE));
        NEAR(position_of(world, walker).y + (double)radius, FLOOR - (height > 4 ? 0 : height), 0.1);
        silt_world_destroy(world);
    }
}

Test(walkers, a_walker_climbs_up_to_its_slope_limit_and_stands_there_without_creeping)
{
    for (int degrees = 15; degrees < 80; degrees += 10) {
        silt_world *world = new_plain();
        paint_ramp(world, degrees);
        const silt_body walker = stand_at(world, 180, FLOOR, 8);
        silt_gait gait;
        OK(silt_walker_get_gait(world, walker, &gait, sizeof gait));
        gait.slope_limit = 40;
        OK(silt_walker_set_gait(world, walker, &gait));
        walk(world, walker, 60, 100);
        cr_assert_eq(position_of(world, walker).x > 270, degrees < 40, "%d degrees", degrees);
        walk(world, walker, 0, 10);
        const silt_point stop = position_of(world, walker);
        run_until_rest(world, 60);
        NEAR(distance(position_of(world, walker), stop), 0, 0.001);
        const silt_vec normal = walker_state(world, walker).normal;
        if (degrees < 40)
            NEAR(atan2f(-normal.x, -normal.y) * 180 / M_PI, degrees, 4);
        silt_world_destroy(world);
    }
}

Test(walkers, a_walker_slides_down_a_steep_face_and_falls_off_a_cliff_or_into_a_hole)
{
    silt_world *world = new_plain();
    paint_ramp(world, 70);
    const silt_body walker = stand_at(world, 260, FLOOR - 100, 8);
    cr_assert_gt(walk(world, walker, -60, 150), 10);
    NEAR(position_of(world, walker).y, FLOOR - 8, 0.1);
    walk(world, walker, 0, 10);
    run_until_rest(world, 100);
    OK(silt_terrain_dig(world, position_of(world, walker), 50));
    cr_assert_gt(walk(world, walker, 0, 60), 10);
    NEAR(position_of(world, walker).y, FLOOR - 16 + 50, 1);
    cr_assert(walker_state(world, walker).grounded);
    silt_world_destroy(world);
}

Test(walkers, a_jump_rises_as_physics_says_and_cannot_be_repeated_in_the_air)
{
    silt_world *world = new_plain();
    const silt_body walker = stand_at(world, 100, FLOOR, 8);
    run_until_rest(world, 100);
    double top = FLOOR;
    for (int step = 0; step < 55; step++) {
        OK(silt_walker_jump(world, walker, 200));
        run(world, 1);
        top = fmin(top, position_of(world, walker).y + 8);
    }
    NEAR(FLOOR - top, 200 * 200 / (2 * GRAVITY), 0.5);
    walk(world, walker, 0, 10);
    cr_assert(walker_state(world, walker).grounded);
    NEAR(position_of(world, walker).x, 100, 0);
    silt_world_destroy(world);
}

Test(walkers, a_knock_throws_a_walker_on_a_parabola_and_its_feet_then_stop_it)
{
    silt_world *world = new_plain();
    const silt_body walker = stand_at(world, 100, FLOOR, 8);
    const float mass = (float)(M_PI * 64);
    OK(silt_body_apply_impulse(world, walker, (silt_vec){120 * mass, -200 * mass}, 0));
    NEAR(walk(world, walker, 0, 120), RATE, 2);
    NEAR(position_of(world, walker).x, 100 + 120 + 120 * 120 / (2.0 * 1200), 3);
    silt_world_destroy(world);
}

Test(walkers, pressed_to_a_wall_in_the_air_it_falls_and_the_mirrored_scene_mirrors_its_path)
{
    silt_world *worlds[2];
    silt_body walkers[2];
    for (int side = 0; side < 2; side++) {
        uint64_t random = 9;
        worlds[side] = new_world(800, 400);
        for (int32_t x = 0; x < 800; x++) {
            const int32_t top = x >= 500 ? 0 : FLOOR + pick(&random, 0, 2);
            paint(worlds[side], SILT_DIRT, side ? 799 - x : x, top, 1, 400);
        }
        walkers[side] = add(worlds[side], of_type(SILT_BODY_WALKER, side ? 308 : 492, 50, 8));
    }
    for (int step = 1; step <= 300; step++) {
        for (int side = 0; side < 2; side++)
            walk(worlds[side], walkers[side], (step < 100) == side ? -70 : 70, 1);
        const silt_point own = position_of(worlds[0], walkers[0]), other = position_of(worlds[1], walkers[1]);
        NEAR(distance(own, (silt_point){800 - other.x, other.y}), 0, 0.01);
        if (step == RATE)
            NEAR(own.y, 50 + GRAVITY / 2, 1);
    }
    silt_world_destroy(worlds[0]);
    silt_world_destroy(worlds[1]);
}

Test(walkers, a_walker_goes_both_ways_through_a_raggedly_dug_tunnel)
{
    for (uint64_t seed = 0; seed < 12; seed++) {
        uint64_t random = seed;
        silt_world *world = new_world(600, 200);
        paint(world, SILT_DIRT, 0, 0, 600, 200);
        for (int32_t x = 30; x < 570; x += pick(&random, 3, 9)) {
            const silt_point at = {x, 100 + 15 * sin(x / 60.0) + uniform(&random, -1.5, 1.5)};
            OK(silt_terrain_dig(world, at, (float)uniform(&random, 11, 13)));
        }
        sprinkle(world, SILT_DIRT, (silt_rect){60, 0, 480, 200}, 0.004F);
        OK(silt_terrain_remove_islands(world, whole(world), 8, NULL));
        const silt_body walker = add(world, of_type(SILT_BODY_WALKER, 40, 110, 7));
        walk(world, walker, 60, 600);
        cr_assert_gt(position_of(world, walker).x, 550, "seed %d: stuck at %g", (int)seed,
                     position_of(world, walker).x);
        walk(world, walker, -60, 600);
        cr_assert_lt(position_of(world, walker).x, 50, "seed %d: stuck at %g", (int)seed,
                     position_of(world, walker).x);
        silt_world_destroy(world);
    }
}

Test(walkers, no_pace_takes_a_walker_through_a_thin_wall_or_under_a_low_roof)
{
    for (int i = 0; i < 12; i++) {
        silt_world *world = new_plain();
        paint(world, SILT_STEEL, 700, 0, 1, i % 2 ? FLOOR : FLOOR - 5);
        const silt_body walker = stand_at(world, 100, FLOOR, 3 + (float)i);
        silt_gait gait;
        silt_gait_init(&gait, sizeof gait);
        gait.acceleration = 1e6F;
        OK(silt_walker_set_gait(world, walker, &gait));
        walk(world, walker, (float)(900 * i + 100), 400);
        cr_assert_lt(position_of(world, walker).x, 700, "case %d", i);
        cr_assert(walker_state(world, walker).blocked, "case %d", i);
        NEAR(position_of(world, walker).y, FLOOR - 3 - i, 0.3);
        silt_world_destroy(world);
    }
}

Test(walkers, a_walker_pushes_a_ball_and_rides_a_lift)
{
    silt_world *world = new_plain();
    const silt_body pusher = stand_at(world, 100, FLOOR, 8), crate = add(world, ball(130, FLOOR - 8, 8));
    walk(world, pusher, 40, 120);
    cr_assert_gt(position_of(world, crate).x, 170);

    const silt_body lift = add(world, of_type(SILT_BODY_KINEMATIC, 500, 200, 30));
    const silt_body rider = stand_at(world, 505, 171, 6);
    const double aside = position_of(world, rider).x - 500;
    OK(silt_body_set_route(world, lift, &(silt_point){650, 100}, 1, 40, SILT_ROUTE_ONCE));
    run(world, 5 * RATE);
    cr_assert_eq(walker_state(world, rider).ground, lift);
    NEAR(position_of(world, rider).x - 650, aside, 2);
    silt_world_destroy(world);
}
