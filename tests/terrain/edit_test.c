// Painting, digging, reading and writing pixels.
#include "support/checks.h"

#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 333,
    HEIGHT = 271,
    MIB = 1 << 20
};

static silt_world *world;

static void create(void)
{
    world = new_cells(WIDTH, HEIGHT);
}

static void destroy(void)
{
    silt_world_destroy(world);
}

TestSuite(terrain, .init = create, .fini = destroy);

static silt_brush brush_of(uint32_t material)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    return brush;
}

static bool holds(silt_rect rect, int32_t x, int32_t y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

// Makes one random edit, in the world and in a plain array of materials.
static void edit_both(uint64_t *seed, uint8_t twin[HEIGHT][WIDTH])
{
    enum {
        RECT,
        CIRCLE,
        DIG
    };
    const int32_t shape = pick(seed, RECT, DIG);
    const silt_rect rect = {pick(seed, -80, WIDTH), pick(seed, -80, HEIGHT), pick(seed, 0, 200),
                            pick(seed, 0, 200)};
    const silt_point center = {uniform(seed, -40, WIDTH + 40), uniform(seed, -40, HEIGHT + 40)};
    const float radius = (float)uniform(seed, 0, 110);
    silt_brush brush = brush_of(shape == DIG ? SILT_AIR : (uint32_t)pick(seed, SILT_AIR, SILT_WATER));
    brush.only_air = shape != DIG && pick(seed, 0, 3) == 0;
    OK(shape == RECT     ? silt_terrain_paint_rect(world, rect, &brush)
       : shape == CIRCLE ? silt_terrain_paint_circle(world, center, radius, &brush)
                         : silt_terrain_dig(world, center, radius));
    for (int32_t y = 0; y < HEIGHT; y++) {
        for (int32_t x = 0; x < WIDTH; x++) {
            const double dx = x + 0.5 - center.x, dy = y + 0.5 - center.y;
            const bool inside =
                shape == RECT ? holds(rect, x, y) : dx * dx + dy * dy <= (double)radius * radius;
            const bool spared = shape == DIG ? twin[y][x] == SILT_STEEL : brush.only_air && twin[y][x];
            if (inside && !spared)
                twin[y][x] = (uint8_t)brush.material;
        }
    }
}

Test(terrain, random_edits_match_a_plain_array)
{
    static uint8_t twin[HEIGHT][WIDTH];
    uint64_t seed = 1;
    for (int edit = 0; edit < 120; edit++) {
        edit_both(&seed, twin);
        silt_pixel *pixels = read_all(world);
        int wrong = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            wrong += pixels[i].material != twin[i / WIDTH][i % WIDTH];
        free(pixels);
        cr_assert_eq(wrong, 0, "%d pixels differ after edit %d", wrong, edit);
    }
}

Test(terrain, written_pixels_read_back_whole_and_are_clipped)
{
    enum {
        SIDE = 150,
        PITCH = 157
    };
    static silt_pixel given[SIDE][PITCH], taken[SIDE][PITCH];
    const silt_rect rect = {220, -20, SIDE, SIDE};
    uint64_t seed = 2;
    for (int i = 0; i < SIDE * PITCH; i++)
        given[i / PITCH][i % PITCH] =
            (silt_pixel){pick(&seed, 0, 255), pick(&seed, 0, 255), pick(&seed, 0, 255),
                         pick(&seed, 0, SILT_PIXEL_FLAGS), pick(&seed, SILT_DIRT, SILT_EMBER)};
    memset(taken, 0xff, sizeof taken);
    OK(silt_terrain_write(world, rect, given[0], sizeof given[0]));
    OK(silt_terrain_read(world, rect, taken[0], sizeof taken[0]));
    int wrong = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE, y = i / SIDE;
        const bool inside = holds((silt_rect){0, 0, WIDTH, HEIGHT}, rect.x + x, rect.y + y);
        const silt_pixel expected = inside ? given[y][x] : (silt_pixel){0};
        wrong += memcmp(&taken[y][x], &expected, sizeof expected) != 0 || taken[y][SIDE].r != 0xff;
    }
    cr_assert_eq(wrong, 0);
    cr_assert_eq(sizeof(silt_pixel), 5);
}

Test(terrain, rgba_is_the_stored_colour_and_air_is_clear)
{
    const silt_pixel pixels[] = {{10, 20, 30, SILT_PIXEL_SOLID, SILT_STONE}, {1, 2, 3, 4, SILT_AIR}};
    const silt_rect rect = {255, 255, 2, 1};
    uint8_t rgba[8];
    OK(silt_terrain_write(world, rect, pixels, sizeof pixels));
    OK(silt_terrain_read_rgba(world, rect, rgba, sizeof rgba));
    cr_assert_arr_eq(rgba, ((uint8_t[]){10, 20, 30, 255, 0, 0, 0, 0}), sizeof rgba);
}

