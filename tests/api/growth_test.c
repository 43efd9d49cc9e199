// Programs built against an older or a newer header pass sizes and strides that differ from this header's.
//
// The sizes here are those of the first release, as literals, so that the tests keep calling the library as a
// released program does after a struct has grown.
#include "support/checks.h"

#include <string.h>

enum {
    RELEASED_PARTICLE = 32,
    RELEASED_SEEKER = 32,
    RELEASED_HEALTH = 16,
    SHORTEST_HEALTH = 12,
    SHORTEST_BODY_STATE = 64,
    SHORTEST_PAIR = 16,
    EXTRA = 24,   // The bytes that a longer record has beyond the struct.
    FILLER = 0xff // As a float this is NaN, so the library would refuse it if it read it.
};

typedef struct buffer {
    _Alignas(16) uint8_t bytes[1024];
} buffer;

static buffer filled(void)
{
    buffer result;
    memset(&result, FILLER, sizeof result);
    return result;
}

// Lays records out `stride` bytes apart, cut short or followed by filler.
static buffer with_stride(const void *records, size_t size, size_t count, size_t stride)
{
    buffer result = filled();
    for (size_t i = 0; i < count; i++)
        memcpy(result.bytes + i * stride, (const char *)records + i * size, size < stride ? size : stride);
    return result;
}

// The library wrote the same as `records`, as far as the stride allows, and no byte more.
static void assert_written(const buffer *written, const void *records, size_t size, size_t count,
                           size_t stride)
{
    const buffer expected = with_stride(records, size, count, stride);
    cr_assert_eq(memcmp(written->bytes, expected.bytes, sizeof expected.bytes), 0, "with a stride of %zu",
                 stride);
}

Test(growth, particles_are_emitted_from_released_and_longer_records)
{
    const silt_particle given[] = {
        {.position = {10, 20}, .velocity = {1, 2}, .color = 0x102030, .material = SILT_WATER, .pixels = 3},
        {.position = {30, 40}, .velocity = {3, 4}, .color = 0x405060, .material = SILT_SAND, .pixels = 1}};
    const size_t strides[] = {RELEASED_PARTICLE, sizeof *given + EXTRA};
    for (size_t i = 0; i < LENGTH(strides); i++) {
        silt_world *world = new_world(64, 64);
        const buffer records = with_stride(given, sizeof *given, 2, strides[i]);
        REFUSED(world, silt_particles_emit(world, (const void *)&records, RELEASED_PARTICLE - 1, 2, NULL),
                "stride");
        OK(silt_particles_emit(world, (const void *)&records, strides[i], 2, NULL));
        buffer read = filled();
        uint32_t count;
        OK(silt_particles_read(world, whole(world), (void *)&read, RELEASED_PARTICLE, 2, &count));
        assert_written(&read, given, sizeof *given, 2, RELEASED_PARTICLE);
        silt_world_destroy(world);
    }
}

Test(growth, seekers_and_healths_are_read_from_released_and_longer_records)
{
    silt_world *world = new_weightless_world(256, 64);
    const silt_body near = add(world, ball(50, 30, 4)), far = add(world, ball(150, 30, 4));
    const silt_seeker seekers[] = {{.position = {10, 30}, .range = 200, .damage = 5},
                                   {.position = {20, 30}, .range = 200, .damage = 5}};
    const silt_health healths[] = {{.body = far, .health = 100}, {.body = near, .health = 5}};
    const uint32_t strides[][2] = {{RELEASED_SEEKER, SHORTEST_HEALTH},
                                   {RELEASED_SEEKER, RELEASED_HEALTH},
                                   {sizeof *seekers + EXTRA, sizeof *healths + EXTRA}};
    silt_targeting targeting;
    silt_targeting_init(&targeting, sizeof targeting, SILT_ALL_CATEGORIES);
    cr_assert_eq(targeting.health_stride, RELEASED_HEALTH);
    targeting.health_count = 2;
    silt_body targets[2];
    for (size_t i = 0; i < LENGTH(strides); i++) {
        const buffer seeker_records = with_stride(seekers, sizeof *seekers, 2, strides[i][0]);
        const buffer health_records = with_stride(healths, sizeof *healths, 2, strides[i][1]);
        targeting.healths = (const void *)&health_records;
        targeting.health_stride = strides[i][1];
        OK(silt_find_targets(world, &targeting, (const void *)&seeker_records, strides[i][0], 2, targets));
        cr_assert(targets[0] == near && targets[1] == far, "the first seeker dooms the nearer target");
    }
    targeting.healths = healths;
    REFUSED(world, silt_find_targets(world, &targeting, seekers, RELEASED_SEEKER - 1, 2, targets), "seekers");
    targeting.health_stride = SHORTEST_HEALTH - 1;
    REFUSED(world, silt_find_targets(world, &targeting, seekers, sizeof *seekers, 2, targets), "healths");
    silt_world_destroy(world);
}

