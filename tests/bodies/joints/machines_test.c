// Hinges, welds, sliders, wheels and grabs, checked against mechanics.
#include "support/twin.h"

#include <stdlib.h>

// A box that collides with no other body.
static silt_body add_bar(silt_world *world, silt_body_def def, int32_t width, int32_t height, float density)
{
    silt_shape_def shape;
    silt_shape_def_init(&shape, sizeof shape);
    shape.width = width;
    shape.height = height;
    shape.density = density;
    def.mask = 0;
    silt_body body;
    OK(silt_shape_create(world, &def, &shape, &body));
    return body;
}

static silt_joint_def joint_at(uint32_t kind, silt_body body, silt_body other, double x, double y)
{
    silt_joint_def def = joint_of(kind, body, other);
    def.placement = SILT_PLACE_AT_ANCHOR;
    def.anchor = (silt_point){x, y};
    return def;
}

static silt_joint_state joint_state(const silt_world *world, silt_joint joint)
{
    silt_joint_state state;
    OK(silt_joint_get(world, joint, &state, sizeof state));
    return state;
}

static double gap_of(const silt_world *world, silt_joint joint)
{
    return distance(joint_state(world, joint).from, joint_state(world, joint).to);
}

static silt_mass mass_of(const silt_world *world, silt_body body)
{
    silt_mass mass;
    OK(silt_body_get_mass(world, body, &mass, sizeof mass));
    return mass;
}

static double energy_of(const silt_world *world, const silt_body *bodies, int count, double gravity)
{
    double energy = 0;
    for (int i = 0; i < count; i++) {
        const silt_body_state state = state_of(world, bodies[i]);
        const silt_mass mass = mass_of(world, bodies[i]);
        energy += mass.mass * (pow(speed_of(state), 2) / 2 - gravity * state.position.y) +
                  mass.inertia * pow(state.spin, 2) / 2;
    }
    return energy;
}

enum {
    LINKS = 20
};

typedef struct chain {
    silt_body bodies[LINKS];
    silt_joint joints[LINKS];
} chain;

// It starts level, from (x, 100) rightward, and its last link is `ratio` times as heavy as the others.
static chain add_chain(silt_world *world, double x, float ratio, float damping)
{
    chain chain;
    for (int i = 0; i < LINKS; i++) {
        silt_body_def def = ball(x + 6 + 12 * i, 100, 1);
        def.damping = def.spin_damping = damping;
        chain.bodies[i] = add_bar(world, def, 12, 4, i == LINKS - 1 ? ratio : 1);
        chain.joints[i] = join(
            world, joint_at(SILT_JOINT_HINGE, chain.bodies[i], i ? chain.bodies[i - 1] : 0, x + 12 * i, 100));
    }
    return chain;
}

Test(machines, a_hinged_bar_keeps_its_energy_for_half_a_minute)
{
    silt_world *world = new_world(600, 400);
    const silt_body bar = add_bar(world, ball(350, 150, 1), 100, 6, 1);
    const silt_joint hinge = join(world, joint_at(SILT_JOINT_HINGE, bar, 0, 300, 150));
    const double start = energy_of(world, &bar, 1, GRAVITY);
    run(world, 30 * RATE);
    NEAR((energy_of(world, &bar, 1, GRAVITY) - start) / (600 * GRAVITY * 50), 0, 0.05);
    NEAR(gap_of(world, hinge), 0, 0.01);
    silt_world_destroy(world);
}

Test(machines, a_swinging_chain_holds_a_hundred_times_a_link_and_gains_no_energy)
{
    for (int ratio = 1; ratio <= 100; ratio *= 10) {
        silt_world *world = new_world(800, 600);
        const chain chain = add_chain(world, 400, (float)ratio, 0);
        const double start = energy_of(world, chain.bodies, LINKS, GRAVITY);
        const double drop = 48 * GRAVITY * 12 * LINKS * (ratio + LINKS / 2.0);
        double gain = 0, gap = 0;
        for (int step = 0; step < 15 * RATE; step++) {
            run(world, 1);
            gain = fmax(gain, energy_of(world, chain.bodies, LINKS, GRAVITY) - start);
            for (int i = 0; i < LINKS; i++)
                gap = fmax(gap, gap_of(world, chain.joints[i]));
        }
        cr_expect_lt(gain / drop, 0.01, "at a ratio of %d it gained %g", ratio, gain / drop);
        cr_expect_lt(gap, 0.5, "at a ratio of %d a hinge opened %g px", ratio, gap);
        silt_world_destroy(world);
    }
}

