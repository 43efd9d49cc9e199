// Particles, emitters, drains and blasts in scene files.
#include "scene_fixture.h"

TestSuite(scene_particles, .init = scratch_enter, .fini = close_scene);

static double carried(uint32_t material, silt_rect rect)
{
    silt_tally tally;
    OK(silt_particles_count(world, rect, NULL, &tally));
    return (double)tally.pixels[material];
}

Test(scene_particles, rect_carries_its_area)
{
    load("{size: [99, 99], particle_size: 4, particles: [{rect: [3, 5, 21, 10]}, {material: sand, rect: [50, "
         "50, 4, 8]}]}");
    cr_expect_eq(carried(SILT_WATER, whole(world)), 210);
    cr_expect_eq(carried(SILT_SAND, whole(world)), 32);
}

Test(scene_particles, emitter_gives_width_times_speed_while_it_is_on)
{
    load("size: [999, 999]\n"
         "gravity: [0, 0]\n"
         "settle: false\n"
         "emitters: [{material: oil, at: [100, 100], velocity: [60, 80], width: 10, step: 5, until: 64}]\n");
    advance(4);
    cr_expect_eq(stats_of(world).particles, 0);
    advance(RATE + 10);
    NEAR(carried(SILT_OIL, whole(world)), 10 * 100, 10 * 2);
    NEAR(carried(SILT_OIL, (silt_rect){0, 0, 999, 100 + 80 * 40 / RATE}), 10 * 100 / 2.0, 60);
}

Test(scene_particles, emitter_waits_at_the_limit)
{
    load("{size: [99, 99], settle: false, particle_limit: 10, emitters: [{at: [50, 0]}]}");
    advance(20);
    cr_expect_eq(stats_of(world).particles, 10);
}

Test(scene_particles, drain_swallows_both_forms_of_liquid_and_no_ground)
{
    load("size: [64, 64]\n"
         "paint: [{material: water, rect: [0, 40, 64, 20]}, {material: dirt, rect: [0, 60, 64, 4]}]\n"
         "particles: [{rect: [10, 10, 20, 10]}]\n"
         "drains: [{rect: [0, 56, 64, 8]}]\n");
    advance(5 * RATE);
    cr_expect_eq(stats_of(world).particles, 0);
    cr_expect_eq(count_of(world, SILT_WATER), 0);
    cr_expect_eq(count_of(world, SILT_DIRT), 64 * 4);
}

Test(scene_particles, actions_blast_lift_pour_and_push)
{
    load("size: [200, 200]\n"
         "gravity: [0, 0]\n"
         "paint: [{material: dirt, rect: [0, 0, 100, 100]}, {material: stone, rect: [150, 150, 4, 4]}]\n"
         "actions:\n"
         "  - {explode: {at: [50, 50], radius: 10, debris: 1}}\n"
         "  - {lift: {rect: [150, 150, 4, 2]}}\n"
         "  - {pour: {material: gravel, rect: [120, 20, 2, 2], velocity: [5, 0]}}\n"
         "  - {push: {at: [121, 21], radius: 5, velocity: [0, 7]}}\n");
    NEAR(carried(SILT_DIRT, whole(world)), M_PI * 10 * 10, 10);
    cr_expect_eq(carried(SILT_DIRT, whole(world)) + count_of(world, SILT_DIRT), 100 * 100);
    cr_expect_eq(carried(SILT_STONE, whole(world)), 8);
    silt_particle grain;
    uint32_t count;
    OK(silt_particles_read(world, (silt_rect){120, 20, 2, 2}, &grain, sizeof grain, 1, &count));
    cr_expect(count == 1 && grain.material == SILT_GRAVEL && grain.velocity.x == 5 && grain.velocity.y == 7);
}

Test(scene_particles, error_gives_its_cause_and_line)
{
    static const error_case CASES[] = {
        {"particle_size: 3", "1, 2, 4 or 8"},
        {"particles: [{material: water}]", "rect"},
        {"particles: [{material: air, rect: [0, 0, 2, 2]}]", "cannot be air"},
        {"materials: {tnt: {blast_radius: 300}}", "blast_radius"},
        {"emitters: [{at: [1, 1], width: 0}]", "width"},
        {"emitters: [{at: [1, 1], velocity: [0, 0]}]", "velocity"},
        {"drains: [{rect: [0, 0, 5000, 1]}]", "at most"},
        {"actions: [{explode: {at: [1, 1], radius: 2, debris: 2}}]", "debris"},
    };
    expect_errors(CASES, LENGTH_OF(CASES));
}
