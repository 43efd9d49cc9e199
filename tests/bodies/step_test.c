// The same bits and events on any thread count, and after a save or a rollback.
#include "support/busy.h"
#include "support/twin.h"

#include <stdlib.h>

// Steps a busy world, and returns a hash of its state and of all its events. `kinds` gets a bit for each kind
// of event that occurred.
static uint64_t play(silt_world *world, int steps, uint32_t *kinds)
{
    static silt_event events[2000];
    uint64_t hash = 0;
    for (int step = 0; step < steps; step++) {
        uint32_t count;
        OK(busy_step(world));
        OK(silt_events_get_all(world, events, sizeof *events, LENGTH(events), &count));
        for (size_t i = 0; i < count * sizeof *events; i++)
            hash = hash * 1099511628211U + ((const unsigned char *)events)[i];
        for (uint32_t i = 0; i < count; i++)
            *kinds |= 1U << events[i].kind;
    }
    return hash ^ silt_world_hash(world);
}

static silt_world *new_busy(uint32_t threads, uint32_t simd)
{
    silt_host host;
    silt_host_init(&host, sizeof host);
    host.threads = threads;
    host.simd = simd;
    silt_world *world;
    OK(busy_create(&host, &world));
    return world;
}

Test(body_step, hashes_and_events_match_on_any_thread_count_and_simd_level)
{
    const uint32_t threads[] = {1, 2, 3, 8, 16};
    uint64_t first = 0;
    for (size_t i = 0; i < LENGTH(threads); i++) {
        silt_world *world = new_busy(threads[i], i == 1 ? SILT_SIMD_BASELINE : SILT_SIMD_AUTO);
        uint32_t kinds = 0;
        const uint64_t hash = play(world, 90, &kinds);
        first = i ? first : hash;
        cr_assert_eq(hash, first, "%u threads differ", threads[i]);
        cr_assert(kinds >> SILT_EVENT_HIT & kinds >> SILT_EVENT_SENSOR_LEFT &
                      kinds >> SILT_EVENT_JOINT_BROKEN & kinds >> SILT_EVENT_LIQUID_ENTERED & 1,
                  "only %x", kinds);
        silt_world_destroy(world);
    }
}

Test(body_step, a_saved_or_rolled_back_world_goes_on_with_the_same_events)
{
    const size_t capacity = 1 << 22;
    char *bytes = malloc(capacity);
    silt_world *world = new_busy(1, SILT_SIMD_AUTO), *loaded;
    uint32_t kinds = 0;
    for (int round = 0; round < 3; round++) {
        play(world, 13, &kinds);
        size_t size;
        silt_checkpoint checkpoint;
        OK(silt_snapshot_save(world, bytes, capacity, &size));
        OK(silt_checkpoint_take(world, &checkpoint));
        const uint64_t expected = play(world, 25, &kinds);
        OK(silt_snapshot_load(bytes, size, NULL, &loaded));
        cr_assert_eq(play(loaded, 25, &kinds), expected);
        OK(silt_checkpoint_restore(world, checkpoint));
        cr_assert_eq(play(world, 25, &kinds), expected);
        silt_world_destroy(loaded);
    }
    silt_world_destroy(world);
    free(bytes);
}

Test(body_step, a_joint_to_a_static_body_is_hashed_and_rolled_back)
{
    silt_world *world = new_world(100, 100);
    const silt_body post = add(world, of_type(SILT_BODY_STATIC, 50, 20, 3)),
                    bob = add(world, ball(50, 50, 3));
    silt_checkpoint before;
    OK(silt_checkpoint_take(world, &before));
    const uint64_t hash = silt_world_hash(world);
    const silt_joint rod = join(world, joint_of(SILT_JOINT_ROD, bob, post));
    cr_assert_neq(silt_world_hash(world), hash);
    OK(silt_checkpoint_restore(world, before));
    cr_assert(silt_world_hash(world) == hash && !silt_joint_exists(world, rod));
    OK(silt_body_destroy(world, post));
    silt_world_destroy(world);
}
