// A world's life: its settings, its host, drawing and profiling.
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

Test(world, is_built_stepped_edited_and_drawn_through_the_public_header)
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

Test(world, a_view_pans_zooms_and_picks_its_layers)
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

Test(world, burning_things_are_drawn_brighter_than_they_are_stored)
{
    silt_world *world = new_cells(SIDE, SIDE);
    paint(world, SILT_EMBER, 10, 10, 1, 1);
    draw(world, square_view());
    const silt_pixel ember = pixel_at(world, 10, 10);
    cr_assert_gt(picture[10][10][0] + picture[10][10][1], ember.r + ember.g);
    silt_world_destroy(world);
}

Test(world, bad_views_and_wild_gravity_are_refused)
{
    silt_world *world = new_cells(SIDE, SIDE);
    silt_view view = square_view();
    REFUSED(world, silt_draw(world, &view, picture[0][0], sizeof picture[0] - 1), "pitch");
    REFUSED(world, silt_draw(world, &view, NULL, sizeof picture[0]), "rgba");
    for (size_t i = 0; i < LENGTH(WILD); i++) {
        view = square_view();
        view.zoom = WILD[i];
        REFUSED(world, silt_draw(world, &view, picture[0][0], sizeof picture[0]), "zoom");
        view.origin.x = WILD[i];
        REFUSED(world, silt_draw(world, &view, picture[0][0], sizeof picture[0]), "origin");
        REFUSED(world, silt_world_set_gravity(world, (silt_vec){WILD[i], 0}), "gravity");
    }
    REFUSED(world, silt_world_set_threads(world, 0), "threads");
    REFUSED(world, silt_world_step(NULL), "world");
    run(world, 1);
    silt_world_destroy(world);
}

#define NO_WORLD_WITH(settings, field, value, word)                                                          \
    do {                                                                                                     \
        silt_world_config config = config_for(100, 100);                                                     \
        silt_host host;                                                                                      \
        silt_host_init(&host, sizeof host);                                                                  \
        (settings).field = (value);                                                                          \
        silt_world *world = NULL;                                                                            \
        assert_failed(silt_world_create(&config, &host, &world), SILT_ERROR_ARGUMENT, word, #field);         \
        cr_assert_null(world);                                                                               \
    } while (0)

Test(world, bad_settings_are_named)
{
    NO_WORLD_WITH(config, width, 0, "width");
    NO_WORLD_WITH(config, height, SILT_MAX_WORLD_SIZE + 1, "height");
    NO_WORLD_WITH(config, edges, 2, "edges");
    NO_WORLD_WITH(config, substeps, 0, "substeps");
    NO_WORLD_WITH(config, step_seconds, 0, "step_seconds");
    NO_WORLD_WITH(config, step_seconds, NAN, "step_seconds");
    NO_WORLD_WITH(config, gravity.y, INFINITY, "gravity");
    NO_WORLD_WITH(config, struct_size, 0, "struct_size");
    NO_WORLD_WITH(config, struct_size, sizeof(void *), "struct_size");
    NO_WORLD_WITH(host, threads, SILT_MAX_THREADS + 1, "threads");
    NO_WORLD_WITH(host, simd, 9, "simd");
}

Test(world, a_shorter_struct_from_an_older_program_takes_the_defaults)
{
    silt_world_config config, read;
    memset(&config, 0xff, sizeof config);
    silt_world_config_init(&config, offsetof(silt_world_config, gravity));
    cr_assert_eq(config.substeps, UINT32_MAX);
    silt_world *world = world_from(&config, 1);
    OK(silt_world_get_config(world, &read, sizeof read));
    cr_assert(read.substeps == 4 && read.gravity.y == 400);
    silt_world_destroy(world);
}

Test(world, the_smallest_worlds_hold_their_matter)
{
    const int32_t sizes[][2] = {{1, 1}, {1, 200}, {200, 1}, {63, 65}, {257, 3}};
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        silt_world *world = new_cells(sizes[i][0], sizes[i][1]);
        sprinkle(world, SILT_WATER, whole(world), 0.5F);
        paint(world, SILT_SAND, 0, 0, 20, 1);
        const int water = count_of(world, SILT_WATER), sand = count_of(world, SILT_SAND);
        run_until_rest(world, 30 * RATE);
        cr_assert(count_of(world, SILT_WATER) == water && count_of(world, SILT_SAND) == sand);
        const silt_body body = add(world, ball(0.5, 0.5, 3));
        run(world, RATE);
        NEAR(state_of(world, body).position.x, sizes[i][0] / 2.0, sizes[i][0] / 2.0);
        NEAR(state_of(world, body).position.y, sizes[i][1] / 2.0, sizes[i][1] / 2.0);
        silt_world_destroy(world);
    }
}

