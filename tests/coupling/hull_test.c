// Shapes in liquid and powder. Each liquid test runs on pixels and on particles.
#include "particles/pools.h"

#include <stdlib.h>

static const bool FORMS[] = {false, true};

static silt_world *new_pond(bool particles, int32_t depth)
{
    silt_world *world = particles ? new_tank(240, 200, 2) : new_cells(240, 200);
    if (depth > 0)
        (particles ? pour : paint)(world, SILT_WATER, 0, 200 - depth, 240, depth);
    return world;
}

// An open box with walls of the given thickness. It is solid if they fill it.
static silt_body add_hull(silt_world *world, silt_body_def def, silt_rect size, int32_t wall, float density)
{
    silt_pixel *pixels = calloc((size_t)size.width * (size_t)size.height, sizeof *pixels);
    for (int32_t y = 0; y < size.height; y++)
        for (int32_t x = 0; x < size.width; x++)
            if (x < wall || x >= size.width - wall || y >= size.height - wall)
                pixels[y * size.width + x].material = SILT_STEEL;
    silt_shape_def shape;
    silt_shape_def_init(&shape, sizeof shape);
    shape.width = size.width;
    shape.height = size.height;
    shape.pixels = pixels;
    shape.density = density;
    silt_body body;
    OK(silt_shape_create(world, &def, &shape, &body));
    free(pixels);
    return body;
}

static int water_in(const silt_world *world, silt_rect rect)
{
    return count_in(world, SILT_WATER, rect).count + crowd_in(world, SILT_WATER, rect).pixels;
}

Test(hull, tilted_plank_rights_itself_at_its_draught)
{
    for (size_t form = 0; form < LENGTH(FORMS); form++) {
        silt_world *world = new_pond(FORMS[form], 60);
        silt_body_def def = ball(120, 115, 1);
        def.angle = 0.4F;
        const silt_body plank = add_hull(world, def, (silt_rect){0, 0, 72, 16}, 16, 0.5F);
        run(world, 15 * RATE);
        // Particles know the level only to half a pressure cell.
        NEAR(state_of(world, plank).position.y, 140 - 0.5 * 72 * 16 / 240, FORMS[form] ? 3 : 1);
        NEAR(sinf(state_of(world, plank).angle), 0, 0.08);
        cr_assert(FORMS[form] || !state_of(world, plank).awake);
        silt_world_destroy(world);
    }
}

Test(hull, dropped_boat_of_thin_steel_floats_and_stays_dry)
{
    for (size_t form = 0; form < LENGTH(FORMS); form++) {
        silt_world *world = new_pond(FORMS[form], 60);
        const silt_body boat = add_hull(world, ball(120, 110, 1), (silt_rect){0, 0, 80, 40}, 1, 7);
        run(world, 5 * RATE);
        // Particle liquid sloshes in the tank for a long time, so the draught is a mean.
        silt_shape_state state;
        double bottom = 0;
        for (int step = 0; step < 5 * RATE; step++) {
            run(world, 1);
            OK(silt_shape_get(world, boat, &state, sizeof state));
            bottom += (state.origin.y + 40 * (sinf(state.angle) + cosf(state.angle))) / (5 * RATE);
        }
        const double displaced = 7.0 * state.pixel_count;
        NEAR(bottom - (140 - displaced / 240), displaced / 80, FORMS[form] ? 2 : 1);
        cr_assert_eq(
            water_in(world, (silt_rect){(int32_t)state.origin.x + 6, (int32_t)state.origin.y, 68, 34}), 0);
        cr_assert_eq(amount_of(world, SILT_WATER), 240 * 60);
        silt_world_destroy(world);
    }
}

Test(hull, bucket_with_walls_of_one_pixel_carries_its_water)
{
    for (size_t form = 0; form < LENGTH(FORMS); form++) {
        silt_world *world = new_pond(FORMS[form], 0);
        silt_body_def def = ball(41, 150, 1);
        def.type = SILT_BODY_KINEMATIC;
        const silt_body bucket = add_hull(world, def, (silt_rect){0, 0, 42, 60}, 1, 1);
        (FORMS[form] ? pour : paint)(world, SILT_WATER, 22, 160, 38, 16);
        run(world, RATE);
        OK(silt_body_set_velocity(world, bucket, (silt_vec){75, -40}, 0));
        run(world, 2 * RATE);
        cr_assert_eq(water_in(world, (silt_rect){170, 40, 42, 60}), 38 * 16, "form %zu", form);
        silt_world_destroy(world);
    }
}

