// Drawing views of a world into RGBA.
#include "support/checks.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 128
};

static uint8_t picture[SIDE][SIDE][4];

static silt_view square_view(void)
{
    silt_view view;
    silt_view_init(&view, sizeof view, SIDE, SIDE);
    view.background = 0xff000080;
    view.effects = 0;
    return view;
}

static void draw(silt_world *world, silt_view view)
{
    OK(silt_draw(world, &view, picture[0][0], sizeof picture[0]));
}

static uint32_t color_at(int x, int y)
{
    return (uint32_t)(picture[y][x][0] << 16 | picture[y][x][1] << 8 | picture[y][x][2]);
}

static uint32_t stored_color(const silt_world *world, int32_t x, int32_t y)
{
    const silt_pixel pixel = pixel_at(world, x, y);
    return (uint32_t)(pixel.r << 16 | pixel.g << 8 | pixel.b);
}

Test(draw, the_picture_follows_a_world_that_is_stepped_and_edited)
{
    silt_world *world = new_cells(SIDE, SIDE);
    paint(world, SILT_DIRT, 0, 60, SIDE, 6);
    paint(world, SILT_SAND, 90, 20, 16, 16);
    silt_body_def def = ball(30, 20, 8);
    def.color = 0xff0000;
    const silt_body body = add(world, def);
    run_until_rest(world, 10 * RATE);
    draw(world, square_view());
    cr_assert(picture[52][30][0] > 128 && picture[52][30][2] == 0, "the ball lies on the shelf");
    cr_assert_eq(color_at(98, 59), stored_color(world, 98, 59));
    cr_assert_eq(color_at(30, 120), 0x000080);

    OK(silt_terrain_dig(world, (silt_point){30, 63}, 20));
    OK(silt_terrain_dig(world, (silt_point){98, 70}, 10));
    run_until_rest(world, 10 * RATE);
    draw(world, square_view());
    NEAR(state_of(world, body).position.y, SIDE - 8, 0.3);
    cr_assert(picture[120][30][0] > 128 && picture[120][30][2] == 0, "the ball lies on the floor");
    cr_assert_eq(color_at(30, 52), 0x000080);
    cr_assert_eq(pixel_at(world, 98, SIDE - 1).material, SILT_SAND);
    cr_assert_eq(count_of(world, SILT_SAND), 16 * 16);
    silt_world_destroy(world);
}

Test(draw, a_view_pans_zooms_and_picks_its_layers)
{
    silt_world *world = new_cells(1000, 1000);
    paint(world, SILT_STONE, 500, 500, 16, 16);
    silt_view view = square_view();
    OK(silt_view_fit(&view, (silt_rect){492, 492, 32, 32}));
    draw(world, view);
    int wrong = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const uint32_t stored = stored_color(world, 492 + i % SIDE / 4, 492 + i / SIDE / 4);
        wrong += color_at(i % SIDE, i / SIDE) != (stored ? stored : 0x000080);
    }
    cr_assert_eq(wrong, 0);
    memset(picture, 7, sizeof picture);
    view.layers = SILT_DRAW_TERRAIN;
    draw(world, view);
    cr_assert(color_at(0, 0) == 0x070707 && color_at(64, 64) == stored_color(world, 508, 508));
    silt_world_destroy(world);
}

Test(draw, burning_things_are_drawn_brighter_than_they_are_stored)
{
    silt_world *world = new_cells(SIDE, SIDE);
    paint(world, SILT_EMBER, 10, 10, 1, 1);
    draw(world, square_view());
    const silt_pixel ember = pixel_at(world, 10, 10);
    cr_assert_gt(picture[10][10][0] + picture[10][10][1], ember.r + ember.g);
    silt_world_destroy(world);
}

Test(draw, draws_a_rod_along_its_whole_length_and_only_on_its_layer)
{
    silt_world *world = new_weightless_world(SIDE, SIDE);
    silt_joint_def rod;
    silt_joint_def_init(&rod, sizeof rod, SILT_JOINT_ROD);
    rod.body = add(world, ball(10, 10, 1));
    rod.anchor = (silt_point){120, 120};
    OK(silt_joint_create(world, &rod, NULL));
    silt_view view = square_view();
    draw(world, view);
    for (int i = 14; i < 120; i++)
        cr_assert(color_at(i, i) != 0x000080 && color_at(i + 4, i) == 0x000080, "at %d", i);
    cr_expect_eq(color_at(123, 123), 0x000080);
    view.layers &= ~SILT_DRAW_JOINTS;
    draw(world, view);
    cr_expect_eq(color_at(60, 60), 0x000080);
    silt_world_destroy(world);
}

