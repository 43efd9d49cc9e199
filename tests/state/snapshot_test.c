// Snapshots: that a loaded world goes on as the original, and that nothing but a whole one loads.
#include "twins.h"

#include <stdlib.h>
#include <string.h>

static silt_status load_status(const uint8_t *bytes, size_t size)
{
    const silt_host host = host_with(1, SILT_NO_BUDGET);
    silt_world *world = NULL;
    const silt_status status = silt_snapshot_load(bytes, size, &host, &world);
    if ((status == SILT_OK) != (world != NULL))
        cr_assert_fail("a world comes with success, and only then");
    silt_world_destroy(world);
    return status;
}

Test(snapshot, world_saved_in_mid_collapse_matches_the_original_for_1000_steps)
{
    silt_world *original = new_world(2 * DIORAMA_SIZE, DIORAMA_SIZE);
    OK(showcase_furnish(original));
    sprinkle(original, SILT_GRAVEL, (silt_rect){140, 20, 30, 80}, 0.9F);
    paint(original, SILT_WATER, 210, 60, 40, 68);
    for (int i = 0; i < 40; i++)
        add(original, ball(180 + i % 4 * 7 + i * 0.01, 120 - (i - i % 4) * 2, 3));
    run(original, 20);
    cr_assert(stats_of(original).awake_bodies > 40 && stats_of(original).awake_tiles > 2);
    silt_host other = host_with(2, SILT_NO_BUDGET);
    other.simd = SILT_SIMD_BASELINE;
    silt_world *loaded = copy_of(original, other);
    for (int round = 0; round < 20; round++) {
        assert_same(original, loaded);
        run(original, 50);
        run(loaded, 50);
    }
    assert_same(original, loaded);
    assert_same_pixels(original, whole(original), loaded, whole(loaded));
    silt_world_destroy(original);
    silt_world_destroy(loaded);
}

Test(snapshot, world_reloaded_at_every_step_matches_one_that_never_is)
{
    const silt_host host = host_with(1, SILT_NO_BUDGET);
    silt_world *original = showcase_at(host, 0), *relay = showcase_at(host, 0);
    for (int step = 0; step < 100; step++) {
        silt_world *next = copy_of(relay, host);
        silt_world_destroy(relay);
        relay = next;
        play(original, 1);
        play(relay, 1);
        assert_same(original, relay);
    }
    silt_world_destroy(original);
    silt_world_destroy(relay);
}

Test(snapshot, ids_and_the_order_of_free_slots_are_kept)
{
    silt_world *original = new_world(200, 200);
    silt_body bodies[5];
    for (int i = 0; i < 5; i++)
        bodies[i] = add(original, ball(20 + 20 * i, 50, 4));
    OK(silt_body_destroy(original, bodies[3]));
    OK(silt_body_destroy(original, bodies[1]));
    silt_world *loaded = copy_of(original, host_with(1, SILT_NO_BUDGET));
    cr_assert_eq(state_of(loaded, bodies[4]).position.x, 100);
    for (int i = 0; i < 3; i++)
        cr_assert_eq(add(loaded, ball(9, 9, 1)), add(original, ball(9, 9, 1)));
    cr_assert_not(silt_body_exists(loaded, bodies[1]));
    silt_world_destroy(original);
    silt_world_destroy(loaded);
}

Test(snapshot, particles_that_were_just_drained_are_no_part_of_the_hash)
{
    // They are hashed 256 at a time, and exactly that many are left.
    silt_world *world = new_world(64, 64);
    OK(silt_particles_fill(world, (silt_rect){0, 0, 32, 32}, SILT_WATER, (silt_vec){0, 0}, NULL));
    OK(silt_particles_fill(world, (silt_rect){40, 0, 8, 8}, SILT_WATER, (silt_vec){0, 0}, NULL));
    OK(silt_particles_drain(world, (silt_rect){40, 0, 8, 8}, NULL));
    const uint64_t hash = silt_world_hash(world);
    silt_world *loaded = copy_of(world, host_with(1, SILT_NO_BUDGET));
    cr_assert(stats_of(loaded).particles == 256 && silt_world_hash(loaded) == hash);
    silt_world_destroy(world);
    silt_world_destroy(loaded);
}

Test(snapshot, particle_buried_beside_an_open_edge_never_makes_a_file_that_does_not_load)
{
    silt_world_config config = config_for(64, 64);
    config.edges = SILT_EDGES_OPEN;
    silt_world *world = world_from(&config, 1);
    paint(world, SILT_STEEL, 0, 40, 64, 24);
    const silt_particle drop = {{30, 63}, {0, 0}, SILT_MATERIAL_COLOR, SILT_WATER, 1};
    OK(silt_particles_emit(world, &drop, sizeof drop, 1, NULL));
    for (int step = 0; step < 5; step++) {
        run(world, 1);
        silt_world_destroy(copy_of(world, host_with(1, SILT_NO_BUDGET)));
    }
    silt_world_destroy(world);
}