Test(machines, a_damped_chain_sleeps_at_its_length_and_reports_its_weight)
{
    silt_world *world = new_world(800, 600);
    const chain chain = add_chain(world, 400, 100, 2);
    run_until_rest(world, 30 * RATE);
    NEAR(position_of(world, chain.bodies[LINKS - 1]).y, 100 + 12 * LINKS - 6, 0.5);
    NEAR(joint_state(world, chain.joints[0]).force / (48 * (99 + LINKS) * GRAVITY), 1, 0.02);
    silt_world_destroy(world);
}

Test(machines, a_taut_bridge_with_a_heavy_plank_sleeps_and_falls_when_its_pixel_is_dug)
{
    silt_world *world = new_world(800, 600);
    paint(world, SILT_STONE, 440, 95, 10, 10);
    const chain chain = add_chain(world, 200, 1, 1);
    silt_body_def heavy = ball(326, 110, 1);
    heavy.damping = heavy.spin_damping = 1;
    const silt_body load = add_bar(world, heavy, 12, 4, 100);
    join(world, joint_of(SILT_JOINT_WELD, load, chain.bodies[10]));
    silt_joint_def def = joint_at(SILT_JOINT_HINGE, chain.bodies[LINKS - 1], 0, 440, 100);
    def.needs_terrain = 1;
    const silt_joint post = join(world, def);
    run_until_rest(world, 20 * RATE);
    NEAR(position_of(world, chain.bodies[10]).y, 110, 10);
    paint(world, SILT_AIR, 440, 100, 1, 1);
    const event_log log = run_logging(world, RATE, SILT_EVENT_JOINT_BROKEN);
    cr_assert(log.count == 1 && log.events[0].joint == post);
    cr_assert_gt(position_of(world, load).y, 180);
    silt_world_destroy(world);
}

Test(machines, a_sleeping_rope_lets_go_of_distant_terrain_and_again_after_a_rollback)
{
    silt_world *world = new_world(400, 600);
    paint(world, SILT_STONE, 190, 10, 20, 10);
    silt_joint_def def = joint_of(SILT_JOINT_ROPE, add(world, ball(200, 300, 5)), 0);
    def.anchor = (silt_point){200, 15};
    def.needs_terrain = 1;
    const silt_joint rope = join(world, def);
    run_until_rest(world, 3 * RATE);
    silt_checkpoint checkpoint;
    OK(silt_checkpoint_take(world, &checkpoint));
    for (int trial = 0; trial < 2; trial++) {
        paint(world, SILT_AIR, 190, 10, 20, 10);
        cr_assert_eq(run_logging(world, 2, SILT_EVENT_JOINT_BROKEN).count, 1);
        // A joint that comes and goes makes the world list those that need terrain again, without the rope.
        paint(world, SILT_STONE, 190, 10, 20, 10);
        OK(silt_joint_destroy(world, join(world, def)));
        run(world, 1);
        OK(silt_checkpoint_restore(world, checkpoint));
        cr_assert(silt_joint_exists(world, rope));
    }
    silt_world_destroy(world);
}

Test(machines, a_weld_holds_out_a_heavy_load_and_breaks_under_more_than_its_torque)
{
    for (int weak = 0; weak < 2; weak++) {
        silt_world *world = new_world(600, 400);
        const silt_body wall = add_bar(world, of_type(SILT_BODY_STATIC, 90, 100, 1), 20, 20, 1);
        const silt_body arm = add_bar(world, ball(120, 100, 1), 40, 10, 1);
        const silt_body load = add_bar(world, ball(160, 100, 1), 40, 10, 100);
        const double torque = 400 * GRAVITY * (20 + 100 * 60);
        silt_joint_def def = joint_at(SILT_JOINT_WELD, arm, wall, 100, 100);
        def.break_torque = (float)(torque * (weak ? 0.9 : 2));
        const silt_joint root = join(world, def);
        join(world, joint_at(SILT_JOINT_WELD, load, arm, 140, 100));
        run(world, 2 * RATE);
        cr_assert_eq(silt_joint_exists(world, root), !weak);
        if (!weak) {
            NEAR(position_of(world, load).y, 100, 1);
            NEAR(joint_state(world, root).torque / torque, -1, 0.02);
            cr_assert_eq(stats_of(world).awake_bodies, 0);
        }
        silt_world_destroy(world);
    }
}

