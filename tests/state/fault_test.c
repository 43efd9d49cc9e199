// Refusing each allocation in turn: nothing leaks, a failed call changes nothing, and the world runs on.
#include "calls.h"

#include <stdlib.h>
#include <string.h>

#define ALL_THE_REST (UINT64_MAX / 2)

typedef silt_status action(silt_world *world, uint64_t *seed);

// A world fresh from a file has no room to spare, so a call makes every allocation that it can.
typedef struct rig {
    saved file;
    uint32_t threads;
    bool strained; // a checkpoint shares its pages, and they are packed
    meter meter;
    silt_checkpoint start;
} rig;

static rig rig_at(int steps)
{
    silt_world *world = new_world(DIORAMA_SIZE + SILT_TILE_SIZE, DIORAMA_SIZE);
    OK(showcase_furnish(world));
    paint(world, SILT_DIRT, DIORAMA_SIZE, 60, SILT_TILE_SIZE, 68);
    paint(world, SILT_WATER, DIORAMA_SIZE + 20, 10, 20, 20);
    run(world, steps);
    const rig rig = {.file = save(world), .threads = 1};
    silt_world_destroy(world);
    return rig;
}

static silt_world *set_up(rig *rig)
{
    silt_host host = metered_host(&rig->meter, rig->threads);
    host.memory_budget = rig->strained ? 0 : SILT_NO_BUDGET;
    silt_world *world = NULL;
    OK(silt_snapshot_load(rig->file.bytes, rig->file.size, &host, &world));
    rig->start = rig->strained ? take(world) : 0;
    return world;
}

static void tear_down(rig *rig, silt_world *world, const char *name)
{
    silt_world_destroy(world);
    cr_assert_eq(rig->meter.bytes, 0, "%s leaks", name);
}

// A call that fails must leave the world as it was, so that trying again gives what the first try should
// have. Gives how many allocations the call makes.
static int refuse_each(rig *rig, const char *name, action *act, uint64_t seed)
{
    silt_world *world = set_up(rig);
    const uint64_t before = silt_world_hash(world);
    const silt_status expected = act(world, &(uint64_t){seed});
    run(world, 1);
    const uint64_t after = silt_world_hash(world);
    tear_down(rig, world, name);

    for (int granted = 0;; granted++) {
        world = set_up(rig);
        meter_refuse(&rig->meter, (uint64_t)granted, (granted + seed) % 2 ? 1 : ALL_THE_REST);
        silt_status status = act(world, &(uint64_t){seed});
        const bool refused = rig->meter.refused;
        meter_refuse(&rig->meter, 0, 0);
        if (status == SILT_ERROR_MEMORY) {
            cr_assert_eq(silt_world_hash(world), before, "%s changed the world at allocation %d", name,
                         granted);
            status = act(world, &(uint64_t){seed});
        }
        cr_assert_eq(status, expected, "%s at allocation %d: %s", name, granted, silt_error_message());
        run(world, 1);
        cr_assert_eq(silt_world_hash(world), after, "%s went astray at allocation %d", name, granted);
        tear_down(rig, world, name);
        if (!refused)
            return granted;
    }
}

Test(fault, every_edit_happens_wholly_or_not_at_all)
{
    rig rig = rig_at(40);
    int refusals = 0;
    for (int32_t i = 0; i < CALL_COUNT; i++) {
        for (uint64_t seed = 1; seed <= 4; seed++) {
            rig.strained = seed > 2;
            refusals += refuse_each(&rig, CALLS[i].name, CALLS[i].make, seed * 1001 + (uint64_t)i * 2);
        }
    }
    cr_assert_gt(refusals, 300);
    free(rig.file.bytes);
}

// NOLINTBEGIN(readability-non-const-parameter): these are actions

static silt_status save_world(silt_world *world, uint64_t *seed)
{
    static uint8_t bytes[1 << 16];
    (void)seed;
    return silt_snapshot_save(world, bytes, sizeof bytes, &(size_t){0});
}

static silt_status take_checkpoint(silt_world *world, uint64_t *seed)
{
    (void)seed;
    return silt_checkpoint_take(world, &(silt_checkpoint){0});
}

static silt_status change_host(silt_world *world, uint64_t *seed)
{
    (void)seed;
    ATTEMPT(silt_world_set_memory_budget(world, 0));
    return silt_world_set_threads(world, 3);
}

static silt_status draw(silt_world *world, uint64_t *seed)
{
    static uint8_t rgba[DIORAMA_SIZE][DIORAMA_SIZE * 4];
    (void)seed;
    silt_view view;
    silt_view_init(&view, sizeof view, DIORAMA_SIZE, DIORAMA_SIZE);
    return silt_draw(world, &view, rgba[0], sizeof *rgba);
}

static silt_status find_targets(silt_world *world, uint64_t *seed)
{
    (void)seed;
    const silt_seeker seeker = {.position = {50, 50}, .range = 100};
    silt_targeting targeting;
    silt_targeting_init(&targeting, sizeof targeting, 1);
    return silt_find_targets(world, &targeting, &seeker, sizeof seeker, 1, &(silt_body){0});
}

// NOLINTEND(readability-non-const-parameter)

