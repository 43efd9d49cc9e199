// The fast ways of finding and drawing bodies, against the plain ones.
#pragma GCC diagnostic ignored "-Wpsabi" // No vector is passed between files here.
#include "support/checks.h"

#include "bodies/footprint/nearby.h"
#include "bodies/query/overlap.h"
#include "terrain/window.h"
#include "world/world.h"

enum {
    SIDE = 3 * TILE,
    BODIES = 300
};

// Some of its bodies are awake, some are static, and some have yet to be sorted.
static silt_world *new_crowd(uint64_t *random)
{
    silt_world *world = new_world(SIDE, SIDE);
    for (int i = 0; i < BODIES; i++) {
        const double x = pick(random, 0, 100 * SIDE) / 100.0, y = pick(random, 0, 100 * SIDE) / 100.0;
        silt_body_def def = ball(x, y, (float)pick(random, 10, i % 50 ? 50 : 200) / 10);
        def.type = i % 4 ? SILT_BODY_DYNAMIC : SILT_BODY_STATIC;
        add(world, def);
        if (i == BODIES - 10)
            run(world, 1);
    }
    return world;
}

static bool fold_body(void *context, const body *body)
{
    uint64_t *digest = context;
    *digest = hash_join(*digest, body->slot);
    return true;
}

static bool fold_group(void *context, body_group group)
{
    for (uint32_t i = 0; i < group.count; i++)
        fold_body(context, group.at[i]);
    return true;
}

Test(cover, searching_in_groups_finds_the_same_bodies_in_the_same_order)
{
    uint64_t random = 1;
    silt_world *world = new_crowd(&random);
    for (int i = 0; i < 200; i++) {
        box pixels = {pick(&random, -20, SIDE), 0, 0, 0};
        pixels.y0 = pick(&random, -20, SIDE);
        pixels.x1 = pixels.x0 + pick(&random, 1, SIDE);
        pixels.y1 = pixels.y0 + pick(&random, 1, SIDE);
        uint64_t plain = 0, grouped = 0;
        sl_bodies_visit(&world->bodies, pixels, fold_body, &plain);
        sl_visit_nearby(&world->bodies, pixels, fold_group, &grouped);
        cr_assert_eq(grouped, plain, "box %d", i);
    }
    silt_world_destroy(world);
}

Test(cover, the_kernel_draws_the_skin_that_each_footprint_has)
{
    uint64_t random = 2;
    silt_world *world = new_crowd(&random);
    for (int32_t i = 0; i < 9; i++) {
        const cell tile = {i % 3, i / 3};
        cover_tile scratch;
        uint64_t skin[TILE];
        sl_find_skin(&world->bodies, tile_pixels(tile), skin);
        cr_assert_arr_eq(sl_cover_tile(&world->coupling.cover, tile, &scratch)->skin, skin, sizeof skin);
    }
    silt_world_destroy(world);
}

Test(cover, a_circle_has_the_same_pixels_by_row_by_layer_and_in_bulk)
{
    uint64_t random = 3;
    silt_world *world = new_crowd(&random);
    const body_set *awake = &world->bodies.sets[SET_AWAKE];
    for (uint32_t i = 0; i < awake->bodies.count; i++) {
        const footprint circle = footprint_of(&world->bodies, &awake->bodies.at[i]);
        const box bounds = footprint_bounds(&circle);
        const cell first = {bounds.x0 - pick(&random, -4, TILE - 4), bounds.y0};
        const footprint_layer layer = (footprint_layer)(i % LAYER_COUNT);
        uint64_t rows[TILE];
        sl_circle_rows(&circle, layer, first, TILE, rows);
        for (int32_t y = 0; y < TILE; y++) {
            cr_assert_eq(rows[y], footprint_bits(&circle, layer, first.x, first.y + y));
            cr_assert_eq(rows[y], footprint_row_at(&circle, layer, first.x, first.y + y).layers[layer]);
        }
    }
    silt_world_destroy(world);
}

