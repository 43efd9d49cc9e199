// Regions: what they carry, what dropping one frees, and where they can and cannot go.
#include "twins.h"

#include <stdlib.h>

static const silt_rect DIORAMA = {0, 0, DIORAMA_SIZE, DIORAMA_SIZE};

static silt_world *diorama_at(int steps)
{
    silt_world *world = new_world(300, 200);
    OK(showcase_furnish(world));
    run(world, steps);
    return world;
}

// Has what the diorama needs, under another id.
static silt_world *destination(int32_t side)
{
    silt_world *world = new_world(side, side);
    define(world, "brick", SILT_KIND_SOLID, 2);
    define(world, "SLIME", SILT_KIND_LIQUID, 1.25F);
    return world;
}

static uint32_t particles_in(const silt_world *world, silt_rect rect)
{
    uint32_t count;
    OK(silt_particles_count(world, rect, &count, NULL));
    return count;
}

Test(region, export_drop_and_import_give_back_the_pixels_particles_and_bodies)
{
    silt_world *world = showcase_at(host_with(1, SILT_NO_BUDGET), 50);
    silt_world *before = copy_of(world, host_with(1, SILT_NO_BUDGET));
    const silt_rect region = {192, 192, SHOWCASE_WIDTH - 192, SHOWCASE_HEIGHT - 192};
    const saved file = export_region(world, region);
    assert_same(world, before);

    OK(silt_region_drop(world, region, SILT_AIR));
    cr_assert_eq(count_in(world, SILT_AIR, region).count, region.width * region.height);
    cr_assert(particles_in(world, region) == 0 && particles_in(before, region) > 100);
    cr_assert_lt(stats_of(world).bodies + 50, stats_of(before).bodies);

    OK(silt_region_import(world, region.x, region.y, file.bytes, file.size));
    assert_same_pixels(world, whole(world), before, whole(before));
    cr_assert_eq(particles_in(world, region), particles_in(before, region));
    cr_assert_eq(stats_of(world).particles, stats_of(before).particles);
    cr_assert_eq(stats_of(world).bodies, stats_of(before).bodies);
    free(file.bytes);
    silt_world_destroy(world);
    silt_world_destroy(before);
}

Test(region, bodies_and_materials_arrive_exactly_in_the_far_corner_of_another_world)
{
    silt_world *home = diorama_at(20), *away = destination(SILT_MAX_WORLD_SIZE);
    const int32_t far = SILT_MAX_WORLD_SIZE - DIORAMA_SIZE;
    const silt_rect there = {far, far, DIORAMA_SIZE, DIORAMA_SIZE};
    paint(away, SILT_STEEL, far, far, DIORAMA_SIZE, DIORAMA_SIZE);
    const saved file = export_region(home, DIORAMA);
    OK(silt_region_import(away, far, far, file.bytes, file.size));

    for (uint64_t name = SHOWCASE_PEG; name <= SHOWCASE_SHELL; name++) {
        const silt_body_state a = state_of(home, showcase_find(home, name));
        const silt_body_state b = state_of(away, showcase_find(away, name));
        cr_assert(a.position.x + far == b.position.x && a.position.y + far == b.position.y);
        cr_assert(a.velocity.x == b.velocity.x && a.spin == b.spin && a.angle == b.angle);
    }
    cr_assert_eq(count_in(away, SILT_STEEL, there).count, count_of(home, SILT_STEEL));
    cr_assert_eq(count_in(away, SILT_BUILTIN_MATERIALS + 1, there).count,
                 count_of(home, SILT_BUILTIN_MATERIALS));
    cr_assert_eq(particles_in(away, there), particles_in(home, DIORAMA));
    free(file.bytes);
    silt_world_destroy(home);
    silt_world_destroy(away);
}