typedef struct budget {
    size_t held, most;
} budget;

static void *allocate_within(void *context, size_t size, size_t alignment)
{
    budget *budget = context;
    if (budget->held + size > budget->most)
        return NULL;
    budget->held += size;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void release_within(void *context, void *memory, size_t size)
{
    ((budget *)context)->held -= size;
    free(memory);
}

Test(world, running_out_of_memory_loses_nothing)
{
    budget budget = {.most = SIZE_MAX};
    silt_host host;
    silt_host_init(&host, sizeof host);
    host.allocator = (silt_allocator){allocate_within, release_within, &budget};
    const silt_world_config config = cells_config(600, 600);
    silt_world *world = NULL;
    OK(silt_world_create(&config, &host, &world));
    paint(world, SILT_SAND, 100, 100, 100, 100);
    cr_assert_eq(stats_of(world).memory_bytes, budget.held);

    budget.most = budget.held;
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, SILT_DIRT);
    brush.fill = 0.5F;
    REFUSED_WITH(world, silt_terrain_paint_rect(world, whole(world), &brush), SILT_ERROR_MEMORY, "memory");
    assert_failed(silt_world_step(world), SILT_ERROR_MEMORY, "lockstep", "the step");
    for (int step = 0; step < 200; step++, budget.most += 8192)
        (void)silt_world_step(world);
    budget.most = SIZE_MAX;
    run_until_rest(world, 30 * RATE);
    cr_assert_eq(count_in(world, SILT_SAND, (silt_rect){0, 500, 600, 100}).count, 100 * 100);
    silt_world_destroy(world);
    cr_assert_eq(budget.held, 0);
}

Test(world, the_trace_has_every_block_of_every_phase)
{
    const silt_world_config config = cells_config(600, 300);
    silt_world *world = world_from(&config, 3);
    sprinkle(world, SILT_SAND, whole(world), 0.3F);
    OK(silt_profile_set_tracing(world, true));
    run(world, 1);
    static silt_phase_time phases[64];
    static silt_trace_block blocks[4096];
    uint32_t phase_count = 0, block_count = 0, expected = 0;
    OK(silt_profile_get_phases(world, phases, sizeof *phases, LENGTH(phases), &phase_count));
    for (uint32_t i = 0; i < phase_count; i++)
        expected += phases[i].blocks;
    cr_assert_eq(silt_profile_get_blocks(world, blocks, sizeof *blocks, 1, &block_count), SILT_ERROR_BUFFER);
    cr_assert(expected > 1 && block_count == expected);
    OK(silt_profile_get_blocks(world, blocks, sizeof *blocks, LENGTH(blocks), &block_count));
    for (uint32_t i = 0; i < block_count; i++)
        cr_assert(blocks[i].worker < 3 && blocks[i].start_ns > 0 && blocks[i].end_ns >= blocks[i].start_ns);
    silt_world_destroy(world);
}

Test(world, draws_a_rod_along_its_whole_length_and_only_on_its_layer)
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

Test(world, lists_the_tiles_that_are_awake)
{
    silt_world *world = new_cells(100, SIDE);
    paint(world, SILT_SAND, 80, 90, 2, 2);
    silt_rect tile;
    uint32_t count;
    cr_expect_eq(silt_terrain_get_awake_tiles(world, NULL, 0, &count), SILT_ERROR_BUFFER);
    cr_assert_eq(count, 1);
    OK(silt_terrain_get_awake_tiles(world, &tile, 1, &count));
    cr_expect(tile.x == 64 && tile.y == 64 && tile.width == 36 && tile.height == 64);
    run_until_rest(world, 10 * RATE);
    OK(silt_terrain_get_awake_tiles(world, NULL, 0, &count));
    cr_expect_eq(count, 0);
    silt_world_destroy(world);
}

Test(world, draws_fast_liquid_paler_and_the_same_in_strips_as_whole)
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
