// Shapes that are dug, blasted, burnt and eaten.
#include "wreckage.h"

static silt_joint pin(silt_world *world, silt_body body, silt_vec offset)
{
    silt_joint_def def;
    silt_joint_def_init(&def, sizeof def, SILT_JOINT_ROPE);
    def.body = body;
    def.offset = offset;
    def.anchor = (silt_point){200, 10};
    silt_joint joint;
    OK(silt_joint_create(world, &def, &joint));
    return joint;
}

static void explode_at(silt_world *world, double x, double y, float radius)
{
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, (silt_point){x, y}, radius);
    OK(silt_explode(world, &blast, NULL, NULL, 0, 0, NULL));
}

Test(destruction, halves_of_a_spinning_plank_move_as_their_pixels_did)
{
    silt_world *world = new_weightless_world(400, 400);
    silt_body_def def = ball(200, 200, 4);
    def.velocity.x = 30;
    def.spin = 1;
    def.user_data = 7;
    const silt_body plank = add_slab(world, def, 100, 10, SILT_WOOD);
    dig_at(world, 200, 200, 8);
    silt_body_state halves[2];
    uint32_t count;
    OK(silt_bodies_get_all(world, halves, sizeof *halves, 2, &count));
    cr_assert_eq(count, 2);
    for (int i = 0; i < 2; i++) {
        NEAR(fabs(halves[i].position.x - 200), 28.7, 0.3);
        NEAR(halves[i].velocity.x, 30, 1e-3);
        NEAR(halves[i].velocity.y, halves[i].position.x - 200, 1e-3);
        NEAR(halves[i].spin, 1, 1e-6);
    }
    silt_event event = {0};
    cr_assert_eq(run_counting(world, 3, SILT_EVENT_SPLIT, &event), 1);
    cr_assert(event.other == plank && event.body != plank && event.user_data == 7);
    silt_world_destroy(world);
}

Test(destruction, pieces_take_the_next_numbers)
{
    silt_world *world = new_weightless_world(400, 400);
    add_slab(world, ball(200, 200, 4), 100, 10, SILT_WOOD);
    OK(silt_world_set_next_piece_number(world, 50));
    dig_at(world, 200, 200, 8);
    silt_event event = {0};
    run_counting(world, 1, SILT_EVENT_SPLIT, &event);
    cr_assert(event.user_data == 50 && silt_world_next_piece_number(world) == 51);
    silt_world_destroy(world);
}

Test(destruction, joints_go_with_their_pieces_and_break_with_their_pixels)
{
    silt_world *world = new_weightless_world(400, 400);
    const silt_body plank = add_slab(world, ball(200, 200, 4), 100, 10, SILT_WOOD);
    const silt_joint left = pin(world, plank, (silt_vec){-45, 0}),
                     right = pin(world, plank, (silt_vec){45, -8});
    const silt_joint middle = pin(world, plank, (silt_vec){20, 0});
    dig_at(world, 220, 200, 8);
    silt_joint_def def;
    silt_joint_state state;
    OK(silt_joint_get_def(world, left, &def, sizeof def));
    OK(silt_joint_get(world, left, &state, sizeof state));
    cr_assert_eq(def.body, plank);
    NEAR(state.from.x, 155, 1e-3);
    OK(silt_joint_get_def(world, right, &def, sizeof def));
    OK(silt_joint_get(world, right, &state, sizeof state));
    cr_assert(def.body != plank && state_of(world, def.body).position.x > 230);
    NEAR(state.from.x, 245, 1e-3);
    NEAR(state.from.y, 192, 1e-3);
    silt_event event = {0};
    cr_assert_eq(run_counting(world, 1, SILT_EVENT_JOINT_BROKEN, &event), 1);
    cr_assert(event.joint == middle && !silt_joint_exists(world, middle));
    silt_world_destroy(world);
}

Test(destruction, a_crumb_becomes_debris_and_a_shape_that_is_gone_is_reported)
{
    silt_world *world = new_weightless_world(400, 400);
    const silt_body stick = add_slab(world, ball(200, 200.5, 4), 40, 1, SILT_WOOD);
    dig_at(world, 214, 200.5, 1);
    cr_assert(count_in_particles(world, SILT_WOOD) == 5 && count_in_shapes(world, SILT_WOOD) == 33);
    dig_at(world, 200, 200, 30);
    silt_event event = {0};
    cr_assert_eq(run_counting(world, 1, SILT_EVENT_DESTROYED, &event), 1);
    cr_assert(event.body == stick && !silt_body_exists(world, stick));
    silt_world_destroy(world);
}

Test(destruction, steel_walkers_and_painted_shapes_stay_whole)
{
    silt_world *world = new_weightless_world(400, 400);
    silt_body_def walker = ball(100, 200, 4);
    walker.type = SILT_BODY_WALKER;
    add_slab(world, walker, 10, 20, SILT_WOOD);
    add_slab(world, ball(200, 200, 4), 10, 20, SILT_STEEL);
    dig_at(world, 150, 200, 100);
    add_slab(world, ball(300, 200, 4), 10, 20, SILT_DIRT);
    paint(world, SILT_AIR, 0, 0, 400, 400);
    cr_assert(count_in_shapes(world, SILT_WOOD) == 200 && count_in_shapes(world, SILT_STEEL) == 200);
    cr_assert_eq(count_in_shapes(world, SILT_DIRT), 200);
    silt_world_destroy(world);
}