Test(hull, sand_heaps_on_a_raft_and_presses_that_side_down)
{
    silt_world *world = new_pond(false, 60);
    const silt_body raft = add_hull(world, ball(120, 134, 1), (silt_rect){0, 0, 120, 20}, 20, 0.3F);
    run(world, 2 * RATE);
    paint(world, SILT_SAND, 140, 110, 16, 8);
    run_until_rest(world, 20 * RATE);
    cr_assert_eq(count_in(world, SILT_SAND, (silt_rect){120, 100, 60, 36}).count, 16 * 8);
    NEAR(state_of(world, raft).angle, 0.04, 0.025);
    silt_world_destroy(world);
}

Test(hull, sprinkle_on_the_rising_end_does_not_hold_a_plank_over_a_ledge)
{
    silt_world *world = new_cells(240, 300);
    paint(world, SILT_STEEL, 0, 100, 100, 200);
    const silt_body plank = add_hull(world, ball(120, 97, 1), (silt_rect){0, 0, 120, 6}, 6, 1);
    paint(world, SILT_SAND, 62, 93, 20, 1);
    run(world, 5 * RATE);
    cr_assert_gt(state_of(world, plank).position.y, 200);
    cr_assert_eq(count_of(world, SILT_SAND), 20);
    silt_world_destroy(world);
}

Test(hull, solid_debris_leaves_no_specks_in_the_air_over_a_raft)
{
    silt_world *world = new_world(240, 200);
    paint(world, SILT_WATER, 0, 140, 240, 60);
    const silt_body raft = add_hull(world, ball(120, 134, 1), (silt_rect){0, 0, 120, 20}, 20, 0.3F);
    pour(world, SILT_DIRT, 110, 110, 20, 4);
    run(world, 4 * RATE);
    OK(silt_body_destroy(world, raft));
    run_until_settled(world, 60 * RATE);
    cr_assert_eq(count_in(world, SILT_DIRT, (silt_rect){0, 180, 240, 20}).count, 20 * 4);
    silt_world_destroy(world);
}

Test(hull, a_swamped_wooden_boat_rises_from_the_bed)
{
    for (size_t form = 0; form < LENGTH(FORMS); form++) {
        silt_world *world = new_pond(FORMS[form], 70);
        const silt_body boat = add_hull(world, ball(120, 170, 1), (silt_rect){0, 0, 60, 20}, 4, 3);
        run(world, 3 * RATE);
        cr_assert_gt(state_of(world, boat).position.y, 192);
        silt_body_def def;
        OK(silt_body_get_def(world, boat, &def, sizeof def));
        def.density = 0.7F;
        OK(silt_body_set_def(world, boat, &def));
        run(world, 6 * RATE);
        cr_assert_lt(state_of(world, boat).position.y, 150, "form %zu", form);
        silt_world_destroy(world);
    }
}

// The hull's lift is 110. The sand weighs 192 in air, and 72 in water. So the boat rises, tips the sand out
// and reaches the surface.
Test(hull, sand_in_a_swamped_boat_weighs_only_what_it_does_in_water)
{
    silt_world *world = new_pond(false, 90);
    const silt_body boat = add_hull(world, ball(120, 190, 1), (silt_rect){0, 0, 60, 20}, 4, 0.7F);
    paint(world, SILT_SAND, 100, 193, 40, 3);
    run(world, 20 * RATE);
    cr_assert_lt(state_of(world, boat).position.y, 120);
    silt_world_destroy(world);
}

// The corners of the ground touch the walls, and lie just behind the thin bottom as well.
Test(hull, ground_that_fits_between_a_hulls_walls_does_not_move_it)
{
    silt_world_config config = config_for(240, 200);
    config.gravity.y = 0;
    silt_world *world = world_from(&config, 1);
    paint(world, SILT_STONE, 92, 105, 56, 2);
    const silt_body hull = add_hull(world, ball(120, 100, 1), (silt_rect){0, 0, 60, 20}, 2, 1);
    const double start = state_of(world, hull).position.y;
    run(world, RATE);
    NEAR(state_of(world, hull).position.y, start, 0.01);
    NEAR(state_of(world, hull).angle, 0, 0.001);
    silt_world_destroy(world);
}