Test(machines, a_door_stops_at_each_limit_and_its_motor_lets_it_sleep_there)
{
    silt_world *world = new_world(600, 400);
    const silt_body door = add_bar(world, ball(330, 200, 1), 60, 4, 1);
    silt_joint_def def = joint_at(SILT_JOINT_HINGE, door, 0, 300, 200);
    def.limited = 1;
    def.lower = -4;
    def.upper = 0.5F;
    const silt_joint hinge = join(world, def);
    for (int step = 0; step < 2 * RATE; step++) {
        run(world, 1);
        cr_assert_lt(joint_state(world, hinge).angle, 0.505);
    }
    NEAR(joint_state(world, hinge).angle, 0.5, 0.005);
    cr_assert_eq(stats_of(world).awake_bodies, 0);
    OK(silt_joint_set_motor(world, hinge, -2, SILT_MAX_FORCE));
    run(world, RATE);
    NEAR(joint_state(world, hinge).angle, -1.5, 0.02);
    run_until_rest(world, 4 * RATE);
    NEAR(joint_state(world, hinge).angle, -4, 0.005);
    silt_world_destroy(world);
}

Test(machines, a_piston_lifts_a_heavy_load_only_with_enough_force)
{
    silt_world *world = new_world(600, 400);
    const silt_body rod = add_bar(world, ball(300, 300, 1), 4, 20, 1);
    const silt_body load = add_bar(world, ball(310, 280, 1), 20, 4, 100);
    join(world, joint_of(SILT_JOINT_WELD, load, rod));
    silt_joint_def def = joint_of(SILT_JOINT_SLIDER, rod, 0);
    def.axis = (silt_vec){3, -4};
    def.limited = 1;
    def.upper = 100;
    const silt_joint piston = join(world, def);
    const double force = 80 * 101 * GRAVITY * 0.8;
    OK(silt_joint_set_motor(world, piston, 50, (float)(0.9 * force)));
    run(world, RATE);
    NEAR(joint_state(world, piston).translation, 0, 0.1);
    OK(silt_joint_set_motor(world, piston, 50, (float)(2 * force)));
    run(world, RATE);
    NEAR(speed_of(state_of(world, rod)), 50, 0.5);
    run_until_rest(world, 4 * RATE);
    NEAR(distance(position_of(world, rod), (silt_point){360, 220}), 0, 0.2);
    NEAR(state_of(world, load).angle, 0, 0.02);
    silt_world_destroy(world);
}

Test(machines, a_bead_on_a_free_spinning_bar_keeps_energy_and_its_track)
{
    silt_world *world = new_weightless_world(2000, 2000);
    silt_body_def bar = ball(1000, 1000, 1), bead = ball(1020, 1000, 4);
    bar.spin = bead.spin = 3;
    bead.velocity.y = 60;
    const silt_body bodies[] = {add_bar(world, bar, 100, 6, 1), add(world, bead)};
    const silt_joint slider = join(world, joint_of(SILT_JOINT_SLIDER, bodies[1], bodies[0]));
    const double start = energy_of(world, bodies, 2, 0);
    run(world, 2 * RATE);
    NEAR(energy_of(world, bodies, 2, 0) / start, 1, 0.02);
    cr_assert_gt(joint_state(world, slider).translation, 100);
    NEAR(gap_of(world, slider), joint_state(world, slider).translation, 0.01);
    NEAR(joint_state(world, slider).angle, 0, 0.001);
    silt_world_destroy(world);
}

Test(machines, a_heavy_car_drives_over_rough_ground_and_sleeps_on_its_brakes)
{
    silt_world *world = new_world(1200, 400);
    uint64_t random = 5;
    for (int32_t x = 0; x < 1200; x += 6)
        paint(world, SILT_STONE, x, 340 - x / 16 + pick(&random, 0, 2), 6, 200);
    const silt_body chassis = add_bar(world, ball(100, 290, 1), 50, 8, 75);
    silt_joint wheels[2];
    for (int i = 0; i < 2; i++) {
        silt_body_def wheel = ball(70 + 60 * i, 320, 10);
        wheel.friction = 2;
        wheels[i] = join(world, joint_of(SILT_JOINT_WHEEL, add(world, wheel), chassis));
        OK(silt_joint_set_motor(world, wheels[i], 0, 3e7F));
    }
    run_until_rest(world, 10 * RATE);
    const double sag = -joint_state(world, wheels[0]).translation - joint_state(world, wheels[1]).translation;
    NEAR(sag, GRAVITY / pow(2 * M_PI * 2, 2), 0.5);
    for (int i = 0; i < 2; i++)
        OK(silt_joint_set_motor(world, wheels[i], 8, 3e7F));
    run(world, 10 * RATE);
    NEAR(position_of(world, chassis).x, 100 + 10 * 8 * 10, 150);
    NEAR(state_of(world, chassis).angle, 0, 0.3);
    for (int i = 0; i < 2; i++)
        OK(silt_joint_set_motor(world, wheels[i], 0, 3e7F));
    run_until_rest(world, 10 * RATE);
    silt_world_destroy(world);
}

