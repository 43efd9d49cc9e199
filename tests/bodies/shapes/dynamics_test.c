// How shapes are made, how they collide, and that they are part of the state.
#include "support/support.h"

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