Test(fault, saving_keeping_packing_and_looking_change_nothing)
{
    const call calls[] = {{"saving", save_world},
                          {"taking a checkpoint", take_checkpoint},
                          {"changing the host", change_host},
                          {"finding targets", find_targets},
                          {"drawing", draw}};
    rig rig = rig_at(40);
    int refusals = 0;
    for (size_t i = 0; i < LENGTH(calls); i++)
        for (uint64_t seed = 0; seed < 2; seed++)
            refusals += refuse_each(&rig, calls[i].name, calls[i].make, seed);
    cr_assert_gt(refusals, 50);
    free(rig.file.bytes);
}

Test(fault, restore_happens_wholly_or_not_at_all)
{
    rig rig = rig_at(40);
    int granted = 0;
    for (bool refused = true; refused; granted++) {
        silt_world *world = set_up(&rig);
        const uint64_t then = silt_world_hash(world);
        const silt_checkpoint checkpoint = take(world);
        for (int round = 0; round < 2; round++) {
            OK(silt_region_drop(world, whole(world), SILT_AIR));
            run(world, 2);
            take(world);
            OK(silt_terrain_take_changes(world, (silt_rect[64]){0}, 64, &(uint32_t){0}));
        }
        const uint64_t now = silt_world_hash(world);
        meter_refuse(&rig.meter, (uint64_t)granted, 1);
        const silt_status status = silt_checkpoint_restore(world, checkpoint);
        refused = rig.meter.refused;
        meter_refuse(&rig.meter, 0, 0);
        cr_assert_eq(silt_world_hash(world), status == SILT_OK ? then : now);
        OK(silt_checkpoint_restore(world, checkpoint));
        cr_assert_eq(silt_world_hash(world), then);
        run(world, 1);
        tear_down(&rig, world, "restoring");
    }
    cr_assert_gt(granted, 1);
    free(rig.file.bytes);
}

Test(fault, loading_and_building_a_world_leak_nothing)
{
    rig rig = rig_at(40);
    const silt_host host = metered_host(&rig.meter, 2);
    for (int building = 0; building < 2; building++) {
        uint64_t granted = 0;
        for (silt_status status = SILT_ERROR_MEMORY; status != SILT_OK; granted++) {
            silt_world *world = NULL;
            meter_refuse(&rig.meter, granted, ALL_THE_REST);
            status = building ? showcase_create(&host, &world)
                              : silt_snapshot_load(rig.file.bytes, rig.file.size, &host, &world);
            cr_assert(status == SILT_OK || (status == SILT_ERROR_MEMORY && (building || !world)), "%s",
                      silt_error_message());
            tear_down(&rig, world, building ? "building" : "loading");
        }
        cr_assert_gt(granted, 20);
    }
    free(rig.file.bytes);
}

// Pixels and what particles carry, by material.
static silt_tally matter_of(const silt_world *world)
{
    silt_tally tally;
    const silt_rect all = whole(world);
    OK(silt_particles_count(world, all, NULL, &tally));
    silt_pixel *pixels = read_all(world);
    for (int32_t i = 0; i < all.width * all.height; i++)
        tally.pixels[pixels[i].material] += pixels[i].material != SILT_AIR;
    free(pixels);
    return tally;
}

static void starve_each_allocation_of_a_step(rig *rig)
{
    silt_world *world = set_up(rig);
    const silt_tally matter = matter_of(world);
    run(world, 1);
    const uint64_t stepped = silt_world_hash(world);
    tear_down(rig, world, "stepping");

    int granted = 0;
    for (bool refused = true; refused; granted++) {
        world = set_up(rig);
        meter_refuse(&rig->meter, (uint64_t)granted, rig->strained ? ALL_THE_REST : 1);
        const silt_status status = silt_world_step(world);
        refused = rig->meter.refused;
        meter_refuse(&rig->meter, 0, 0);
        cr_assert(status == SILT_ERROR_MEMORY || (status == SILT_OK && silt_world_hash(world) == stepped),
                  "a step lost lockstep at allocation %d, and did not say so", granted);

        // A world is valid if it loads, and goes on as its copy does.
        silt_world *copy = copy_of(world, host_with(1, SILT_NO_BUDGET));
        run(world, 2);
        run(copy, 2);
        cr_assert_eq(silt_world_hash(world), silt_world_hash(copy), "at allocation %d", granted);
        const silt_tally left = matter_of(world);
        cr_assert(memcmp(&left, &matter, sizeof left) == 0, "matter is lost at allocation %d", granted);
        silt_world_destroy(copy);
        if (rig->start) {
            OK(silt_checkpoint_restore(world, rig->start));
            run(world, 1);
            cr_assert_eq(silt_world_hash(world), stepped, "rolling back did not mend allocation %d", granted);
        }
        tear_down(rig, world, "stepping");
    }
    cr_assert_gt(granted, 50);
    free(rig->file.bytes);
}

Test(fault, starved_step_says_so_and_keeps_all_matter)
{
    rig rig = rig_at(12);
    starve_each_allocation_of_a_step(&rig);
}

Test(fault, starved_step_on_two_threads_with_shared_and_packed_pages_does_too)
{
    rig rig = rig_at(31);
    rig.threads = 2;
    rig.strained = true;
    starve_each_allocation_of_a_step(&rig);
}
