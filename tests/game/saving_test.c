// The game's own bytes, loading into a world that exists, and saving beside a world that runs.
#include "state/twins.h"
#include "support/twin.h"

#include <stdlib.h>
#include <string.h>

static void assert_user_data(const silt_world *world, const char *expected)
{
    char text[16] = "";
    size_t size;
    OK(silt_world_get_user_data(world, text, sizeof text, &size));
    cr_assert(size == strlen(expected) && strcmp(text, expected) == 0, "it is %s", text);
}

Test(saving, user_data_is_in_the_hash_in_checkpoints_and_in_snapshots)
{
    silt_world *world = new_world(64, 64), *loaded;
    assert_user_data(world, "");
    const uint64_t empty = silt_world_hash(world), rules = part_of(world, SILT_PART_RULES);
    const silt_checkpoint none = take(world);
    OK(silt_world_set_user_data(world, "score 12", 8));
    const uint64_t scored = silt_world_hash(world);
    cr_assert(scored != empty && part_of(world, SILT_PART_RULES) == rules);
    const silt_checkpoint some = take(world);
    const saved file = save(world);
    OK(silt_checkpoint_restore(world, none));
    assert_user_data(world, "");
    OK(silt_checkpoint_restore(world, some));
    assert_user_data(world, "score 12");
    OK(silt_snapshot_load(file.bytes, file.size, NULL, &loaded));
    assert_user_data(loaded, "score 12");
    cr_assert_eq(silt_world_hash(loaded), scored);

    size_t size;
    REFUSED_WITH(world, silt_world_get_user_data(world, NULL, 0, &size), SILT_ERROR_BUFFER, "8 bytes");
    REFUSED(world, silt_world_set_user_data(world, NULL, 1), "bytes");
    REFUSED_WITH(world, silt_world_set_user_data(world, "", SILT_MAX_USER_DATA + 1), SILT_ERROR_LIMIT,
                 "user data");
    OK(silt_world_set_user_data(world, NULL, 0));
    cr_assert(size == 8 && silt_world_hash(world) == empty);
    free(file.bytes);
    silt_world_destroy(loaded);
    silt_world_destroy(world);
}

Test(saving, loading_into_a_world_replaces_it_keeps_its_host_and_reports_the_tiles_that_it_cleared)
{
    silt_world *original = showcase_at(host_with(1, SILT_NO_BUDGET), 30);
    const saved file = save(original);
    const silt_world_config config = config_for(2000, 64);
    silt_world *world = world_from(&config, 3);
    paint(world, SILT_STONE, 0, 0, 2000, 64);
    silt_rect changes[256];
    uint32_t count;
    OK(silt_terrain_take_changes(world, changes, 256, &count));
    const silt_checkpoint old = take(world);
    REFUSED_WITH(world, silt_snapshot_load_into(world, file.bytes, file.size - 40), SILT_ERROR_TRUNCATED,
                 "short");
    REFUSED_WITH(world, silt_snapshot_load_file_into(world, "no such file.silt"), SILT_ERROR_IO,
                 "no such file.silt");
    OK(silt_checkpoint_restore(world, old));

    OK(silt_snapshot_load_into(world, file.bytes, file.size));
    OK(silt_terrain_take_changes(world, changes, 256, &count));
    int32_t top_row = 0;
    for (uint32_t i = 0; i < count; i++)
        top_row += changes[i].y == 0 ? changes[i].width : 0;
    cr_assert(top_row == SHOWCASE_WIDTH && stats_of(world).threads == 3 && take(world) != old);
    REFUSED_WITH(world, silt_checkpoint_restore(world, old), SILT_ERROR_STALE, "checkpoint");
    play(world, 10);
    play(original, 10);
    assert_same(world, original);
    free(file.bytes);
    silt_world_destroy(original);
    silt_world_destroy(world);
}

Test(saving, without_memory_a_load_or_a_capture_leaves_the_world_as_it_was_and_leaks_nothing)
{
    silt_world *small = new_world(128, 64), *world;
    paint(small, SILT_SAND, 0, 0, 100, 10);
    add(small, ball(20, 30, 4));
    const saved file = save(small);
    meter meter = {0};
    const silt_host host = metered_host(&meter, 1);
    const silt_world_config config = config_for(64, 200);
    OK(silt_world_create(&config, &host, &world));
    paint(world, SILT_WATER, 0, 0, 64, 200);
    const uint64_t hash = silt_world_hash(world);
    silt_capture *capture = NULL;
    for (uint64_t granted = 0; !capture; granted++) {
        meter_refuse(&meter, granted, 1);
        const silt_status status = silt_capture_take(world, &capture);
        cr_assert_eq(status, capture ? SILT_OK : SILT_ERROR_MEMORY);
    }
    meter_refuse(&meter, 0, 0);
    REFUSED(world, silt_snapshot_load_into(world, file.bytes, file.size), "capture");
    silt_capture_release(capture);
    for (uint64_t granted = 0;; granted++) {
        meter_refuse(&meter, granted, 1);
        const silt_status status = silt_snapshot_load_into(world, file.bytes, file.size);
        meter_refuse(&meter, 0, 0);
        if (status == SILT_OK)
            break;
        cr_assert(status == SILT_ERROR_MEMORY && silt_world_hash(world) == hash);
    }
    assert_same(world, small);
    OK(silt_capture_take(world, &capture));
    silt_world_destroy(world);
    cr_assert_eq(meter.bytes, 0);
    free(file.bytes);
    silt_world_destroy(small);
}

Test(saving, a_capture_gives_the_bytes_of_its_moment_however_the_world_has_gone_on)
{
    for (uint64_t budget = 1; budget > 0; budget = budget == 1 ? SILT_NO_BUDGET : 0) {
        silt_world *world = showcase_at(host_with(2, budget), 40),
                   *twin = showcase_at(host_with(1, SILT_NO_BUDGET), 40);
        const saved expected = save(twin);
        silt_capture *capture;
        OK(silt_capture_take(world, &capture));
        const silt_checkpoint before = take(world);
        play(world, 15);
        OK(silt_checkpoint_restore(world, before));
        play(world, 5);
        play(twin, 5);
        assert_same(world, twin);
        size_t size;
        cr_assert(silt_capture_save(capture, NULL, 0, &size) == SILT_ERROR_BUFFER && size == expected.size);
        uint8_t *bytes = malloc(size);
        OK(silt_capture_save(capture, bytes, size, &size));
        cr_assert_eq(memcmp(bytes, expected.bytes, size), 0);
        silt_capture_release(capture);
        free(bytes);
        free(expected.bytes);
        silt_world_destroy(world);
        silt_world_destroy(twin);
    }
}
