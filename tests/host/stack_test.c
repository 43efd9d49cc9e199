// Every job fits in SILT_JOB_STACK_SIZE. A world with one thread runs its jobs on the caller's stack, so the
// depth of whole calls is measured, which includes theirs.
#include "state/showcase.h"
#include "support/busy.h"
#include "support/support.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif

enum {
    STACK_SIZE = 1 << 21,
    STACK_ALIGNMENT = 1 << 16, // the largest page size in use
    UNTOUCHED = 0xa5,
    STEPS = 130,
    PICTURE = 400
};

typedef struct measurement {
    silt_status (*play)(silt_world *world);
    silt_world *world;
    silt_status status;
    uintptr_t top;
} measurement;

static void *play_from_the_top(void *context)
{
    measurement *measurement = context;
    measurement->top = (uintptr_t)__builtin_frame_address(0);
    measurement->status = measurement->play(measurement->world);
    return NULL;
}

// Plays on a stack that is filled with a pattern, and sees how much of the pattern is left.
static void expect_to_fit(silt_status (*create)(const silt_host *, silt_world **),
                          silt_status (*play)(silt_world *))
{
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
    cr_skip_test("a sanitizer changes the size of every frame");
#endif
    silt_host host;
    silt_host_init(&host, sizeof host);
    host.threads = 1;
    measurement measurement = {.play = play};
    OK(create(&host, &measurement.world));

    uint8_t *stack = aligned_alloc(STACK_ALIGNMENT, STACK_SIZE);
    cr_assert_not_null(stack);
    memset(stack, UNTOUCHED, STACK_SIZE);
    pthread_attr_t attributes;
    pthread_t thread = {0};
    cr_assert(pthread_attr_init(&attributes) == 0 &&
              pthread_attr_setstack(&attributes, stack, STACK_SIZE) == 0 &&
              pthread_create(&thread, &attributes, play_from_the_top, &measurement) == 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);

    const uint8_t *deepest = stack;
    while (*deepest == UNTOUCHED)
        deepest++;
    const size_t used = measurement.top - (uintptr_t)deepest;
    cr_expect_eq(measurement.status, SILT_OK);
    cr_expect_leq(used, SILT_JOB_STACK_SIZE, "%zu bytes of stack were used", used);
    free(stack);
    silt_world_destroy(measurement.world);
}

static silt_status draw(silt_world *world)
{
    static uint8_t rgba[PICTURE][PICTURE * 4];
    silt_view view;
    silt_view_init(&view, sizeof view, PICTURE, PICTURE);
    return silt_draw(world, &view, rgba[0], sizeof *rgba);
}

static silt_status play_showcase(silt_world *world)
{
    ATTEMPT(showcase_play(world, STEPS));
    ATTEMPT(silt_world_set_memory_budget(world, 0));
    ATTEMPT(showcase_play(world, 2));
    (void)silt_world_hash(world);
    return draw(world);
}

static silt_status play_busy(silt_world *world)
{
    for (int step = 0; step < STEPS; step++)
        ATTEMPT(busy_step(world));
    return draw(world);
}

Test(stack, showcase_steps_and_draws_within_the_stack_of_a_job)
{
    expect_to_fit(showcase_create, play_showcase);
}

Test(stack, busy_world_steps_and_draws_within_the_stack_of_a_job)
{
    expect_to_fit(busy_create, play_busy);
}