Test(region, joints_walkers_and_routes_go_on_as_they_would_have)
{
    silt_world *home = diorama_at(10), *away = destination(512);
    add(away, ball(9, 9, 1)); // so that the slots differ
    // Chance depends on the place, so the sand would slide another way into the walker's path.
    paint(home, SILT_AIR, 40, 56, 24, 34);
    const saved file = export_region(home, DIORAMA);
    OK(silt_region_import(away, 256, 128, file.bytes, file.size));
    run(home, 30);
    run(away, 30);
    for (uint64_t name = SHOWCASE_PEG; name <= SHOWCASE_SHELL; name++) {
        const silt_body_state a = state_of(home, showcase_find(home, name));
        const silt_body_state b = state_of(away, showcase_find(away, name));
        NEAR(b.position.x - 256, a.position.x, 0.05);
        NEAR(b.position.y - 128, a.position.y, 0.05);
        NEAR(b.spin, a.spin, 0.05);
    }
    free(file.bytes);
    silt_world_destroy(home);
    silt_world_destroy(away);
}

Test(region, joint_across_its_border_stays_behind_and_an_anchor_needs_room)
{
    silt_world *world = new_world(256, 64);
    silt_joint_def def;
    silt_joint_def_init(&def, sizeof def, SILT_JOINT_ROD);
    def.body = add(world, ball(100, 30, 3));
    def.anchor = (silt_point){10, 10};
    OK(silt_joint_create(world, &def, NULL));
    def.other = add(world, ball(140, 30, 3));
    OK(silt_joint_create(world, &def, NULL));

    const saved file = export_region(world, (silt_rect){64, 0, 64, 64});
    REFUSED(world, silt_region_import(world, 0, 0, file.bytes, file.size), "anchor");
    OK(silt_region_import(world, 192, 0, file.bytes, file.size));
    uint32_t count;
    silt_joint_state *joints = list_joints_of(world, &count);
    cr_assert(count == 3 && joints[2].from.x == 228 && joints[2].to.x == 138);
    free(joints);
    free(file.bytes);
    silt_world_destroy(world);
}

Test(region, deep_pile_does_not_sag_when_it_comes_back)
{
    silt_world *world = new_world(64, 512);
    silt_body_def def = ball(0, 0, 4);
    for (int row = 0; row < 50; row++) {
        for (int column = 0; column < 8 - row % 2; column++) {
            def.position = (silt_point){4 + 8 * column + row % 2 * 4, 508 - 7 * row};
            def.user_data++;
            add(world, def);
        }
    }
    run_until_rest(world, 20 * RATE);
    const double top = state_of(world, showcase_find(world, def.user_data)).position.y;
    const saved file = export_region(world, whole(world));
    OK(silt_region_drop(world, whole(world), SILT_AIR));
    OK(silt_region_import(world, 0, 0, file.bytes, file.size));
    for (int step = 0; step < 30; step++) {
        run(world, 1);
        NEAR(state_of(world, showcase_find(world, def.user_data)).position.y, top, 0.25);
    }
    free(file.bytes);
    silt_world_destroy(world);
}

Test(region, solid_filler_holds_back_sand_and_bodies_and_air_lets_them_fall)
{
    silt_world *world = new_world(64, 128);
    const silt_rect ground = {0, 64, 64, 64};
    sprinkle(world, SILT_DIRT, ground, 1);
    paint(world, SILT_SAND, 0, 60, 20, 4);
    const silt_body body = add(world, ball(50, 60, 4));
    run_until_rest(world, 5 * RATE);
    OK(silt_region_drop(world, ground, SILT_STEEL));
    run_until_rest(world, 5 * RATE);
    cr_assert_eq(count_in(world, SILT_SAND, whole(world)).bottom, 63);
    NEAR(state_of(world, body).position.y, 60, 0.2);

    OK(silt_region_drop(world, ground, SILT_AIR));
    run(world, RATE);
    cr_assert_eq(count_in(world, SILT_SAND, ground).count, 80);
    NEAR(state_of(world, body).position.y, 124, 0.2);
    silt_world_destroy(world);
}

Test(region, memory_stays_level_while_a_window_crosses_the_world)
{
    enum {
        SIDE = 256
    };
    silt_world *world = new_world(SILT_MAX_WORLD_SIZE, SIDE);
    write_rock(world, (silt_rect){0, 0, SIDE, SIDE}, 4);
    const saved file = export_region(world, (silt_rect){0, 0, SIDE, SIDE});
    uint64_t early = 0;
    for (int32_t x = SIDE; x < 200 * SIDE; x += SIDE) {
        OK(silt_region_import(world, x, 0, file.bytes, file.size));
        OK(silt_region_drop(world, (silt_rect){x - SIDE, 0, SIDE, SIDE}, SILT_AIR));
        run(world, 1);
        OK(silt_terrain_take_changes(world, (silt_rect[64]){0}, 64, &(uint32_t){0}));
        early = x == 5 * SIDE ? memory_of(world).bytes : early;
    }
    cr_assert_leq(memory_of(world).bytes, early);
    free(file.bytes);
    silt_world_destroy(world);
}

