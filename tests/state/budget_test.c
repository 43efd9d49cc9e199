// The memory budget: that it is kept or reported, and changes nothing else.
#include "twins.h"

#include <stdlib.h>
#include <string.h>

#define MIB (UINT64_C(1) << 20)

Test(budget, packed_pixels_read_back_as_they_were_with_few_colors_or_many)
{
    const uint32_t shades[] = {1, 2, 5, 256, 257, 400000};
    for (size_t i = 0; i < sizeof shades / sizeof *shades; i++) {
        silt_world *plain = new_world(200, 150);
        write_rock(plain, (silt_rect){0, 0, 190, 140}, shades[i]);
        paint_disc(plain, SILT_WATER, 130, 70, 20);
        silt_world *packed = copy_of(plain, host_with(1, 0));
        cr_assert_eq(memory_of(packed).plain_tiles, 1, "only air stays plain");
        assert_same_pixels(plain, whole(plain), packed, whole(packed));
        assert_same(plain, packed);
        silt_world_destroy(plain);
        silt_world_destroy(packed);
    }
}

Test(budget, world_with_no_room_at_all_steps_and_draws_like_one_with_plenty)
{
    silt_world *worlds[] = {showcase_at(host_with(1, SILT_NO_BUDGET), 0), showcase_at(host_with(2, 0), 0)};
    silt_view view;
    silt_view_init(&view, sizeof view, SHOWCASE_WIDTH, SHOWCASE_HEIGHT);
    static uint8_t pictures[2][SHOWCASE_HEIGHT][SHOWCASE_WIDTH * 4];
    cr_assert_gt(memory_of(worlds[1]).packed_tiles, 10);
    for (int round = 0; round < 5; round++) {
        for (int i = 0; i < 2; i++)
            OK(silt_draw(worlds[i], &view, pictures[i][0], sizeof pictures[i][0]));
        cr_assert(memcmp(pictures[0], pictures[1], sizeof *pictures) == 0);
        play(worlds[0], 30);
        play(worlds[1], 30);
        assert_same(worlds[0], worlds[1]);
    }
    silt_world_destroy(worlds[0]);
    silt_world_destroy(worlds[1]);
}

Test(budget, lake_finds_its_level_through_packed_tiles)
{
    silt_world *worlds[2];
    for (int i = 0; i < 2; i++) {
        worlds[i] = new_world(1024, 256);
        paint(worlds[i], SILT_WATER, 0, 150, 1024, 106);
        paint(worlds[i], SILT_SAND, 700, 200, 100, 56);
        run(worlds[i], 60);
        OK(silt_world_set_memory_budget(worlds[i], i ? 0 : SILT_NO_BUDGET));
        paint(worlds[i], SILT_WATER, 0, 110, 40, 40);
        add(worlds[i], ball(750, 100, 10));
        run(worlds[i], 150);
    }
    assert_same(worlds[0], worlds[1]);
    silt_world_destroy(worlds[0]);
    silt_world_destroy(worlds[1]);
}

Test(budget, budget_holds_through_one_large_write_digging_and_loading)
{
    enum {
        SIDE = 2048 // 20 MiB of pixels
    };
    meter meter = {0};
    silt_host host = metered_host(&meter, 2);
    host.memory_budget = 5 * MIB;
    const silt_world_config config = config_for(SIDE, SIDE);
    silt_world *world = NULL;
    OK(silt_world_create(&config, &host, &world));
    write_rock(world, whole(world), 4);
    uint64_t seed = 1;
    for (int step = 0; step < 300; step++) {
        OK(silt_terrain_dig(world, (silt_point){uniform(&seed, 0, SIDE), uniform(&seed, 0, SIDE)}, 30));
        run(world, 1);
        cr_assert_eq(memory_of(world).excess, 0);
    }
    cr_assert_eq(memory_of(world).bytes, meter.bytes);
    cr_assert_leq(meter.peak, host.memory_budget + MIB / 8,
                  "a step passes it by the few tiles that it wakes");

    const saved file = save(world);
    silt_world_destroy(world);
    meter.peak = 0;
    OK(silt_snapshot_load(file.bytes, file.size, &host, &world));
    cr_assert_leq(meter.peak, host.memory_budget + MIB, "beyond the budget there is just the reader");
    free(file.bytes);
    silt_world_destroy(world);
}

Test(budget, budget_that_cannot_be_met_is_reported_and_the_world_runs_on)
{
    silt_world *world = new_world(1024, 1024);
    write_rock(world, whole(world), 400000);
    OK(silt_world_set_memory_budget(world, MIB));
    const silt_memory memory = memory_of(world);
    cr_assert(memory.excess > MIB && memory.bytes == memory.budget + memory.excess);
    cr_assert_eq(memory.packed_tiles, 256);
    run(world, 2);
    OK(silt_world_set_memory_budget(world, SILT_NO_BUDGET));
    cr_assert_eq(memory_of(world).excess, 0);
    silt_world_destroy(world);
}

Test(budget, pages_that_only_checkpoints_hold_are_packed_too)
{
    silt_world *world = new_world(1024, 1024);
    write_rock(world, whole(world), 4);
    const uint64_t hash = silt_world_hash(world);
    const silt_checkpoint checkpoint = take(world);
    paint(world, SILT_AIR, 0, 0, 1024, 1024);
    OK(silt_world_set_memory_budget(world, 2 * MIB));
    cr_assert_eq(memory_of(world).excess, 0);
    OK(silt_checkpoint_restore(world, checkpoint));
    cr_assert_eq(silt_world_hash(world), hash);
    silt_world_destroy(world);
}