Test(terrain, a_brush_overrides_the_flags_of_its_material)
{
    silt_brush brush = brush_of(SILT_DIRT);
    brush.set_flags = SILT_PIXEL_USER | SILT_PIXEL_TRANSPARENT;
    brush.clear_flags = SILT_PIXEL_DESTRUCTIBLE;
    OK(silt_terrain_paint_rect(world, (silt_rect){0, 0, 100, 100}, &brush));
    cr_assert_eq(pixel_at(world, 70, 70).flags, SILT_PIXEL_SOLID | SILT_PIXEL_USER | SILT_PIXEL_TRANSPARENT);
    brush = brush_of(SILT_STEEL);
    brush.set_flags = SILT_PIXEL_DESTRUCTIBLE;
    OK(silt_terrain_paint_rect(world, (silt_rect){100, 0, 100, 100}, &brush));
    OK(silt_terrain_dig(world, (silt_point){100, 50}, 500));
    cr_assert_eq(count_of(world, SILT_DIRT), 100 * 100);
    cr_assert_eq(count_of(world, SILT_STEEL), 0);
}

Test(terrain, a_partial_fill_paints_its_share_evenly)
{
    sprinkle(world, SILT_DIRT, (silt_rect){0, 0, 300, 200}, 0.3F);
    const census dirt = count_in(world, SILT_DIRT, whole(world));
    NEAR(dirt.count, 0.3 * 300 * 200, 4 * sqrt(0.3 * 0.7 * 300 * 200));
    NEAR(dirt.x, 150, 3);
    NEAR(dirt.y, 100, 2);
}

// Copies the changed rectangles into a picture of the world, a few at a time. Gives their area.
static int redraw(silt_pixel picture[HEIGHT][WIDTH])
{
    silt_rect rects[3];
    int area = 0;
    for (uint32_t count = LENGTH(rects); count == LENGTH(rects);) {
        OK(silt_terrain_take_changes(world, rects, LENGTH(rects), &count));
        for (uint32_t i = 0; i < count; i++) {
            OK(silt_terrain_read(world, rects[i], &picture[rects[i].y][rects[i].x], sizeof picture[0]));
            area += rects[i].width * rects[i].height;
        }
    }
    return area;
}

Test(terrain, the_changed_rectangles_keep_a_copy_up_to_date)
{
    static silt_pixel picture[HEIGHT][WIDTH];
    paint(world, SILT_WOOD, 0, 200, WIDTH, 20);
    paint(world, SILT_SAND, 30, 100, 60, 60);
    paint(world, SILT_WATER, 100, 150, 60, 40);
    paint(world, SILT_LAVA, 300, 180, 30, 20);
    for (int step = 0; step < 150; step++) {
        redraw(picture);
        silt_pixel *pixels = read_all(world);
        cr_assert_eq(memcmp(pixels, picture, sizeof picture), 0, "the copy is stale at step %d", step);
        free(pixels);
        run(world, 1);
    }
    redraw(picture);
    cr_assert_eq(redraw(picture), 0);
    paint(world, SILT_STONE, 10, 10, 1, 1);
    cr_assert_eq(redraw(picture), SILT_TILE_SIZE * SILT_TILE_SIZE);
}

Test(terrain, the_hash_follows_the_pixels_and_not_their_storage)
{
    silt_world *other = new_cells(WIDTH, HEIGHT);
    paint(world, SILT_GLASS, 0, 0, 256, 256);
    paint(other, SILT_DIRT, 0, 0, WIDTH, HEIGHT);
    paint(other, SILT_AIR, 0, 0, WIDTH, HEIGHT);
    for (int32_t y = 0; y < 256; y++)
        paint(other, SILT_GLASS, 0, y, 256, 1);
    run(world, 1);
    run(other, 1);
    cr_assert_eq(silt_world_hash(world), silt_world_hash(other));
    silt_pixel pixel = pixel_at(other, 99, 99);
    pixel.g ^= 1;
    OK(silt_terrain_write(other, (silt_rect){99, 99, 1, 1}, &pixel, sizeof pixel));
    run(world, 1);
    run(other, 1);
    cr_assert_neq(silt_world_hash(world), silt_world_hash(other));
    silt_world_destroy(other);
}

Test(terrain, memory_follows_what_is_there_and_not_the_area)
{
    const int32_t far = SILT_MAX_WORLD_SIZE;
    silt_world *huge = new_cells(far, far);
    paint(huge, SILT_STONE, far - 10000, far - 10000, 10000, 10000);
    paint(huge, SILT_SAND, 0, 0, 10, 10);
    run(huge, 5);
    cr_assert_lt(stats_of(huge).memory_bytes, 16 * MIB);
    OK(silt_terrain_dig(huge, (silt_point){far - 0.5, far - 0.5}, 0.6F));
    cr_assert_eq(count_in(huge, SILT_STONE, (silt_rect){far - 128, far - 128, 256, 256}).count,
                 128 * 128 - 1);
    const silt_brush brush = brush_of(SILT_DIRT);
    REFUSED_WITH(huge, silt_terrain_paint_rect(huge, whole(huge), &brush), SILT_ERROR_LIMIT, "pixels");
    paint(huge, SILT_AIR, 0, 0, far, far);
    cr_assert_eq(pixel_at(huge, far - 5000, far - 5000).material, SILT_AIR);
    silt_world_destroy(huge);
}
