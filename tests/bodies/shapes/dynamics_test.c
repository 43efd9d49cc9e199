// How shapes are made, how they collide, and that they are part of the state.
#include "support/twin.h"

#include <stdlib.h>
#include <string.h>

static silt_body add_box(silt_world *world, silt_body_def def, int32_t width, int32_t height)
{
    silt_shape_def shape;
    silt_shape_def_init(&shape, sizeof shape);
    shape.width = width;
    shape.height = height;
    shape.density = 1;
    silt_body body;
    OK(silt_shape_create(world, &def, &shape, &body));
    return body;
}

static silt_body_def at(double x, double y)
{
    return ball(x, y, 1);
}

// The floor's top is at y = 400.
static silt_world *floored_world(uint32_t threads)
{
    const silt_world_config config = config_for(800, 420);
    silt_world *world = world_from(&config, threads);
    paint(world, SILT_STEEL, 0, 400, 800, 20);
    return world;
}

Test(shape_dynamics, mass_and_inertia_are_those_of_a_rectangle)
{
    silt_world *world = new_world(200, 200);
    silt_mass mass;
    OK(silt_body_get_mass(world, add_box(world, at(100, 100), 100, 8), &mass, sizeof mass));
    NEAR(mass.mass, 800, 0.01);
    NEAR(mass.inertia / (800 * (100 * 100 + 8 * 8) / 12.0), 1, 1e-4);
    silt_world_destroy(world);
}

Test(shape_dynamics, an_empty_or_oversized_shape_is_refused)
{
    silt_world *world = new_world(200, 200);
    const silt_body_def def = at(100, 100);
    silt_shape_def shape;
    silt_shape_def_init(&shape, sizeof shape);
    shape.material = SILT_AIR;
    cr_assert_eq(silt_shape_create(world, &def, &shape, NULL), SILT_ERROR_ARGUMENT);
    cr_assert(strstr(silt_error_message(), "empty"));
    shape.width = SILT_MAX_SHAPE_SIZE + 1;
    cr_assert_eq(silt_shape_create(world, &def, &shape, NULL), SILT_ERROR_LIMIT);
    silt_world_destroy(world);
}

Test(shape_dynamics, a_tower_stands_and_sleeps)
{
    silt_world *world = floored_world(1);
    silt_body top = 0;
    for (int i = 0; i < 12; i++)
        top = add_box(world, at(100, 390 - 20 * i), 20, 20);
    run_until_rest(world, 5 * RATE);
    NEAR(state_of(world, top).position.x, 100, 0.5);
    NEAR(state_of(world, top).position.y, 170, 1);
    silt_world_destroy(world);
}

Test(shape_dynamics, a_box_slides_over_the_joints_of_a_row_of_boxes)
{
    silt_world *world = floored_world(1);
    silt_body_def def = at(0, 390);
    def.type = SILT_BODY_STATIC;
    for (int x = 10; x < 400; x += 20) {
        def.position.x = x;
        add_box(world, def, 20, 20);
    }
    def = at(20, 375);
    def.friction = 0;
    def.velocity.x = 100;
    const silt_body slider = add_box(world, def, 10, 10);
    run(world, 3 * RATE);
    NEAR(state_of(world, slider).velocity.x, 100, 1);
    silt_world_destroy(world);
}

Test(shape_dynamics, thin_fast_planks_stay_above_a_thin_floor)
{
    silt_world *world = new_world(800, 500);
    paint(world, SILT_STEEL, 0, 300, 800, 1);
    uint64_t seed = 1;
    silt_body planks[40];
    for (int i = 0; i < 40; i++) {
        silt_body_def def = at(100 + 15 * i, uniform(&seed, 60, 160));
        def.mask = 0;
        def.angle = (float)uniform(&seed, -1.5, 1.5);
        def.spin = (float)uniform(&seed, -30, 30);
        def.velocity.y = (float)uniform(&seed, 500, 20000);
        planks[i] = add_box(world, def, 60, 1);
    }
    run(world, 2 * RATE);
    for (int i = 0; i < 40; i++)
        cr_assert_lt(state_of(world, planks[i]).position.y, 300);
    silt_world_destroy(world);
}