// A turned shape with holes and a ragged outline.
static const body *add_sponge(silt_world *world, uint64_t *random, float spin)
{
    enum {
        WIDTH = 90,
        HEIGHT = 50
    };
    static silt_pixel pixels[HEIGHT][WIDTH];
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++)
        pixels[i / WIDTH][i % WIDTH].material = SILT_WOOD;
    for (int hole = 0; hole < 25; hole++) {
        const cell center = {pick(random, 0, WIDTH), pick(random, 0, HEIGHT)};
        const int32_t squared_radius = pick(random, 2, 50);
        for (int32_t y = 0; y < HEIGHT; y++)
            for (int32_t x = 0; x < WIDTH; x++)
                if ((x - center.x) * (x - center.x) + (y - center.y) * (y - center.y) < squared_radius)
                    pixels[y][x].material = SILT_AIR;
    }
    silt_shape_def shape;
    silt_shape_def_init(&shape, sizeof shape);
    shape.width = WIDTH;
    shape.height = HEIGHT;
    shape.pixels = pixels[0];
    silt_body_def def = ball(SIDE / 2.0 + 0.3, SIDE / 2.0 + 0.1, 1);
    def.angle = (float)pick(random, -300, 300) / 100;
    def.spin = spin;
    silt_body made;
    OK(silt_shape_create(world, &def, &shape, &made));
    return bodies_at(&world->bodies, bodies_slot(&world->bodies, made));
}

Test(cover, a_shapes_layers_follow_the_distance_to_its_outline)
{
    const struct {
        footprint_layer layer;
        float margin;
    } layers[] = {{LAYER_HALO, HALO_MARGIN}, {LAYER_EXACT, 0.2F}, {LAYER_CORE, 0}, {LAYER_DEEP, -1}};
    for (uint64_t seed = 1; seed <= 4; seed++) {
        uint64_t random = seed;
        silt_world *world = new_world(SIDE, SIDE);
        footprint shape = footprint_placed(&world->bodies, add_sponge(world, &random, 0));
        row_cache cache;
        footprint_use_cache(&shape, &cache);
        for (int32_t i = 0; i < SIDE * SIDE; i++) {
            const cell at = {i % SIDE, i / SIDE};
            const float distance =
                sl_nearest_on_outline(shape.pose.shape, world_to_local(&shape.pose, pixel_center(at)))
                    .distance;
            for (size_t l = 0; l < COUNT_OF(layers); l++)
                if (fabsf(distance - layers[l].margin) > 0.01F)
                    cr_assert_eq(footprint_holds(&shape, layers[l].layer, at), distance < layers[l].margin,
                                 "layer %d at %d, %d is %f px out", layers[l].layer, at.x, at.y, distance);
        }
        silt_world_destroy(world);
    }
}

Test(cover, a_moving_shape_has_the_same_pixels_in_whatever_rows_they_are_drawn)
{
    uint64_t random = 5;
    silt_world *world = new_world(SIDE, SIDE);
    const footprint shape = sl_polygon_footprint(&world->bodies, add_sponge(world, &random, 6));
    cr_assert_gt(shape.sweep, 1);
    for (int trial = 0; trial < 40; trial++) {
        const cell first = {pick(&random, 0, SIDE - TILE), pick(&random, 0, SIDE - TILE)};
        const int32_t count = pick(&random, 1, TILE), shift = pick(&random, 1, TILE / 2);
        footprint_row rows[TILE];
        shape.rasterize(&shape, first, count, rows);
        for (int32_t y = 0; y < count; y++) {
            const footprint_row alone = sl_polygon_row(&shape, first.x + shift, first.y + y);
            for (int layer = 0; layer < LAYER_COUNT; layer++)
                cr_assert_eq(rows[y].layers[layer] >> shift, alone.layers[layer] & bit_span(0, TILE - shift));
        }
    }
    silt_world_destroy(world);
}

Test(cover, a_window_of_the_terrain_holds_its_rows_and_walls)
{
    uint64_t random = 6;
    silt_world *world = new_world(SIDE - 7, SIDE - 5);
    for (int i = 0; i < 200; i++)
        paint(world, SILT_STONE, pick(&random, 0, SIDE), pick(&random, 0, SIDE), 5, 3);
    for (int trial = 0; trial < 500; trial++) {
        const cell first = {pick(&random, -40, SIDE), pick(&random, -40, SIDE)};
        const cell size = {pick(&random, 1, WINDOW_WIDTH - 1), pick(&random, 1, WINDOW_HEIGHT)};
        uint64_t rows[WINDOW_HEIGHT];
        sl_terrain_read_window(&world->terrain, MASK_SOLID,
                               (box){first.x, first.y, first.x + size.x, first.y + size.y}, rows);
        for (int32_t y = 0; y < size.y; y++)
            cr_assert_eq(rows[y], terrain_bits(&world->terrain, MASK_SOLID, first.x, first.y + y) &
                                      bit_span(0, size.x));
    }
    silt_world_destroy(world);
}
