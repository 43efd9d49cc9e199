// The arithmetic of the profiler and the benchmark, on figures that can be checked by eye.
#include "bench/peers.h"
#include "bench/quality.h"
#include "cli/min_times.h"
#include "cli/schedule.h"
#include "common/statistics.h"
#include "support/support.h"

Test(measure, percentile_lies_between_neighbours)
{
    double values[] = {40, 10, 30, 20};
    cr_expect_float_eq(percentile(values, 4, 0.5), 25, 1e-9);
    cr_expect_float_eq(percentile(values, 4, 1), 40, 1e-9);
    cr_expect_eq(percentile(values, 0, 0.5), 0);
}

Test(measure, serial_fraction_is_the_longest_blocks_and_the_time_outside)
{
    // Eight blocks of 100 ns on two workers, then a phase of one block of 50, in a step of 600.
    silt_trace_block blocks[9] = {[8] = {"b", 500, 550, 1, 0}};
    for (uint32_t i = 0; i < 8; i++)
        blocks[i] = (silt_trace_block){"a", i / 2 * 100, i / 2 * 100 + 100, 0, i % 2};
    schedule schedule = {0};
    schedule_add_step(&schedule, blocks, 9, time_outside(blocks, 9, 600));
    cr_expect_float_eq(serial_fraction(&schedule), (100 + 50 + 150) / 1000.0, 1e-9);
    cr_expect_float_eq(projected_speedup(&schedule, 0), 1000.0 / (200 + 50 + 150), 1e-9);
    cr_expect_float_eq(projected_speedup(&schedule, PROJECTIONS - 1), 1 / serial_fraction(&schedule), 1e-9);
}

Test(measure, repeats_keep_the_shortest_of_each_time)
{
    const uint64_t first[] = {5, 90, 7, 8}, second[] = {60, 6, 7, 3}, expected[] = {5, 6, 7, 3};
    min_times times = {0};
    for (int i = 0; i < 4; i++)
        cr_expect_eq(min_times_update(&times, first[i]), first[i]);
    times.next = 0;
    for (int i = 0; i < 4; i++)
        cr_expect_eq(min_times_update(&times, second[i]), expected[i]);
    free(times.items);
}

Test(measure, overlap_counts_only_pairs_that_touch)
{
    circle circles[] = {{.at = {103, 4}, .radius = 3},
                        {.at = {0, 0}, .radius = 4},
                        {.at = {100, 0}, .radius = 3},
                        {.at = {1, 50}, .radius = 4},
                        {.at = {21, 0}, .radius = 20}};
    cr_expect_float_eq(overlap_p99(circles, 5), 1 + 0.99 * (3 - 1), 1e-9);
}

Test(measure, volume_is_judged_by_the_depth_beside_the_wall)
{
    const circle_box box = {.height = 100, .liquid = {0, 60, 50, 40}};
    const circle squeezed[] = {{.at = {1, 95}}, {.at = {2, 85}}, {.at = {40, 0}}};
    cr_expect_float_eq(volume_kept(&box, squeezed, 3), 0.5, 1e-9);
}

static silt_world *create_workload(const workload *workload, uint32_t scale)
{
    const char *error = "";
    silt_world *world = workload_create(workload, scale, NULL, &error);
    cr_assert_not_null(world, "%s", error);
    return world;
}

Test(measure, scale_multiplies_the_bodies_and_particles)
{
    silt_world *pile = create_workload(workload_find("pile"), 3),
               *swarm = create_workload(workload_find("swarm"), 2);
    cr_expect_eq(stats_of(pile).bodies, 60000);
    cr_expect_eq(stats_of(swarm).bodies, 200000);
    silt_world_destroy(pile);
    silt_world_destroy(swarm);
    silt_world *dam = create_workload(workload_find("dam"), 2);
    cr_expect_eq(stats_of(dam).particles, 200000);
    silt_world_destroy(dam);
}

Test(measure, scenes_stay_as_busy_as_their_baseline)
{
    for (const workload *workload = WORKLOADS; workload < WORKLOADS + WORKLOAD_COUNT; workload++) {
        if (!workload->baseline)
            continue;
        silt_world *world = create_workload(workload, 1);
        silt_world *baseline = create_workload(workload_find(workload->baseline), 1);
        for (uint32_t step = 0; step < workload->steps; step++)
            cr_assert(silt_world_step(world) == SILT_OK && silt_world_step(baseline) == SILT_OK);
        cr_expect_gt(stats_of(baseline).awake_tiles, 0);
        cr_expect_geq(4 * stats_of(world).awake_tiles, 3 * stats_of(baseline).awake_tiles, "%s",
                      workload->name);
        silt_world_destroy(world);
        silt_world_destroy(baseline);
    }
}

Test(measure, each_peer_drops_a_ball_in_silts_units)
{
    if (!PEERS[0])
        cr_skip_test("no peer is installed");
    circle ball = {.at = {50, 20}, .radius = 5};
    for (const peer *const *peer = PEERS; *peer; peer++) {
        circle_box box = {.width = 100, .height = 100, .gravity = 400, .count = 1, .circles = &ball};
        box.particle_size = (*peer)->supports(&box, 1) ? 0 : 4;
        void *simulation = (*peer)->create(&box, 1);
        for (int step = 1; step <= 120; step++) {
            (*peer)->step(simulation);
            if (step == 30)
                cr_expect_float_eq((*peer)->position(simulation, 0).y, 20 + 400 * 0.5 * 0.5 / 2, 2);
        }
        cr_expect_float_eq((*peer)->position(simulation, 0).y, 95, box.particle_size ? 5 : 0.5);
        (*peer)->destroy(simulation);
    }
}