Test(shape_dynamics, a_fast_ball_shares_its_momentum_with_a_sleeping_plank_and_reports_the_hit)
{
    silt_world *world = new_weightless_world(2000, 400);
    const silt_body plank = add_box(world, at(300, 200), 2, 100);
    run_until_rest(world, 2 * RATE);
    silt_body_def def = ball(270, 200, 4);
    def.velocity.x = 3000;
    def.reports = SILT_REPORT_HITS;
    add(world, def);
    run(world, 1);
    cr_assert_eq(silt_event_count(world), 1);
    silt_event hit;
    OK(silt_event_get(world, 0, &hit, sizeof hit));
    NEAR(hit.point.x, 299, 0.5);
    NEAR(state_of(world, plank).velocity.x, 3000 * 16 * M_PI / (200 + 16 * M_PI), 5);
    silt_world_destroy(world);
}

// In px: how far the centre of a body lies on the left of the line of an upright stick.
static double left_of(const silt_world *world, silt_body body, silt_body stick)
{
    const silt_body_state line = state_of(world, stick);
    const silt_point point = position_of(world, body);
    return (line.position.x - point.x) * cosf(line.angle) + (line.position.y - point.y) * sinf(line.angle);
}

Test(shape_dynamics, a_row_of_thin_sticks_keeps_its_order_under_any_blow)
{
    enum {
        STICKS = 4
    };
    uint64_t seed = 3;
    for (int trial = 0; trial < 48; trial++) {
        silt_world *world = new_weightless_world(400, 130);
        silt_body row[STICKS + 2];
        silt_body_def def = ball(100, uniform(&seed, 55, 75), 6);
        def.velocity.x = (float)uniform(&seed, 300, trial % 3 ? 3000 : 12000);
        def.density = (float)uniform(&seed, 1, 30);
        def.restitution = trial < 24 ? 0 : 1;
        row[0] = trial % 2 ? add(world, def) : add_box(world, def, 20, 30);
        for (int i = 1; i <= STICKS; i++)
            row[i] = add_box(world, at(130 + 8 * i + uniform(&seed, 0, 5), 65), 1, 129);
        def = at(200, 65);
        def.type = trial % 4 < 2 ? SILT_BODY_STATIC : SILT_BODY_DYNAMIC;
        row[STICKS + 1] = add_box(world, def, 1, 129);
        // Once a stick has tipped far, the others can go around it.
        for (int step = 0, upright = true; step < 12 && upright; step++) {
            run(world, 1);
            for (int i = 1; i <= STICKS + 1; i++)
                upright &= fabsf(state_of(world, row[i]).angle) < 0.8F;
            for (int i = 0; i <= STICKS && upright; i++)
                cr_assert_gt(left_of(world, row[i], row[i + 1]), 0, "trial %d, step %d, body %d", trial, step,
                             i);
        }
        silt_world_destroy(world);
    }
}

Test(shape_dynamics, a_pyramid_of_thirty_rows_stops_swaying_and_sleeps)
{
    silt_world *world = floored_world(1);
    silt_body top = 0;
    for (int row = 0; row < 30; row++)
        for (int column = 0; column < 30 - row; column++)
            top = add_box(world, at(100 + 13 * (column + row / 2.0), 394 - 12 * row), 12, 12);
    run_until_rest(world, 5 * RATE);
    NEAR(state_of(world, top).position.x, 100 + 13 * 14.5, 0.5);
    NEAR(state_of(world, top).position.y, 394 - 12 * 29, 1.5);
    silt_world_destroy(world);
}

Test(shape_dynamics, a_box_that_creeps_is_stopped_by_one_that_it_did_not_touch)
{
    silt_world_config config = config_for(200, 200);
    config.gravity.y = 0;
    config.sleep = 0;
    silt_world *world = world_from(&config, 1);
    silt_body_def def = at(50, 100);
    def.velocity.x = 0.8F;
    const silt_body slow = add_box(world, def, 20, 20), still = add_box(world, at(72, 100), 20, 20);
    for (int step = 0; step < 5 * RATE; step++) {
        run(world, 1);
        cr_assert_gt(state_of(world, still).position.x - state_of(world, slow).position.x, 19.9);
    }
    NEAR(state_of(world, still).velocity.x, 0.4, 0.01);
    silt_world_destroy(world);
}

