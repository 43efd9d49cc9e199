// Active regions: what is outside them stands still, costs nothing and is not lost.
#include "game/support.h"
#include "state/twins.h"

#include <stdlib.h>
#include <string.h>

static void activate(silt_world *world, int32_t x, int32_t width)
{
    OK(silt_world_set_active_regions(world, &(silt_rect){x, 0, width, whole(world).height}, 1));
}

static uint64_t amount_of(const silt_world *world, uint32_t material, silt_rect rect)
{
    silt_tally carried;
    OK(silt_particles_count(world, rect, NULL, &carried));
    return carried.pixels[material] + (uint64_t)count_in(world, material, rect).count;
}

Test(active, everything_outside_stands_still_at_no_cost_and_flies_on_exactly_as_its_twin_did)
{
    silt_world *worlds[2];
    silt_body bodies[3];
    for (int i = 0; i < 2; i++) {
        silt_world *world = worlds[i] = new_world(512, 256);
        paint(world, SILT_SAND, 300, 10, 20, 20);
        OK(silt_particles_fill(world, (silt_rect){340, 10, 6, 6}, SILT_GRAVEL, (silt_vec){10, 0}, NULL));
        for (int form = 0; form < 3; form++) {
            silt_body_def def =
                of_type(form == 2 ? SILT_BODY_PROJECTILE : SILT_BODY_DYNAMIC, 380 + 40 * form, 30, 4);
            def.velocity = (silt_vec){20, -30};
            def.spin = 2;
            def.lifetime = 1;
            bodies[form] = add_either(world, def, form == 1);
        }
        run(world, 10);
    }
    silt_world *world = worlds[0];
    const uint64_t pixels = part_of(world, SILT_PART_TERRAIN);
    activate(world, 0, 200);
    for (int step = 0; step < 90; step++) {
        OK(silt_body_apply_force(world, bodies[step % 3], (silt_vec){1e4F, 0}, 0));
        run(world, 1);
    }
    run(world, 1);
    uint32_t phases;
    (void)silt_profile_get_phases(world, NULL, sizeof(silt_phase_time), 0, &phases);
    cr_assert(phases == 0 && silt_world_at_rest(world) && part_of(world, SILT_PART_TERRAIN) == pixels,
              "%u phases", phases);
    cr_assert(stats_of(world).particles == 9 && amount_of(world, SILT_GRAVEL, whole(world)) == 36);
    for (int form = 0; form < 3; form++) {
        const silt_body_state state = state_of(world, bodies[form]);
        cr_assert(state.frozen && !state.awake && state.previous_position.x == state.position.x &&
                  state.previous_angle == state.angle);
    }
    OK(silt_world_set_active_regions(world, NULL, 0));
    run(world, 20);
    run(worlds[1], 20);
    for (int form = 0; form < 3; form++) {
        const silt_body_state state = state_of(world, bodies[form]), twin = state_of(worlds[1], bodies[form]);
        cr_assert(!state.frozen && state.position.x == twin.position.x &&
                  state.position.y == twin.position.y && state.angle == twin.angle);
    }
    NEAR(count_in(world, SILT_SAND, whole(world)).y, count_in(worlds[1], SILT_SAND, whole(world)).y, 8);
    cr_assert_eq(part_of(world, SILT_PART_PARTICLES), part_of(worlds[1], SILT_PART_PARTICLES));
    silt_world_destroy(worlds[0]);
    silt_world_destroy(worlds[1]);
}

Test(active, water_and_sand_stop_at_the_border_come_to_rest_and_flow_on_when_it_moves)
{
    for (int form = 0; form < 3; form++) {
        silt_world *world = form == 0 ? new_cells(256, 128) : new_world(256, 128);
        const uint32_t material = form == 2 ? SILT_SAND : SILT_WATER;
        activate(world, 0, 128);
        if (form == 1)
            OK(silt_particles_fill(world, (silt_rect){40, 68, 60, 60}, material, (silt_vec){0, 0}, NULL));
        else
            paint(world, material, 68, 68, 60, 60);
        run_until_rest(world, 2000);
        const silt_rect beyond = {128, 0, 128, 128};
        cr_assert_leq(amount_of(world, material, beyond), form == 1 ? 36 : 0, "form %d: %d", form,
                      (int)amount_of(world, material, beyond));
        cr_assert_eq(amount_of(world, material, whole(world)), 3600);
        activate(world, 0, 256);
        run(world, 200);
        cr_assert_gt(amount_of(world, material, beyond), 500);
        cr_assert_eq(amount_of(world, material, whole(world)), 3600);
        silt_world_destroy(world);
    }
}