Test(draw, draws_a_hinge_as_a_stud)
{
    silt_world *world = new_weightless_world(SIDE, SIDE);
    silt_joint_def hinge;
    silt_joint_def_init(&hinge, sizeof hinge, SILT_JOINT_HINGE);
    hinge.body = add(world, ball(10, 10, 1));
    hinge.offset = (silt_vec){50, 50};
    OK(silt_joint_create(world, &hinge, NULL));
    draw(world, square_view());
    cr_expect_eq(color_at(60, 60), 0xd8e0e8);
    cr_expect_eq(color_at(63, 60), 0x000080);
    silt_world_destroy(world);
}

Test(draw, draws_fast_liquid_paler_and_the_same_in_strips_as_whole)
{
    silt_world *world = new_world(SIDE, SIDE);
    OK(silt_particles_fill(world, (silt_rect){0, 40, 50, 88}, SILT_WATER, (silt_vec){0, 0}, NULL));
    OK(silt_particles_fill(world, (silt_rect){80, 60, 40, 40}, SILT_WATER, (silt_vec){-400, 0}, NULL));
    silt_view view = square_view();
    draw(world, view);
    cr_expect_eq(color_at(25, 80), 0x3278dc);
    cr_expect_gt(picture[80][100][1], picture[80][25][1] + 20);

    run(world, 40);
    draw(world, view);
    static uint8_t strips[SIDE][SIDE][4];
    view.width = 4;
    for (int x = 0; x < SIDE; x += view.width) {
        view.origin.x = x;
        OK(silt_draw(world, &view, strips[0][x], sizeof strips[0]));
    }
    for (size_t i = 0; i < sizeof picture; i++)
        cr_assert_leq(abs(((uint8_t *)picture)[i] - ((uint8_t *)strips)[i]), 3, "at byte %zu", i);
    silt_world_destroy(world);
}

Test(draw, no_liquid_shows_beyond_a_thin_floor_or_wall)
{
    for (int32_t edge = 80; edge < 84; edge++) {
        silt_world_config config = config_for(SIDE, SIDE);
        config.settle = 0;
        silt_world *world = world_from(&config, 1);
        paint(world, SILT_STEEL, 0, edge, edge + 1, 1);
        paint(world, SILT_STEEL, edge, 0, 1, edge);
        OK(silt_particles_fill(world, (silt_rect){0, 40, edge, edge - 40}, SILT_WATER, (silt_vec){0, 0},
                               NULL));
        run(world, RATE / 2);
        draw(world, square_view());
        cr_assert_eq(color_at(40, edge - 1), 0x3278dc);
        for (int y = 0; y < SIDE; y++)
            for (int x = y > edge ? 0 : edge + 1; x < SIDE; x++)
                cr_assert_eq(color_at(x, y), 0x000080, "at %d, %d", x, y);
        silt_world_destroy(world);
    }
}

Test(draw, a_held_pour_is_one_unbroken_stream)
{
    silt_world *world = new_world(SIDE, 4 * SIDE);
    for (int step = 0; step < RATE; step++) {
        OK(silt_particles_fill(world, (silt_rect){62, 8, 4, 2}, SILT_WATER, (silt_vec){0, 120}, NULL));
        run(world, 1);
    }
    silt_view view = square_view();
    view.origin.y = SIDE;
    draw(world, view);
    for (int y = 0; y < SIDE; y++) {
        int wet = 0;
        for (int x = 58; x < 70; x++)
            wet += picture[y][x][1] >= 0x78;
        cr_assert_gt(wet, 0, "at %d", y);
    }
    silt_world_destroy(world);
}

static silt_body add_red_box(silt_world *world, int32_t width, int32_t height, float angle)
{
    silt_shape_def shape;
    silt_shape_def_init(&shape, sizeof shape);
    shape.width = width;
    shape.height = height;
    shape.material = define(world, "plain", SILT_KIND_SOLID, 1);
    shape.color = 0xff0000;
    silt_body_def def = ball(1000, 1000, 1);
    def.angle = angle;
    def.spin = 3;
    silt_body body;
    OK(silt_shape_create(world, &def, &shape, &body));
    return body;
}

static void draw_centered(silt_world *world, float zoom)
{
    silt_view view = square_view();
    view.zoom = zoom;
    view.origin.x = view.origin.y = 1000 - SIDE / 2.0 / zoom;
    draw(world, view);
}