Test(shape_dynamics, boxes_that_are_made_in_the_floor_and_in_each_other_come_apart)
{
    silt_world *world = floored_world(1);
    const silt_body sunk = add_box(world, at(100, 402), 20, 20);
    const silt_body first = add_box(world, at(300, 390), 20, 20),
                    second = add_box(world, at(304, 390), 20, 20);
    run(world, 4 * RATE);
    NEAR(state_of(world, sunk).position.y, 390, 0.3);
    const silt_point a = state_of(world, first).position, b = state_of(world, second).position;
    cr_assert_gt(hypot(a.x - b.x, a.y - b.y), 19.5);
    silt_world_destroy(world);
}

Test(shape_dynamics, a_tall_walker_takes_a_step_and_stops_at_a_low_roof)
{
    silt_world *world = floored_world(1);
    paint(world, SILT_STONE, 150, 397, 300, 3);
    paint(world, SILT_STONE, 300, 300, 50, 80);
    silt_body_def def = at(100, 380);
    def.type = SILT_BODY_WALKER;
    const silt_body walker = add_box(world, def, 10, 30);
    OK(silt_walker_walk(world, walker, 80));
    run(world, 4 * RATE);
    silt_walker_state state;
    OK(silt_walker_get(world, walker, &state, sizeof state));
    cr_assert(state.grounded && state.blocked);
    NEAR(state_of(world, walker).position.x, 295, 0.5);
    NEAR(state_of(world, walker).position.y, 382, 0.1);
    silt_world_destroy(world);
}

Test(shape_dynamics, a_tall_walker_crosses_a_hill_upright_and_jumps)
{
    silt_world *world = floored_world(1);
    for (int32_t row = 1; row <= 30; row++)
        paint(world, SILT_STONE, 120 + 2 * row, 400 - row, 160 - 4 * row, 1);
    silt_body_def def = at(100, 380);
    def.type = SILT_BODY_WALKER;
    const silt_body walker = add_box(world, def, 8, 32);
    OK(silt_walker_walk(world, walker, 80));
    double highest = 400;
    for (int step = 0; step < 4 * RATE; step++) {
        run(world, 1);
        highest = fmin(highest, state_of(world, walker).position.y);
        NEAR(state_of(world, walker).angle, 0, 1e-6);
    }
    NEAR(highest, 370 - 16, 0.5);
    cr_assert_gt(state_of(world, walker).position.x, 340);
    OK(silt_walker_jump(world, walker, 200));
    run(world, RATE / 2);
    NEAR(state_of(world, walker).position.y, 384 - 200 * 200 / (2 * GRAVITY), 2);
    silt_world_destroy(world);
}

Test(shape_dynamics, a_landing_box_reports_one_hit_on_the_floor_and_one_on_another_box)
{
    for (int stacked = 0; stacked < 2; stacked++) {
        silt_world *world = floored_world(1);
        const silt_body under = stacked ? add_box(world, at(100, 390), 60, 20) : 0;
        const double ground = stacked ? 380 : 400;
        silt_body_def def = at(100, ground - 60);
        def.reports = SILT_REPORT_HITS;
        const silt_body box = add_box(world, def, 20, 20);
        const event_log log = run_logging(world, 3 * RATE, SILT_EVENT_HIT);
        cr_assert_eq(log.count, 1);
        const silt_event hit = log.events[0];
        cr_assert(hit.body == box && hit.other == under && hit.material == (stacked ? SILT_AIR : SILT_STEEL));
        NEAR(hit.point.x, 100, 2);
        NEAR(hit.point.y, ground, 0.5);
        NEAR(hit.normal.y, -1, 1e-3);
        NEAR(hit.speed, sqrt(2 * GRAVITY * 50), GRAVITY / RATE);
        NEAR(hit.impulse / hit.speed, stacked ? 300 : 400, 8);
        silt_world_destroy(world);
    }
}

// Returns the last of some planks that have tumbled down a ramp whose corner is at (origin, origin).
static silt_body tumble_at(silt_world *world, int32_t origin)
{
    for (int32_t x = 0; x < 200; x++)
        paint(world, SILT_STONE, origin + x, origin + 100 + x / 3, 1, 150 - x / 3);
    silt_body plank = 0;
    for (int i = 0; i < 6; i++) {
        silt_body_def def = at(origin + 40 + 7 * i, origin + 80 - 14 * i);
        def.angle = (float)i / 8;
        plank = add_box(world, def, 30, 1 + i);
    }
    run(world, 2 * RATE);
    return plank;
}

