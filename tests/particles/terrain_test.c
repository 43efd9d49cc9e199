// The particles' two views of the terrain, the window and the walls, against a count of single pixels.
#pragma GCC diagnostic ignored "-Wpsabi" // No vector is passed between files here.
#include "pools.h"

#include "particles/terrain_window.h"
#include "particles/walls.h"
#include "world/world.h"

enum {
    SIDE = 300 // px; no multiple of a tile or of a cell, so that the world's edge cuts both
};

static silt_world *new_rough_world(uint64_t *random, uint32_t particle_size, float specks)
{
    silt_world *world = new_tank(SIDE - 1, SIDE - 1, particle_size);
    for (int i = 0; i < 14; i++) {
        const int32_t x = pick(random, 0, SIDE), y = pick(random, 0, SIDE);
        paint_disc(world, i % 3 ? SILT_STONE : SILT_WATER, x, y, (float)pick(random, 3, 30));
    }
    sprinkle(world, SILT_STEEL, whole(world), specks);
    return world;
}

static bool is_closed(const terrain *terrain, cell at)
{
    return !box_holds(terrain->bounds, at) || terrain_has(terrain, MASK_SOLID, at) ||
           terrain_has(terrain, MASK_LIQUID, at);
}

static int count_closed(const terrain *terrain, box pixels)
{
    int count = 0;
    for (int32_t y = pixels.y0; y < pixels.y1; y++)
        for (int32_t x = pixels.x0; x < pixels.x1; x++)
            count += is_closed(terrain, (cell){x, y});
    return count;
}

static box random_box(uint64_t *random, box corners, int32_t max_side)
{
    const int32_t x = pick(random, corners.x0, corners.x1), y = pick(random, corners.y0, corners.y1);
    const int32_t width = pick(random, 1, max_side), height = pick(random, 1, max_side);
    return (box){x, y, x + width, y + height};
}

// Returns how many of eight random boxes the window finds clear.
static int check_boxes(const terrain *terrain, const terrain_window *window, uint64_t *random)
{
    box boxes[LANES];
    range_lanes x, y;
    for (int lane = 0; lane < LANES; lane++) {
        const box own = boxes[lane] = random_box(random, box_grow(window->area, 2), lane < 4 ? 6 : 28);
        x.first[lane] = own.x0 - window->area.x0;
        x.last[lane] = own.x1 - 1 - window->area.x0;
        y.first[lane] = own.y0 - window->area.y0;
        y.last[lane] = own.y1 - 1 - window->area.y0;
    }
    const uint32_t found = lane_bits(window_may_have(window, x, y));
    for (int lane = 0; lane < LANES; lane++) {
        const box own = boxes[lane];
        const bool known = box_contains(window->area, own) && own.x1 - own.x0 <= MAX_WINDOW_BOX &&
                           own.y1 - own.y0 <= 1 << WINDOW_LEVELS;
        cr_assert_eq(found >> lane & 1, !known || count_closed(terrain, own) > 0);
    }
    return LANES - count_bits(found);
}

Test(particle_terrain, window_finds_exactly_the_boxes_that_hold_terrain)
{
    uint64_t random = 1;
    silt_world *world = new_rough_world(&random, 2, 0.002F);
    static terrain_window window;
    int clear = 0;
    for (int trial = 0; trial < 120; trial++) {
        const box area = random_box(&random, (box){-20, -20, SIDE - 20, SIDE - 20}, 150);
        cr_assert(sl_open_window_baseline(&window, &world->terrain, area, MASK_LIQUID));
        for (int i = 0; i < 8; i++)
            clear += check_boxes(&world->terrain, &window, &random);
    }
    cr_assert_gt(clear, 1000);
    silt_world_destroy(world);
}

// A face is no more open than the pixels on its two sides allow, and wholly open between two open squares.
static void check_left_face(const terrain *terrain, box square, float fraction)
{
    const int32_t width = square.x1 - square.x0;
    int32_t passable = 0;
    for (int32_t y = square.y0; y < square.y1; y++)
        passable += count_closed(terrain, (box){square.x0 - 1, y, square.x0 + 1, y + 1}) == 0;
    cr_assert_leq(fraction * (float)width, (float)passable);
    if (count_closed(terrain, (box){square.x0 - width, square.y0, square.x1, square.y1}) == 0)
        cr_assert_eq(fraction, 1);
}

// Returns the open volume of a block, in pixels. `before` is the block to its left, or null.
static double check_block(const fluid *fluid, cell at, const walls *own, const walls *before)
{
    const int32_t width = fluid->width;
    double volume = 0;
    for (int32_t i = 0; i < CELLS; i++) {
        const int32_t x = (at.x * BLOCK + i % BLOCK) * width, y = (at.y * BLOCK + i / BLOCK) * width;
        check_left_face(fluid->particles->terrain, (box){x, y, x + width, y + width}, own->open[LEFT].at[i]);
        if (i % BLOCK > 0)
            cr_assert_eq(own->open[LEFT].at[i], own->open[RIGHT].at[i - 1]);
        else if (before)
            cr_assert_eq(own->open[LEFT].at[i], before->open[RIGHT].at[i + BLOCK - 1]);
        if (i >= BLOCK)
            cr_assert_eq(own->open[UP].at[i], own->open[DOWN].at[i - BLOCK]);
        for (int corner = 0; corner < CORNERS; corner++)
            volume += own->open_volume[corner].at[i];
    }
    return volume * width * width;
}

Test(particle_terrain, cells_share_their_faces_and_hold_the_open_pixels)
{
    static fluid fluid;
    static walls pair[2];
    for (int32_t size = 1; size <= 8; size *= 2) {
        uint64_t random = (uint64_t)size;
        silt_world *world = new_rough_world(&random, (uint32_t)size, 0.01F);
        paint_diamond(world, 150, 150, 90);
        fluid.particles = &world->particles;
        fluid.width = 2 * size;
        fluid.shift = lowest_bit((uint64_t)fluid.width);
        double volume = 0;
        for (int32_t y = 0; y * BLOCK * fluid.width < SIDE; y++) {
            for (int32_t x = 0; x * BLOCK * fluid.width < SIDE; x++) {
                pair[x % 2].fingerprint = 0;
                sl_update_walls_baseline(&fluid, block_key((cell){x, y}), &pair[x % 2]);
                volume += check_block(&fluid, (cell){x, y}, &pair[x % 2], x > 0 ? &pair[(x - 1) % 2] : NULL);
            }
        }
        // Only the slivers that touch no cell are left out.
        const int open = (SIDE - 1) * (SIDE - 1) - count_closed(&world->terrain, world->terrain.bounds);
        cr_assert_leq(volume, open + 0.01);
        cr_assert_geq(volume, open * 0.999);
        silt_world_destroy(world);
    }
}

// A page remembers its materials, and particles look for reactions only where it has a partner for them.
Test(particle_terrain, pool_reacts_with_a_floor_that_changes_under_it)
{
    silt_world *world = new_tank(100, 100, 2);
    paint(world, SILT_STONE, 0, 80, 100, 20);
    pour(world, SILT_WATER, 0, 60, 100, 20);
    run(world, 10);
    const int water = amount_of(world, SILT_WATER);
    paint(world, SILT_LAVA, 40, 80, 10, 4);
    run(world, 30);
    cr_assert_lt(amount_of(world, SILT_WATER), water);
    cr_assert_lt(amount_of(world, SILT_LAVA), 40);
    silt_world_destroy(world);
}