Test(draw, a_turned_box_is_filled_to_its_sides_at_every_zoom)
{
    silt_world *world = new_weightless_world(2000, 2000);
    add_red_box(world, 60, 20, 0.6F);
    for (int level = -2; level < 4; level++) {
        const double zoom = pow(1.7, level);
        draw_centered(world, (float)zoom);
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++) {
                const double dx = x + 0.5 - SIDE / 2.0, dy = y + 0.5 - SIDE / 2.0;
                const double outside = fmax(fabs(dx * cos(0.6) + dy * sin(0.6)) - 30 * zoom,
                                            fabs(dy * cos(0.6) - dx * sin(0.6)) - 10 * zoom);
                if (outside < -0.75)
                    cr_assert(picture[y][x][0] > 200 && picture[y][x][2] == 0, "a hole at %d, %d", x, y);
                else if (outside > 0.75)
                    cr_assert_eq(color_at(x, y), 0x000080, "at %d, %d", x, y);
            }
        }
    }
    silt_world_destroy(world);
}

Test(draw, no_background_shows_between_a_body_and_the_lake_that_it_lies_in)
{
    silt_world *world = new_cells(1200, 1200);
    paint(world, SILT_WATER, 900, 900, 300, 300);
    paint(world, SILT_STEEL, 899, 900, 1, 300);
    add(world, ball(1010.3, 987.6, 4));
    silt_body_def def;
    const silt_body box = add_red_box(world, 24, 6, 0.6F);
    OK(silt_body_get_def(world, box, &def, sizeof def));
    def.type = SILT_BODY_STATIC;
    def.spin = 0;
    OK(silt_body_set_def(world, box, &def));
    run(world, 2);
    draw_centered(world, 3);
    // The background has no green, the box no green or blue, and the ball and the water have both.
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            cr_assert(picture[y][x][2] < 8 || picture[y][x][1] > picture[y][x][2] / 3, "a gap at %d, %d", x,
                      y);
    silt_world_destroy(world);
}

Test(draw, no_liquid_shows_through_a_thin_shape)
{
    for (int32_t edge = 80; edge < 84; edge++) {
        silt_world_config config = config_for(SIDE, SIDE);
        config.settle = 0;
        silt_world *world = world_from(&config, 1);
        silt_shape_def wall;
        silt_shape_def_init(&wall, sizeof wall);
        wall.width = 1;
        wall.height = 2 * SIDE;
        silt_body_def def = ball(edge + 0.5, SIDE - 1, 1);
        def.type = SILT_BODY_STATIC;
        OK(silt_shape_create(world, &def, &wall, NULL));
        OK(silt_particles_fill(world, (silt_rect){0, 88, 80, 40}, SILT_WATER, (silt_vec){0, 0}, NULL));
        run(world, RATE / 2);
        draw(world, square_view());
        cr_assert_gt(picture[110][edge - 1][1], 64, "the water reaches the wall");
        for (int y = 0; y < SIDE; y++)
            cr_assert_eq(color_at(edge + 1, y), 0x000080, "at %d, %d", edge + 1, y);
        silt_world_destroy(world);
    }
}

Test(draw, a_thin_plank_stays_unbroken_in_a_far_view)
{
    silt_world *world = new_weightless_world(2000, 2000);
    add_red_box(world, 1000, 1, 0.3F);
    draw_centered(world, 0.1F);
    for (int x = 20; x < SIDE - 20; x++) {
        int red = 0;
        for (int y = 0; y < SIDE; y++)
            red += picture[y][x][0];
        cr_assert(red > 128 && red < 400, "column %d has %d", x, red);
    }
    silt_world_destroy(world);
}

Test(draw, a_sprite_places_the_picture_of_its_shape_and_is_culled_by_its_bounds)
{
    silt_world *world = new_weightless_world(2000, 2000);
    const silt_body body = add_red_box(world, 200, 4, 0);
    run(world, 1);
    silt_shape_state state;
    OK(silt_shape_get(world, body, &state, sizeof state));
    silt_sprite sprite;
    uint32_t count;
    const silt_point camera = {900, 900};
    OK(silt_bodies_read_sprites(world, camera, (silt_rect){990, 950, 20, 20}, &sprite, sizeof sprite, 1,
                                &count));
    cr_assert_eq(count, 0);
    OK(silt_bodies_read_sprites(world, camera, (silt_rect){1090, 990, 20, 20}, &sprite, sizeof sprite, 1,
                                &count));
    cr_assert(count == 1 && sprite.is_shape && sprite.shape_key == state.key);
    cr_assert(sprite.shape_center.x == 100 && sprite.shape_center.y == 2);
    NEAR(sprite.angle, 3.0 / RATE, 1e-5);
    NEAR(sprite.previous_angle, 0, 1e-5);
    silt_world_destroy(world);
}