Test(growth, body_states_are_set_from_shorter_and_longer_records)
{
    const size_t strides[] = {SHORTEST_BODY_STATE, sizeof(silt_body_state) + EXTRA};
    for (size_t i = 0; i < LENGTH(strides); i++) {
        silt_world *world = new_weightless_world(256, 64);
        const silt_body_state states[] = {
            {.id = add(world, ball(10, 10, 4)), .position = {50, 30}, .spin = 1},
            {.id = add(world, ball(30, 10, 5)), .position = {90, 30}, .spin = 2}};
        const buffer records = with_stride(states, sizeof *states, 2, strides[i]);
        REFUSED(world, silt_bodies_set(world, (const void *)&records, SHORTEST_BODY_STATE - 1, 2), "stride");
        OK(silt_bodies_set(world, (const void *)&records, strides[i], 2));
        const silt_body_state second = state_of(world, states[1].id);
        cr_assert(second.position.x == 90 && second.spin == 2 && second.radius == 5);
        silt_world_destroy(world);
    }
}

Test(growth, results_are_cut_to_a_shorter_stride_and_leave_the_rest_of_a_longer_one_alone)
{
    silt_world *world = new_weightless_world(256, 64);
    for (int i = 0; i < 3; i++)
        add(world, ball(50 + 8 * i, 30, 4));
    silt_body_state states[3];
    silt_pair pairs[2];
    uint32_t count;
    OK(silt_bodies_get_all(world, states, sizeof *states, 3, &count));
    OK(silt_query_pairs(world, 1, SILT_ALL_CATEGORIES, pairs, sizeof *pairs, 2, &count));
    cr_assert_eq(count, 2);
    const size_t strides[] = {SHORTEST_PAIR, sizeof *states + EXTRA};
    for (size_t i = 0; i < LENGTH(strides); i++) {
        buffer written = filled();
        OK(silt_bodies_get_all(world, (void *)&written, strides[i], 3, &count));
        assert_written(&written, states, sizeof *states, 3, strides[i]);
        written = filled();
        OK(silt_query_pairs(world, 1, SILT_ALL_CATEGORIES, (void *)&written, strides[i], 2, &count));
        assert_written(&written, pairs, sizeof *pairs, 2, strides[i]);
    }
    REFUSED(world, silt_query_pairs(world, 1, SILT_ALL_CATEGORIES, pairs, SHORTEST_PAIR - 8, 2, &count),
            "stride");
    silt_world_destroy(world);
}

Test(growth, a_batch_of_shorter_rays_takes_the_default_mask)
{
    silt_world *world = new_weightless_world(256, 64);
    const silt_body upper = add(world, ball(100, 10, 4)), lower = add(world, ball(100, 40, 4));
    const size_t size = offsetof(silt_ray, radius);
    buffer rays = filled();
    silt_ray_init((void *)rays.bytes, size, (silt_point){5, 10}, (silt_point){200, 10});
    silt_ray_init((void *)(rays.bytes + size), size, (silt_point){5, 40}, (silt_point){200, 40});
    silt_hit hits[2];
    OK(silt_cast_batch(world, (const void *)&rays, size, 2, hits, sizeof *hits));
    cr_assert(hits[0].body == upper && hits[1].body == lower);
    silt_world_destroy(world);
}

Test(growth, fitting_a_shorter_view_writes_nothing_beyond_it)
{
    silt_view view;
    memset(&view, FILLER, sizeof view);
    const size_t size = offsetof(silt_view, zoom);
    silt_view_init(&view, size, 100, 100);
    OK(silt_view_fit(&view, (silt_rect){20, 30, 100, 100}));
    cr_assert(view.origin.x == 20 && view.origin.y == 30);
    for (size_t i = size; i < sizeof view; i++)
        cr_assert_eq(((const uint8_t *)&view)[i], FILLER);
}

Test(growth, a_shorter_struct_from_an_older_program_takes_the_defaults)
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