Test(snapshot, equal_worlds_give_equal_bytes_whatever_their_history)
{
    silt_world *plain = showcase_at(host_with(1, SILT_NO_BUDGET), 60),
               *tight = showcase_at(host_with(2, 0), 60);
    const silt_checkpoint checkpoint = take(tight);
    play(tight, 30);
    OK(silt_checkpoint_restore(tight, checkpoint));
    const saved a = save(plain), b = save(tight);
    cr_assert(a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0);
    free(a.bytes);
    free(b.bytes);
    silt_world_destroy(plain);
    silt_world_destroy(tight);
}

Test(snapshot, painted_floor_of_the_largest_world_stays_small_in_the_file_and_after)
{
    silt_world *world = new_world(SILT_MAX_WORLD_SIZE, SILT_MAX_WORLD_SIZE);
    paint(world, SILT_DIRT, 0, SILT_MAX_WORLD_SIZE - 128, SILT_MAX_WORLD_SIZE, 128);
    const saved file = save(world);
    cr_assert_lt(file.size, 200000);
    silt_world *loaded = copy_of(world, host_with(1, SILT_NO_BUDGET));
    assert_same(world, loaded);
    cr_assert_leq(memory_of(loaded).plain_tiles, 2);
    free(file.bytes);
    silt_world_destroy(world);
    silt_world_destroy(loaded);
}

Test(snapshot, material_that_decays_into_a_later_one_is_kept)
{
    silt_world *world = new_world(64, 64);
    const uint32_t first = define(world, "Bud", SILT_KIND_SOLID, 1);
    silt_material material;
    OK(silt_material_get(world, first, &material, sizeof material));
    material.decays_into = define(world, "bloom", SILT_KIND_POWDER, 1);
    OK(silt_material_define(world, &material, NULL));
    silt_world *loaded = copy_of(world, host_with(1, SILT_NO_BUDGET));
    assert_same(world, loaded);
    silt_world_destroy(world);
    silt_world_destroy(loaded);
}

Test(snapshot, every_cut_is_reported_as_cut_and_every_wrong_byte_as_damage)
{
    silt_world *world = small_world();
    const saved file = save(world);
    size_t cuts = 0, flips = 0;
    for (size_t i = 0; i < file.size; i++) {
        cuts +=
            load_status(file.bytes, i) == SILT_ERROR_TRUNCATED && strstr(silt_error_message(), "cut short");
        file.bytes[i] ^= 1 << i % 8;
        flips += silt_snapshot_recognize(file.bytes, file.size) &&
                 load_status(file.bytes, file.size) == SILT_ERROR_FORMAT &&
                 strstr(silt_error_message(), "damaged");
        file.bytes[i] ^= 1 << i % 8;
    }
    cr_assert_eq(cuts, file.size);
    cr_assert_eq(flips, file.size);
    OK(load_status(file.bytes, file.size));

    uint8_t *longer = realloc(file.bytes, file.size + 1);
    cr_assert_eq(load_status(longer, file.size + 1), SILT_ERROR_FORMAT);
    free(longer);
    silt_world_destroy(world);
}

Test(snapshot, newer_version_and_other_files_are_told_apart)
{
    silt_world *world = small_world();
    const saved file = save(world);
    file.bytes[8] = 3;
    const uint64_t checksum = XXH3_64bits(file.bytes, 16);
    memcpy(file.bytes + 16, &checksum, sizeof checksum);
    cr_assert_eq(load_status(file.bytes, file.size), SILT_ERROR_VERSION);
    cr_assert_not_null(strstr(silt_error_message(), "version 3"));

    const uint8_t png[] = "\x89PNG\r\n\x1a\n";
    cr_assert_not(silt_snapshot_recognize(png, sizeof png));
    cr_assert_eq(load_status(png, sizeof png), SILT_ERROR_FORMAT);
    cr_assert_not_null(strstr(silt_error_message(), "not a Silt snapshot"));
    free(file.bytes);
    silt_world_destroy(world);
}

Test(snapshot, bad_host_is_not_blamed_on_the_snapshot)
{
    silt_world *world = small_world(), *loaded = NULL;
    const saved file = save(world);
    const silt_host host = host_with(0, SILT_NO_BUDGET);
    cr_assert_eq(silt_snapshot_load(file.bytes, file.size, &host, &loaded), SILT_ERROR_ARGUMENT);
    free(file.bytes);
    silt_world_destroy(world);
}