Test(destruction, a_blast_counts_what_it_takes_and_throws_its_share)
{
    silt_world *world = new_weightless_world(400, 400);
    silt_body_def def = ball(200, 200, 4);
    def.angle = 0.7F;
    add_slab(world, def, 150, 100, SILT_DIRT);
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, (silt_point){200, 200}, 30);
    silt_tally removed;
    OK(silt_explode(world, &blast, &removed, NULL, 0, 0, NULL));
    cr_assert_eq((int)removed.pixels[SILT_DIRT] + count_in_shapes(world, SILT_DIRT), 15000);
    NEAR((double)removed.pixels[SILT_DIRT], M_PI * 30 * 30, 20);
    NEAR(count_in_particles(world, SILT_DIRT), 0.3 * M_PI * 30 * 30, 100);
    silt_world_destroy(world);
}

Test(destruction, a_blast_pushes_a_shape_along_a_line_through_its_own_centre)
{
    silt_world *world = new_weightless_world(400, 400);
    const silt_body beam = add_slab(world, ball(200, 200, 4), 200, 6, SILT_STEEL);
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, (silt_point){260, 215}, 15);
    silt_blast_hit hit;
    uint32_t count;
    OK(silt_explode(world, &blast, NULL, &hit, sizeof hit, 1, &count));
    silt_mass mass;
    OK(silt_body_get_mass(world, beam, &mass, sizeof mass));
    const silt_body_state state = state_of(world, beam);
    cr_assert(count == 1 && hit.body == beam && hit.impulse.y < 0);
    NEAR(hit.exposure, 1 - 12.0 / 30, 1e-3);
    NEAR(state.velocity.x, 0, 1e-3);
    NEAR(state.velocity.y * mass.mass / hit.impulse.y, 1, 1e-3);
    NEAR(state.spin * mass.inertia / (60 * hit.impulse.y), 1, 1e-3);
    silt_world_destroy(world);
}

Test(destruction, a_crate_of_gunpowder_goes_off_from_end_to_end)
{
    for (int by_fire = 0; by_fire < 2; by_fire++) {
        silt_world *world = new_weightless_world(400, 400);
        silt_body_def def = ball(200, 200, 4);
        def.type = SILT_BODY_STATIC;
        add_slab(world, def, 120, 8, SILT_GUNPOWDER);
        paint(world, SILT_DIRT, 230, 207, 20, 2);
        if (by_fire)
            paint(world, SILT_FIRE, 136, 190, 4, 20);
        else
            explode_at(world, 138, 200, 5);
        run(world, 60);
        cr_assert_lt(count_in_shapes(world, SILT_GUNPOWDER), 100, "by fire: %d", by_fire);
        cr_assert_lt(count_in(world, SILT_DIRT, (silt_rect){230, 207, 20, 2}).count, 30);
        silt_world_destroy(world);
    }
}

Test(destruction, fire_eats_a_wooden_crate_and_spreads_from_it)
{
    const silt_world_config config = config_for(200, 120);
    silt_world *world = floored_world(&config, 1);
    add_slab(world, ball(100, 100, 4), 20, 20, SILT_WOOD);
    paint(world, SILT_WOOD, 90, 80, 20, 3);
    paint(world, SILT_EMBER, 87, 104, 3, 6);
    run(world, 900);
    cr_assert_lt(count_everywhere(world, SILT_WOOD), 20);
    silt_world_destroy(world);
}

Test(destruction, each_pixel_of_acid_eats_one_of_a_shape_in_either_form)
{
    for (uint32_t as_particles = 0; as_particles < 2; as_particles++) {
        silt_world_config config = config_for(60, 80);
        config.splash = config.settle = config.crumb_size = 0;
        silt_world *world = floored_world(&config, 1);
        silt_body_def def = ball(30, 55, 4);
        def.type = SILT_BODY_STATIC;
        add_slab(world, def, 60, 30, SILT_STONE);
        if (as_particles)
            OK(silt_particles_fill(world, (silt_rect){20, 30, 20, 8}, SILT_ACID, (silt_vec){0, 0}, NULL));
        else
            paint(world, SILT_ACID, 20, 30, 20, 8);
        run(world, 600);
        const int spent = 160 - count_everywhere(world, SILT_ACID);
        cr_assert_gt(spent, 140, "as particles: %u", as_particles);
        cr_assert_eq(1800 - count_everywhere(world, SILT_STONE), spent);
        silt_world_destroy(world);
    }
}

Test(destruction, ice_that_melts_leaves_its_water)
{
    silt_world_config config = config_for(120, 100);
    silt_world *world = floored_world(&config, 1);
    add_slab(world, ball(60, 80, 4), 20, 20, SILT_ICE);
    for (int step = 0; step < 120; step++) {
        silt_brush flame;
        silt_brush_init(&flame, sizeof flame, SILT_FIRE);
        flame.only_air = 1;
        OK(silt_terrain_paint_rect(world, (silt_rect){50, 66, 20, 4}, &flame));
        run(world, 1);
    }
    const int melted = 400 - count_everywhere(world, SILT_ICE);
    cr_assert_gt(melted, 5);
    cr_assert_eq(count_everywhere(world, SILT_WATER), melted);
    silt_world_destroy(world);
}
