// Checkpoints: what they bring back and what they cost, and the hashes that find a desync.
#include "twins.h"

enum {
    TILE_BYTES = SILT_TILE_SIZE * SILT_TILE_SIZE * 5
};

static uint32_t take_changes(silt_world *world, silt_rect *first)
{
    uint32_t total = 0, count;
    for (silt_rect rect;; total++) {
        OK(silt_terrain_take_changes(world, &rect, 1, &count));
        if (count == 0)
            return total;
        if (first && total == 0)
            *first = rect;
    }
}

Test(rollback, world_that_keeps_rolling_back_matches_one_that_never_does)
{
    silt_world *straight = showcase_at(host_with(1, SILT_NO_BUDGET), 0),
               *rolling = showcase_at(host_with(2, SILT_NO_BUDGET), 0);
    for (int round = 0; round < 20; round++) {
        const silt_checkpoint checkpoint = take(rolling);
        paint_disc(rolling, round % 2 ? SILT_WATER : SILT_AIR, round * 27, 350, 30);
        add(rolling, ball(round * 27, 100, 9));
        play(rolling, 1 + round % 4);
        OK(silt_checkpoint_restore(rolling, checkpoint));
        if (round % 3)
            OK(silt_checkpoint_release(rolling, checkpoint));
        assert_same(straight, rolling);
        play(straight, 7);
        play(rolling, 7);
    }
    assert_same(straight, rolling);
    assert_same_pixels(straight, whole(straight), rolling, whole(rolling));
    silt_world_destroy(straight);
    silt_world_destroy(rolling);
}

Test(rollback, checkpoints_restore_in_any_order_and_replay_alike)
{
    enum {
        COUNT = 8,
        APART = 15
    };
    silt_world *world = showcase_at(host_with(1, SILT_NO_BUDGET), 0);
    silt_checkpoint checkpoints[COUNT];
    uint64_t hashes[COUNT + 1] = {silt_world_hash(world)};
    for (int i = 0; i < COUNT; i++) {
        checkpoints[i] = take(world);
        play(world, APART);
        hashes[i + 1] = silt_world_hash(world);
    }
    for (int turn = 0; turn < COUNT; turn++) {
        const int i = turn * 5 % COUNT;
        OK(silt_checkpoint_restore(world, checkpoints[i]));
        OK(silt_checkpoint_release(world, checkpoints[i]));
        cr_assert_eq(silt_world_hash(world), hashes[i]);
        play(world, APART);
        cr_assert_eq(silt_world_hash(world), hashes[i + 1]);
    }
    cr_assert_eq(silt_checkpoint_restore(world, checkpoints[0]), SILT_ERROR_STALE);
    cr_assert_eq(silt_checkpoint_restore(world, 0), SILT_ERROR_STALE);
    silt_world_destroy(world);
}

Test(rollback, ids_materials_and_gravity_come_back)
{
    silt_world *world = new_world(200, 200);
    const silt_body old = add(world, ball(50, 50, 4));
    const silt_checkpoint checkpoint = take(world);
    OK(silt_body_destroy(world, old));
    const silt_body young = add(world, ball(90, 50, 4));
    paint(world, define(world, "slime", SILT_KIND_LIQUID, 2), 0, 0, 50, 50);
    OK(silt_world_set_gravity(world, (silt_vec){0, -50}));
    run(world, 3);

    OK(silt_checkpoint_restore(world, checkpoint));
    cr_assert(silt_body_exists(world, old) && !silt_body_exists(world, young));
    cr_assert_eq(silt_material_count(world), SILT_BUILTIN_MATERIALS);
    // The id that was a liquid's is now a solid's, which must not fall.
    paint(world, define(world, "brick", SILT_KIND_SOLID, 2), 0, 0, 10, 10);
    run(world, 30);
    cr_assert_eq(count_in(world, SILT_BUILTIN_MATERIALS, whole(world)).bottom, 9);
    NEAR(state_of(world, old).velocity.y, GRAVITY / 2, 0.01);
    silt_world_destroy(world);
}

static silt_hit cast_down(const silt_world *world, double x)
{
    silt_ray ray;
    silt_ray_init(&ray, sizeof ray, (silt_point){x, 0}, (silt_point){x, 199});
    silt_hit hit;
    OK(silt_cast(world, &ray, &hit, sizeof hit));
    return hit;
}

Test(rollback, ray_sees_a_restored_checkpoint_and_a_loaded_snapshot_at_once)
{
    silt_world *world = new_world(200, 200);
    paint(world, SILT_DIRT, 0, 100, 200, 10);
    const silt_body body = add(world, ball(50, 50, 4));
    const silt_checkpoint checkpoint = take(world);
    OK(silt_terrain_dig(world, (silt_point){150, 105}, 20));
    OK(silt_body_set_position(world, body, (silt_point){150, 50}));
    run(world, 1);
    cr_assert_eq(cast_down(world, 50).what, SILT_HIT_PIXEL);
    cr_assert_eq(cast_down(world, 150).body, body);

    OK(silt_checkpoint_restore(world, checkpoint));
    silt_world *both[] = {world, copy_of(world, host_with(1, 0))};
    for (size_t i = 0; i < 2; i++) {
        cr_assert_eq(cast_down(both[i], 50).body, body);
        NEAR(cast_down(both[i], 150).point.y, 100, 1e-3);
        silt_world_destroy(both[i]);
    }
}