Test(shape_dynamics, shapes_move_alike_in_the_far_corner_of_the_largest_world)
{
    const int32_t far = SILT_MAX_WORLD_SIZE - 512;
    silt_world *worlds[2] = {new_world(1024, 1024), new_world(SILT_MAX_WORLD_SIZE, SILT_MAX_WORLD_SIZE)};
    const silt_body_state home = state_of(worlds[0], tumble_at(worlds[0], 512));
    const silt_body_state away = state_of(worlds[1], tumble_at(worlds[1], far));
    cr_assert_gt(home.position.y, 512 + 80);
    NEAR(away.position.x - far, home.position.x - 512, 0.5);
    NEAR(away.position.y - far, home.position.y - 512, 0.5);
    silt_world_destroy(worlds[0]);
    silt_world_destroy(worlds[1]);
}

Test(shape_dynamics, a_walker_stands_and_walks_on_a_plank)
{
    silt_world *world = floored_world(1);
    const silt_body plank = add_box(world, at(200, 395), 200, 10);
    silt_body_def def = ball(150, 380, 5);
    def.type = SILT_BODY_WALKER;
    const silt_body walker = add(world, def);
    run(world, RATE);
    OK(silt_walker_walk(world, walker, 60));
    run(world, RATE);
    silt_walker_state state;
    OK(silt_walker_get(world, walker, &state, sizeof state));
    cr_assert_eq(state.ground, plank);
    NEAR(state_of(world, walker).velocity.x, 60, 1);
    silt_world_destroy(world);
}

static silt_world *tumbling_heap(uint32_t threads)
{
    silt_world *world = floored_world(threads);
    uint64_t seed = 2;
    for (int i = 0; i < 240; i++) {
        silt_body_def def = ball(uniform(&seed, 20, 780), uniform(&seed, 200, 390), 4);
        def.angle = (float)uniform(&seed, -3, 3);
        if (i % 3 == 0)
            add(world, def);
        else
            add_box(world, def, 1 + i % 30, 1 + i % 13);
    }
    run(world, 20);
    return world;
}

Test(shape_dynamics, a_heap_goes_on_alike_on_more_threads_from_a_snapshot_and_from_a_checkpoint)
{
    silt_world *world = tumbling_heap(1), *threaded = tumbling_heap(3), *loaded;
    size_t size = (size_t)1 << 20;
    void *bytes = malloc(size);
    OK(silt_snapshot_save(world, bytes, size, &size));
    OK(silt_snapshot_load(bytes, size, NULL, &loaded));
    free(bytes);
    silt_checkpoint checkpoint;
    OK(silt_checkpoint_take(world, &checkpoint));
    add_box(world, at(400, 380), 50, 50);
    run(world, 10);
    OK(silt_checkpoint_restore(world, checkpoint));
    run(world, 30);
    run(threaded, 30);
    run(loaded, 30);
    cr_assert_eq(silt_world_hash(world), silt_world_hash(threaded));
    cr_assert_eq(silt_world_hash(world), silt_world_hash(loaded));
    silt_world_destroy(world);
    silt_world_destroy(threaded);
    silt_world_destroy(loaded);
}

// An inelastic blow that does not slip keeps the angular momentum about the corner, and stops the corner.
Test(shape_dynamics, a_box_that_lands_on_a_corner_pivots_on_it_and_does_not_tumble)
{
    for (int tilt = 3; tilt <= 12; tilt++) {
        silt_world *world = floored_world(1);
        silt_body_def def = at(300, 300);
        def.angle = 0.05F * (float)tilt;
        const silt_body box = add_box(world, def, 30, 30);
        double speed = 0;
        while (state_of(world, box).spin == 0) {
            speed = state_of(world, box).velocity.y;
            run(world, 1);
        }
        const double lever = 15 * (cosf(def.angle) - sinf(def.angle)),
                     inertia_about_corner = 2 * 30 * 30 / 3.0;
        const silt_body_state landed = state_of(world, box);
        cr_assert_gt(landed.velocity.y + landed.spin * lever, -4, "the corner hops");
        NEAR(landed.spin, -speed * lever / inertia_about_corner, 0.3);
        run_until_rest(world, 5 * RATE);
        NEAR(state_of(world, box).angle, 0, 0.01);
        silt_world_destroy(world);
    }
}
