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
        run(world, 8 * RATE);
        silt_shape_state state;
        OK(silt_shape_get(world, boat, &state, sizeof state));
        const double displaced = 7.0 * state.pixel_count;
        // The grid rounds both the level and a thin wall to its cells, which are 4 px wide.
        NEAR(state.origin.y + 40 - (140 - displaced / 240), displaced / 80, FORMS[form] ? 6 : 1);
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