Test(machines, a_kinematic_body_carries_what_is_welded_to_it)
{
    silt_world *world = new_world(600, 400);
    silt_body_def def = of_type(SILT_BODY_KINEMATIC, 200, 200, 10);
    def.velocity.x = 30;
    def.spin = 1;
    const silt_body hub = add(world, def), blade = add(world, ball(250, 200, 5));
    join(world, joint_of(SILT_JOINT_WELD, blade, hub));
    run(world, 2 * RATE);
    NEAR(distance(position_of(world, blade), (silt_point){260 + 50 * cos(2), 200 + 50 * sin(2)}), 0, 0.1);
    silt_world_destroy(world);
}

Test(machines, a_grab_carries_a_bar_by_its_end_unless_it_is_too_weak)
{
    for (int weak = 0; weak < 2; weak++) {
        silt_world *world = new_world(600, 600);
        const silt_body bar = add_bar(world, ball(300, 200, 1), 40, 4, 1);
        silt_joint_def def = joint_at(SILT_JOINT_GRAB, bar, 0, 280, 200);
        def.motor_torque = (float)(160 * GRAVITY * (weak ? 0.5 : 10));
        OK(silt_joint_set_anchor(world, join(world, def), (silt_point){200, 100}));
        run(world, weak ? RATE : 8 * RATE);
        NEAR(position_of(world, bar).y, weak ? 200 + GRAVITY / 4 : 120, 2);
        silt_world_destroy(world);
    }
}

Test(machines, joined_bodies_collide_as_their_kind_or_their_definition_says)
{
    for (uint32_t trial = 0; trial < 6; trial++) {
        silt_world *world = new_weightless_world(600, 200);
        silt_body_def mover = ball(200, 100, 5);
        mover.velocity.x = 100;
        silt_joint_def def = joint_of(trial % 2 ? SILT_JOINT_SLIDER : SILT_JOINT_ROPE, add(world, mover),
                                      add(world, of_type(SILT_BODY_STATIC, 250, 100, 5)));
        def.collide = trial / 2;
        join(world, def);
        run(world, RATE);
        const bool collides = def.collide == SILT_COLLIDE_YES || trial == 0;
        cr_assert_eq(position_of(world, def.body).x < 250, collides, "trial %u", trial);
        silt_world_destroy(world);
    }
}

// Returns the last knot of a square net that hangs by its top row.
static silt_body add_net(silt_world *world, int side)
{
    silt_body *knots = calloc((size_t)side * (size_t)side, sizeof *knots);
    for (int i = 0; i < side * side; i++) {
        const int column = i % side, row = i / side;
        knots[i] = add(world, ball(100 + 10 * column, 100 + 10 * row, 4));
        join(world, joint_of(SILT_JOINT_WELD, knots[i], row > 0 ? knots[i - side] : 0));
        if (column > 0)
            join(world, joint_of(SILT_JOINT_WELD, knots[i], knots[i - 1]));
    }
    const silt_body last = knots[side * side - 1];
    free(knots);
    return last;
}

Test(machines, a_welded_net_keeps_its_form)
{
    silt_world *world = new_world(600, 600);
    const silt_body last = add_net(world, 14);
    run_until_rest(world, 5 * RATE);
    NEAR(distance(position_of(world, last), (silt_point){230, 230}), 0, 0.2);
    silt_world_destroy(world);
}

Test(machines, a_net_too_dense_to_solve_exactly_holds)
{
    silt_world *world = new_world(600, 600);
    const silt_body last = add_net(world, 26);
    for (int step = 0; step < 2 * RATE; step++) {
        run(world, 1);
        NEAR(distance(position_of(world, last), (silt_point){350, 350}), 0, 15);
    }
    silt_world_destroy(world);
}