static silt_body add_paddle_wheel(silt_world *world, double x, double y)
{
    enum {
        SIDE = 60
    };
    silt_pixel pixels[SIDE][SIDE] = {0};
    for (int along = 0; along < SIDE; along++) {
        for (int across = SIDE / 2 - 2; across < SIDE / 2 + 2; across++)
            pixels[along][across].material = pixels[across][along].material = SILT_WOOD;
        for (int across = -2; across <= 2 && along >= 9 && along < SIDE - 9; across++)
            pixels[along][along + across].material = pixels[along][SIDE - 1 - along + across].material =
                SILT_WOOD;
    }
    silt_shape_def shape;
    silt_shape_def_init(&shape, sizeof shape);
    shape.width = shape.height = SIDE;
    shape.pixels = pixels[0];
    const silt_body_def def = ball(x, y, 1);
    silt_joint_def axle;
    silt_joint_def_init(&axle, sizeof axle, SILT_JOINT_HINGE);
    OK(silt_shape_create(world, &def, &shape, &axle.body));
    OK(silt_joint_create(world, &axle, NULL));
    return axle.body;
}

// A reservoir on the left runs out under the wheel and over a ledge.
Test(hull, a_current_turns_a_wheel_that_dips_into_it)
{
    for (size_t form = 0; form < LENGTH(FORMS); form++) {
        silt_world *world = FORMS[form] ? new_tank(360, 220, 2) : new_world(360, 220);
        paint(world, SILT_STEEL, 0, 120, 220, 4);
        paint(world, SILT_STEEL, 120, 0, 4, 104);
        (FORMS[form] ? pour : paint)(world, SILT_WATER, 0, 40, 120, 80);
        const silt_body wheel = add_paddle_wheel(world, 170, 87);
        double turned = 0;
        for (int step = 0; step < 3 * RATE; step++) {
            run(world, 1);
            turned += state_of(world, wheel).spin / RATE;
        }
        cr_assert_lt(turned, -M_PI, "form %zu", form);
        NEAR(state_of(world, wheel).position.x, 170, 0.1);
        cr_assert_eq(amount_of(world, SILT_WATER), 120 * 80);
        silt_world_destroy(world);
    }
}

Test(hull, a_free_bucket_keeps_what_is_poured_into_it_and_spills_it_when_tipped)
{
    silt_world *world = new_world(240, 200);
    const silt_body bucket = add_hull(world, ball(120, 180, 1), (silt_rect){0, 0, 44, 40}, 2, 7);
    paint(world, SILT_WATER, 106, 140, 28, 20);
    run(world, 4 * RATE);
    cr_assert_eq(water_in(world, (silt_rect){99, 160, 42, 39}), 28 * 20);
    silt_body_def def;
    OK(silt_body_get_def(world, bucket, &def, sizeof def));
    def.type = SILT_BODY_KINEMATIC;
    def.velocity = (silt_vec){0, -40};
    def.spin = 1.2F;
    OK(silt_body_set_def(world, bucket, &def));
    run(world, 2 * RATE);
    OK(silt_body_set_velocity(world, bucket, (silt_vec){0, 0}, 0));
    run(world, 3 * RATE);
    cr_assert_gt(water_in(world, (silt_rect){0, 180, 240, 20}), 28 * 20 - 20);
    cr_assert_eq(amount_of(world, SILT_WATER), 28 * 20);
    silt_world_destroy(world);
}

Test(hull, a_plank_that_lands_with_one_end_in_sand_is_turned_by_it)
{
    silt_world *world = new_cells(240, 300);
    paint(world, SILT_STEEL, 90, 150, 2, 150);
    paint(world, SILT_SAND, 0, 150, 90, 150);
    for (int32_t row = 0; row < 24; row++)
        paint(world, SILT_SAND, 0, 149 - row, 90 - 2 * row, 1);
    run(world, RATE);
    silt_body_def def = ball(85, 112, 1);
    def.velocity.y = 400;
    const silt_body plank = add_hull(world, def, (silt_rect){0, 0, 120, 4}, 4, 30);
    run(world, 4);
    // Its left end ploughs in, and its right end has met nothing.
    const silt_body_state state = state_of(world, plank);
    cr_assert(state.position.y > 130 && state.position.y < 144, "it is at %g", state.position.y);
    cr_assert_gt(state.spin, 0.1);
    silt_world_destroy(world);
}