Test(active, joined_and_touching_bodies_stay_awake_with_an_active_one_and_sleepers_are_left_asleep)
{
    for (int is_shape = 0; is_shape < 2; is_shape++) {
        silt_world *world = new_world(512, 128);
        const silt_body sleeper = add_either(world, ball(400, 120, 8), is_shape);
        run(world, 60);
        silt_body row[6];
        for (int i = 0; i < 6; i++)
            row[i] = add_either(world, ball(110 + 16 * i, 120, 8), is_shape);
        const silt_body head = add_either(world, ball(100, 20, 4), is_shape),
                        tail = add_either(world, ball(250, 20, 4), is_shape);
        join(world, joint_of(SILT_JOINT_ROD, head, tail));
        const silt_body loner = add_either(world, ball(340, 20, 4), is_shape);
        activate(world, 0, 128);
        run(world, 15);
        cr_assert(state_of(world, row[5]).awake && state_of(world, loner).frozen &&
                  !state_of(world, sleeper).frozen);
        NEAR(position_of(world, tail).y, position_of(world, head).y, 1e-3);
        cr_assert(position_of(world, tail).y > 30 && position_of(world, loner).y == 20);
        activate(world, 320, 200);
        run(world, 2);
        cr_assert(state_of(world, row[0]).frozen && state_of(world, head).frozen &&
                  state_of(world, loner).awake && !state_of(world, sleeper).awake);
        silt_world_destroy(world);
    }
}

Test(active, a_frozen_shape_neither_burns_nor_rejoins_and_frozen_particles_are_drawn_and_drained)
{
    silt_world *world = new_world(256, 128);
    activate(world, 0, 64);
    silt_shape_def box;
    silt_shape_def_init(&box, sizeof box);
    box.material = SILT_EMBER;
    const silt_body_def def = ball(200, 40, 1);
    silt_body burning, piece;
    OK(silt_shape_create(world, &def, &box, &burning));
    paint(world, SILT_STONE, 140, 118, 10, 10);
    OK(silt_terrain_detach(world, (silt_rect){140, 118, 10, 10}, true, &piece));
    OK(silt_particles_fill(world, (silt_rect){140, 20, 16, 16}, SILT_WATER, (silt_vec){0, 0}, NULL));
    silt_shape_state before, after;
    OK(silt_shape_get(world, burning, &before, sizeof before));
    run(world, 200);
    OK(silt_shape_get(world, burning, &after, sizeof after));
    cr_assert(after.key == before.key && silt_body_exists(world, piece));

    const uint64_t hash = silt_world_hash(world);
    silt_view view;
    silt_view_init(&view, sizeof view, 1, 1);
    view.origin = (silt_point){148, 28};
    view.layers = SILT_DRAW_PARTICLES;
    uint8_t color[4] = {0};
    OK(silt_draw(world, &view, color, sizeof color));
    cr_assert(color[2] > 50 && silt_world_hash(world) == hash);
    silt_tally drained;
    OK(silt_particles_drain(world, whole(world), &drained));
    cr_assert(drained.pixels[SILT_WATER] == 256 && stats_of(world).particles == 0);

    activate(world, 0, 256);
    run(world, 200);
    cr_assert(!silt_body_exists(world, piece) &&
              count_of(world, SILT_SMOKE) + count_of(world, SILT_FIRE) > 0);
    silt_world_destroy(world);
}

static void play_with_moving_regions(silt_world *world, int steps)
{
    for (int i = 0; i < steps; i++) {
        const int32_t step = (int32_t)stats_of(world).step;
        const silt_rect regions[2] = {{step * 7 % SHOWCASE_WIDTH - 100, 0, 250, 500},
                                      {0, step * 3 % 300, 100, 100}};
        OK(silt_world_set_active_regions(world, regions, 2));
        play(world, 1);
    }
}

Test(active, the_showcase_under_moving_regions_is_the_same_on_threads_after_rollback_and_after_loading)
{
    silt_world *world = showcase_at(host_with(1, SILT_NO_BUDGET), 0), *twin = showcase_at(host_with(3, 1), 0);
    for (int round = 0; round < 8; round++) {
        const silt_checkpoint before = take(twin);
        play_with_moving_regions(twin, 9);
        OK(silt_checkpoint_restore(twin, before));
        play_with_moving_regions(twin, 15);
        play_with_moving_regions(world, 15);
        assert_same(world, twin);
        silt_world *loaded = copy_of(twin, host_with(2, SILT_NO_BUDGET));
        silt_world_destroy(twin);
        twin = loaded;
    }
    silt_world_destroy(world);
    silt_world_destroy(twin);
}

Test(active, regions_are_read_back_as_given_and_bad_ones_are_refused)
{
    silt_world *world = new_world(128, 128);
    silt_rect regions[2] = {{-5, 3, 10, 2000}, {7, 7, 0, 0}}, read[2];
    uint32_t count;
    OK(silt_world_set_active_regions(world, regions, 2));
    OK(silt_world_get_active_regions(world, read, 2, &count));
    cr_assert(count == 2 && memcmp(read, regions, sizeof read) == 0);
    REFUSED_WITH(world, silt_world_get_active_regions(world, read, 1, &count), SILT_ERROR_BUFFER, "2");
    regions[1].width = -1;
    REFUSED(world, silt_world_set_active_regions(world, regions, 2), "region 1");
    REFUSED(world, silt_world_set_active_regions(world, NULL, 1), "regions");
    REFUSED_WITH(world, silt_world_set_active_regions(world, regions, SILT_MAX_ACTIVE_REGIONS + 1),
                 SILT_ERROR_LIMIT, "256");
    silt_world_destroy(world);
}