Test(machines, a_hub_holds_a_hundred_spokes_of_any_rigid_kind)
{
    enum {
        SPOKES = 100
    };
    static const uint32_t KINDS[] = {SILT_JOINT_WELD, SILT_JOINT_HINGE, SILT_JOINT_ROD, SILT_JOINT_ROPE};
    for (size_t kind = 0; kind < LENGTH(KINDS); kind++) {
        silt_world *world = new_world(400, 400);
        const silt_body hub = add_bar(world, ball(200, 200, 1), 6, 6, 1);
        join(world, joint_of(SILT_JOINT_HINGE, hub, 0));
        silt_body spokes[SPOKES];
        for (int i = 0; i < SPOKES; i++) {
            silt_body_def def = ball(200 + 40 * cos(i), 200 + 40 * sin(i), 4);
            def.mask = 0;
            def.velocity.x = (float)(i % 3 * 20);
            spokes[i] = add(world, def);
            join(world, joint_of(KINDS[kind], spokes[i], hub));
        }
        for (int step = 0; step < 2 * RATE; step++) {
            run(world, 1);
            for (int i = 0; i < SPOKES; i++)
                cr_assert_lt(distance(position_of(world, spokes[i]), (silt_point){200, 200}), 40.2, "kind %u",
                             KINDS[kind]);
        }
        silt_world_destroy(world);
    }
}

Test(machines, many_chains_give_the_same_bits_on_any_thread_count_and_after_a_snapshot)
{
    uint64_t hashes[2];
    for (uint32_t trial = 0; trial < 2; trial++) {
        const silt_world_config config = config_for(3000, 600);
        silt_world *world = world_from(&config, trial ? 4 : 1);
        for (int i = 0; i < 8; i++)
            add_chain(world, 300 + 300 * i, (float)(1 + 10 * i), 0);
        run(world, 40);
        if (!trial) {
            const size_t capacity = 1 << 20;
            char *bytes = malloc(capacity);
            size_t size;
            OK(silt_snapshot_save(world, bytes, capacity, &size));
            silt_world_destroy(world);
            OK(silt_snapshot_load(bytes, size, NULL, &world));
            free(bytes);
        }
        run(world, 40);
        hashes[trial] = silt_world_hash(world);
        silt_world_destroy(world);
    }
    cr_assert_eq(hashes[0], hashes[1]);
}

Test(machines, a_joint_that_makes_no_sense_is_refused_with_its_cause)
{
    silt_world *world = new_world(9000, 200);
    const silt_body body = add(world, ball(50, 50, 5)), other = add(world, ball(80, 50, 5));
    const silt_body post = add(world, of_type(SILT_BODY_STATIC, 20, 50, 5));
    const silt_joint weld = join(world, joint_of(SILT_JOINT_WELD, body, other));
    REFUSED(world, silt_joint_set_motor(world, weld, 1, 1), "not a motor");
    REFUSED(world, silt_joint_set_anchor(world, weld, (silt_point){1, 1}), "second body");
#define REFUSED_AFTER(kind, change, word)                                                                    \
    do {                                                                                                     \
        silt_joint_def def = joint_at(kind, body, 0, 50, 50);                                                \
        (void)(change);                                                                                      \
        REFUSED(world, silt_joint_create(world, &def, NULL), word);                                          \
    } while (0)
    REFUSED_AFTER(SILT_JOINT_WELD, def.limited = 1, "a weld cannot have limits");
    REFUSED_AFTER(SILT_JOINT_ROPE, def.motorized = 1, "a rope cannot have a motor");
    REFUSED_AFTER(SILT_JOINT_HINGE, def.lower = 1, "above the upper");
    REFUSED_AFTER(SILT_JOINT_HINGE, def.upper = 6.2F, "radians apart");
    REFUSED_AFTER(SILT_JOINT_SLIDER, def.axis.x = 0, "no direction");
    REFUSED_AFTER(SILT_JOINT_HINGE, def.body = post, "needs a dynamic body");
    REFUSED_AFTER(SILT_JOINT_HINGE, def.anchor.x = 8000, "from the centre");
    REFUSED_AFTER(SILT_JOINT_HINGE, def.needs_terrain = 1, "(50, 50) is not solid");
    REFUSED_AFTER(SILT_JOINT_HINGE, def.placement = SILT_PLACE_AT_BODY, "would ignore the anchor");
    REFUSED_AFTER(SILT_JOINT_GRAB, def.other = other, "second body");
    silt_world_destroy(world);
}