Test(rollback, checkpoint_of_moving_circles_costs_under_one_and_a_half_times_their_bytes)
{
    enum {
        BODIES = 2000,
        BODY_BYTES = 152, // as the world holds it
        PARTICLE_BYTES = 24
    };
    silt_world *world = new_world(1024, 1024);
    for (int i = 0; i < BODIES; i++)
        add(world, ball(10 + i % 100 * 10, 10 + (i - i % 100) * 0.1, 3));
    OK(silt_particles_fill(world, (silt_rect){100, 400, 400, 200}, SILT_WATER, (silt_vec){0, 0}, NULL));
    run(world, 2);
    take(world);
    run(world, 1);
    const uint64_t before = memory_of(world).bytes;
    take(world);
    const uint64_t moving = BODIES * BODY_BYTES + stats_of(world).particles * PARTICLE_BYTES;
    NEAR((double)(memory_of(world).bytes - before) / (double)moving, 1.25, 0.25);
    silt_world_destroy(world);
}

Test(rollback, joints_that_sleep_cost_nothing_while_another_swings)
{
    silt_world *world = new_world(4096, 64);
    silt_joint_def def;
    silt_joint_def_init(&def, sizeof def, SILT_JOINT_ROD);
    for (int i = 0; i < 1000; i++) {
        def.anchor = (silt_point){4 + 4 * i, 10};
        def.body = add(world, ball(def.anchor.x, 30, 1));
        OK(silt_joint_create(world, &def, NULL));
    }
    run_until_rest(world, 5 * RATE);
    OK(silt_body_set_velocity(world, def.body, (silt_vec){20, 0}, 0));
    take(world);
    run(world, 1);
    const uint64_t before = memory_of(world).bytes;
    take(world);
    cr_assert_lt(memory_of(world).bytes - before, 8192, "all the joints take 96,000 bytes");
    silt_world_destroy(world);
}

Test(rollback, restore_lists_just_the_tiles_that_differ)
{
    silt_world *world = new_world(1024, 1024);
    write_rock(world, (silt_rect){0, 0, 512, 512}, 4);
    const silt_checkpoint checkpoint = take(world);
    OK(silt_terrain_dig(world, (silt_point){224, 160}, 10));
    take_changes(world, NULL);
    OK(silt_checkpoint_restore(world, checkpoint));
    silt_rect rect = {0};
    cr_assert_eq(take_changes(world, &rect), 1);
    cr_assert(rect.x == 192 && rect.y == 128);
    cr_assert_eq(pixel_at(world, 224, 160).material, SILT_STONE);
    silt_world_destroy(world);
}

Test(rollback, checkpoint_costs_the_tiles_written_and_nothing_for_what_sleeps)
{
    silt_world *world = new_world(4096, 1024);
    write_rock(world, (silt_rect){0, 896, 4096, 128}, 4);
    for (int i = 0; i < 1000; i++)
        add(world, ball(2048 + 2 * i, 895, 0.9F));
    run_until_rest(world, 300);
    const uint64_t untouched = memory_of(world).bytes;
    take(world);
    cr_assert_gt(memory_of(world).bytes, untouched + 1000 * 64, "the first one does read the bodies");

    sprinkle(world, SILT_SAND, (silt_rect){0, 0, 1024, 400}, 0.3F);
    run(world, 20);
    take(world);
    take_changes(world, NULL);
    const uint64_t before = memory_of(world).bytes;
    uint64_t written = 0;
    for (int step = 0; step < 10; step++) {
        run(world, 1);
        take(world);
        written += take_changes(world, NULL);
    }
    cr_assert_gt(written, 1000);
    cr_assert_leq(memory_of(world).bytes - before, written * TILE_BYTES * 3 / 2);

    const uint64_t busy = memory_of(world).bytes;
    take(world);
    cr_assert_lt(memory_of(world).bytes - busy, TILE_BYTES, "nothing has changed since the last");
    silt_world_destroy(world);
}

Test(rollback, ring_of_checkpoints_and_repeated_restores_reach_a_steady_size)
{
    silt_world *world = showcase_at(host_with(1, SILT_NO_BUDGET), 80);
    const silt_checkpoint start = take(world);
    uint64_t settled = 0;
    for (int round = 0; round < 40; round++) {
        OK(silt_world_set_gravity(world, (silt_vec){0, 300}));
        play(world, 2);
        OK(silt_checkpoint_release(world, take(world)));
        OK(silt_checkpoint_restore(world, start));
        settled = round == 10 ? memory_of(world).bytes : settled;
    }
    cr_assert_leq(memory_of(world).bytes, settled + settled / 20);
    silt_world_destroy(world);
}

Test(rollback, hashes_by_part_and_by_area_lead_to_a_desync)
{
    silt_world *a = showcase_at(host_with(1, SILT_NO_BUDGET), 10),
               *b = copy_of(a, host_with(1, SILT_NO_BUDGET));
    paint(b, SILT_GLASS, 470, 390, 1, 1);
    cr_assert_neq(silt_world_hash(a), silt_world_hash(b));
    cr_assert_neq(part_of(a, SILT_PART_TERRAIN), part_of(b, SILT_PART_TERRAIN));
    cr_assert_eq(part_of(a, SILT_PART_BODIES), part_of(b, SILT_PART_BODIES));

    silt_rect area = {0, 0, 1024, 1024};
    for (uint64_t in_a, in_b; area.height > SILT_TILE_SIZE;) {
        const bool across = area.width == area.height;
        *(across ? &area.width : &area.height) /= 2;
        OK(silt_terrain_hash(a, area, &in_a));
        OK(silt_terrain_hash(b, area, &in_b));
        if (in_a == in_b)
            *(across ? &area.x : &area.y) += across ? area.width : area.height;
    }
    cr_assert(area.x == 448 && area.y == 384);

    add(b, ball(5, 5, 1));
    cr_assert_neq(part_of(a, SILT_PART_BODIES), part_of(b, SILT_PART_BODIES));
    cr_assert_null(silt_part_name(SILT_PART_COUNT));
    silt_world_destroy(a);
    silt_world_destroy(b);
}
