// Work and memory follow what is touched. Work is counted in blocks of the step's phases, and in allocations.
#include "common/idle_world.h"
#include "state/twins.h"
#include "support/twin.h"

enum {
    FEW = 500,
    MANY = 8000,
    MAX_PHASES = 64,
    SETTLING_STEPS = 100 // long enough to fall asleep, and for memory to be given back
};

static uint64_t blocks_of_last_step(const silt_world *world)
{
    silt_phase_time phases[MAX_PHASES];
    uint32_t count;
    OK(silt_profile_get_phases(world, phases, sizeof *phases, MAX_PHASES, &count));
    uint64_t blocks = 0;
    for (uint32_t i = 0; i < count; i++)
        blocks += phases[i].blocks;
    return blocks;
}

// Replaces an idle thing, and returns the blocks of the busiest step until it sleeps again.
static uint64_t blocks_after_edit(idle_kind kind, uint32_t count)
{
    idle_world idle;
    const silt_host host = host_with(1, SILT_NO_BUDGET);
    OK(idle_world_create(&idle, &host, kind, count));
    OK(idle_world_replace_one(&idle));
    uint64_t max = 0;
    for (int step = 0; step < SETTLING_STEPS; step++) {
        run(idle.world, 1);
        const uint64_t blocks = blocks_of_last_step(idle.world);
        max = blocks > max ? blocks : max;
    }
    cr_assert_lt(stats_of(idle.world).awake_bodies, 10, "kind %d does not sleep", kind);
    idle_world_destroy(&idle);
    return max;
}

Test(cost, steps_after_an_edit_have_no_more_blocks_beside_many_idle_things)
{
    for (idle_kind kind = IDLE_SLEEPERS; kind <= IDLE_JOINTS; kind++) {
        const uint64_t few = blocks_after_edit(kind, FEW), many = blocks_after_edit(kind, MANY);
        // Where the tiers of a set happen to end can add a block or two to a sort.
        cr_assert_leq(many, few + 4, "kind %d: %d blocks, and %d beside few", kind, (int)many, (int)few);
    }
}

static size_t checkpoint_bytes_after_edit(idle_kind kind, uint32_t count)
{
    meter meter = {0};
    idle_world idle;
    const silt_host host = metered_host(&meter, 1);
    OK(idle_world_create(&idle, &host, kind, count));
    take(idle.world);
    OK(idle_world_replace_one(&idle));
    run(idle.world, 1);
    const size_t before = meter.bytes;
    take(idle.world);
    const size_t bytes = meter.bytes - before;
    idle_world_destroy(&idle);
    return bytes;
}

Test(cost, checkpoint_after_the_first_record_is_replaced_copies_no_others)
{
    for (idle_kind kind = IDLE_SLEEPERS; kind <= IDLE_JOINTS; kind++)
        cr_assert_lt(checkpoint_bytes_after_edit(kind, MANY), 2 * checkpoint_bytes_after_edit(kind, FEW),
                     "kind %d", kind);
}

Test(cost, memory_of_a_spike_of_bodies_goes_back_but_for_their_slots)
{
    enum {
        BYTES_PER_SLOT = 256 // with the room that its arrays have to grow
    };
    silt_world *world = new_weightless_world(2000, 2000);
    add(world, ball(10, 10, 4));
    run(world, 1);
    const uint64_t before = stats_of(world).memory_bytes;
    static silt_body spike[MANY];
    for (int i = 0; i < MANY; i++) {
        const int column = i % 100, row = i / 100;
        spike[i] = add(
            world, of_type(i % 2 ? SILT_BODY_WALKER : SILT_BODY_DYNAMIC, 100 + column * 7, 100 + row * 7, 4));
    }
    run(world, 2);
    cr_assert_gt(stats_of(world).memory_bytes, before + (uint64_t)MANY * 2 * BYTES_PER_SLOT);
    for (int i = 0; i < MANY; i++)
        OK(silt_body_destroy(world, spike[i]));
    run(world, SETTLING_STEPS);
    cr_assert_lt(stats_of(world).memory_bytes, before + (uint64_t)MANY * BYTES_PER_SLOT);
    silt_world_destroy(world);
}

Test(cost, memory_of_a_spike_of_particles_goes_back)
{
    for (int32_t spared = 0; spared <= 20; spared += 20) { // px of the pool's width that are not drained
        silt_world_config config = config_for(2000, 200);
        config.settle = 0;
        silt_world *world = world_from(&config, 1);
        const uint64_t before = stats_of(world).memory_bytes;
        OK(silt_particles_fill(world, (silt_rect){0, 100, 2000, 100}, SILT_WATER, (silt_vec){0, 0}, NULL));
        run(world, 2);
        const uint64_t spike = stats_of(world).memory_bytes - before;
        OK(silt_particles_drain(world, (silt_rect){spared, 0, 2000, 200}, NULL));
        run(world, SETTLING_STEPS);
        cr_assert_lt(stats_of(world).memory_bytes, before + spike / 5, "%d px spared", spared);
        silt_world_destroy(world);
    }
}

static uint64_t memory_after_first_steps(double spacing)
{
    silt_world *world = new_world(2000, 1000);
    for (int i = 0; i < MANY; i++) {
        const int column = i % 200, row = i / 200;
        add(world, ball(200 + column * spacing, 500 + row * spacing, 4));
    }
    run(world, 5);
    const uint64_t bytes = stats_of(world).memory_bytes;
    silt_world_destroy(world);
    return bytes;
}

// The solver's memory follows its contacts and batches, and so its work.
Test(cost, bodies_made_at_one_point_take_little_more_memory_than_a_crowd)
{
    cr_assert_lt(memory_after_first_steps(0), 3 * memory_after_first_steps(8));
}