Test(region, rectangle_off_the_tiles_or_off_the_world_is_refused)
{
    silt_world *world = diorama_at(0);
    const silt_rect wrong[] = {{1, 0, 63, 64},   {0, 0, 64, 65},   {0, 0, 0, 64},          {-64, 0, 128, 64},
                               {256, 0, 64, 64}, {64, 0, -64, 64}, {64, 0, INT32_MAX, 64}, {300, 0, 0, 64}};
    for (size_t i = 0; i < LENGTH(wrong); i++) {
        REFUSED(world, silt_region_export(world, wrong[i], NULL, 0, &(size_t){0}), "not a region");
        REFUSED(world, silt_region_drop(world, wrong[i], SILT_AIR), "not a region");
    }
    REFUSED(world, silt_region_drop(world, DIORAMA, SILT_WATER), "water");
    REFUSED(world, silt_region_drop(world, DIORAMA, 99), "filler");
    const saved file = export_region(world, DIORAMA);
    REFUSED(world, silt_region_import(world, 8, 0, file.bytes, file.size), "not a region");
    REFUSED(world, silt_region_import(world, 192, 0, file.bytes, file.size), "not a region");
    REFUSED(world, silt_region_import(world, INT32_MAX, INT32_MIN, file.bytes, file.size), "not a region");
    free(file.bytes);
    silt_world_destroy(world);
}

Test(region, world_that_cannot_hold_it_says_why_and_stays_as_it_was)
{
    silt_world *home = diorama_at(0);
    const saved file = export_region(home, DIORAMA), sand = export_region(home, (silt_rect){0, 0, 64, 128});
    silt_world_config config = config_for(128, 128);
    config.particle_size = 4;
    silt_world *coarse = world_from(&config, 1);
    REFUSED(coarse, silt_region_import(coarse, 0, 0, file.bytes, file.size), "particle_size");
    OK(silt_region_import(coarse, 0, 0, sand.bytes, sand.size)); // it has no particles, and no slime

    config = config_for(128, 128);
    config.particle_limit = 10;
    silt_world *small = world_from(&config, 1);
    REFUSED(small, silt_region_import(small, 0, 0, file.bytes, file.size), "slime");
    define(small, "slime", SILT_KIND_LIQUID, 1);
    REFUSED_WITH(small, silt_region_import(small, 0, 0, file.bytes, file.size), SILT_ERROR_LIMIT,
                 "particles");
    free(file.bytes);
    free(sand.bytes);
    silt_world_destroy(home);
    silt_world_destroy(coarse);
    silt_world_destroy(small);
}

Test(region, cut_or_damaged_region_and_a_snapshot_change_nothing)
{
    silt_world *world = diorama_at(5);
    const saved file = export_region(world, DIORAMA), snapshot = save(world);
    for (size_t i = 0; i < file.size; i += 1 + i / 20) {
        REFUSED_WITH(world, silt_region_import(world, 0, 0, file.bytes, i), SILT_ERROR_TRUNCATED,
                     "cut short");
        file.bytes[i] ^= 4;
        REFUSED_WITH(world, silt_region_import(world, 0, 0, file.bytes, file.size), SILT_ERROR_FORMAT,
                     "damaged");
        file.bytes[i] ^= 4;
    }
    REFUSED_WITH(world, silt_region_import(world, 0, 0, file.bytes, file.size - 1), SILT_ERROR_TRUNCATED,
                 "cut");
    REFUSED_WITH(world, silt_region_import(world, 0, 0, snapshot.bytes, snapshot.size), SILT_ERROR_FORMAT,
                 "a snapshot, not a region");
    free(file.bytes);
    free(snapshot.bytes);
    silt_world_destroy(world);
}
