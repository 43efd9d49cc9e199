// A world's life: its size, its memory and its profile.
#include "support/checks.h"
#include "support/libc.h"

#include <stdlib.h>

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
    return allocate_aligned(size, alignment);
}

static void release_within(void *context, void *memory, size_t size)
{
    ((budget *)context)->held -= size;
    free_aligned(memory);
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

Test(world, lists_the_tiles_that_are_awake)
{
    silt_world *world = new_cells(100, 128);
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
