// Bad arguments and stale ids, which must be named and change nothing.
#include "support/twin.h"

static const silt_point HERE = {50, 50};

static void refuse_queries(silt_world *world, float wild)
{
    const silt_point nowhere = {50, wild};
    silt_ray rays[2];
    silt_hit hits[2];
    silt_ray_init(&rays[0], sizeof *rays, HERE, HERE);
    silt_ray_init(&rays[1], sizeof *rays, HERE, nowhere);
    REFUSED(world, silt_cast_batch(world, rays, sizeof *rays, 2, hits, sizeof *hits), "ray 1: to");
    rays[0].radius = wild;
    REFUSED(world, silt_cast(world, rays, hits, sizeof *hits), "radius");

    silt_body body;
    silt_point place;
    uint32_t count;
    bool found;
    REFUSED(world, silt_query_circle(world, nowhere, 1, 1, &body, 1, &count), "center");
    REFUSED(world, silt_query_circle(world, HERE, wild, 1, &body, 1, &count), "radius");
    REFUSED(world, silt_query_pairs(world, wild, 1, NULL, 0, 0, &count), "gap");
    REFUSED(world, silt_query_nearest(world, nowhere, 1, 1, 0, &body), "at");
    REFUSED(world, silt_query_nearest(world, HERE, wild, 1, 0, &body), "range");
    REFUSED(world, silt_query_material(world, nowhere, &count), "at");
    REFUSED(world, silt_query_free_place(world, nowhere, 1, 1, 1, &place, &found), "at");
    REFUSED(world, silt_query_free_place(world, HERE, wild, 1, 1, &place, &found), "radius");
    REFUSED(world, silt_query_free_place(world, HERE, 1, wild, 1, &place, &found), "range");
    REFUSED(world, silt_query_pushes(world, HERE, wild, NULL, 0, 0, &count), "radius");

    silt_targeting rules;
    silt_targeting_init(&rules, sizeof rules, 1);
    const silt_seeker seekers[] = {{nowhere, 0, 1, 1}, {HERE, 0, wild, 1}, {HERE, 0, 1, wild}};
    for (size_t i = 0; i < LENGTH(seekers); i++)
        REFUSED(world, silt_find_targets(world, &rules, &seekers[i], sizeof *seekers, 1, &body), "seeker 0");
}

static void refuse_joints(silt_world *world, silt_body body, silt_joint motor, float wild)
{
    silt_joint_def def;
    float *const fields[] = {&def.offset.x, &def.other_offset.y, &def.length,      &def.break_force,
                             &def.hertz,    &def.damping_ratio,  &def.motor_speed, &def.motor_torque};
    for (size_t i = 0; i < LENGTH(fields); i++) {
        def = joint_of(SILT_JOINT_SPRING, body, 0);
        *fields[i] = wild;
        REFUSED(world, silt_joint_create(world, &def, NULL), "not from");
        REFUSED(world, silt_joint_set_def(world, motor, &def), "not from");
    }
    def.anchor.x = wild;
    REFUSED(world, silt_joint_create(world, &def, NULL), "anchor");
    REFUSED(world, silt_joint_set_length(world, motor, wild), "length");
    REFUSED(world, silt_joint_set_motor(world, motor, 1, wild), "torque");
}

Test(arguments, wild_numbers_are_refused)
{
    silt_world *world = new_world(100, 100);
    const silt_body walker = add(world, of_type(SILT_BODY_WALKER, 20, 20, 4));
    const silt_body lift = add(world, of_type(SILT_BODY_KINEMATIC, 70, 20, 4));
    const silt_joint motor = join(world, joint_of(SILT_JOINT_MOTOR, walker, 0));
    for (size_t i = 0; i < LENGTH(WILD); i++) {
        refuse_queries(world, WILD[i]);
        refuse_joints(world, walker, motor, WILD[i]);
        REFUSED(world, silt_walker_walk(world, walker, WILD[i]), "speed");
        REFUSED(world, silt_walker_jump(world, walker, WILD[i]), "speed");
        REFUSED(world, silt_body_set_route(world, lift, &HERE, 1, WILD[i], 0), "speed");
        REFUSED(world, silt_body_set_route(world, lift, &(silt_point){WILD[i], 1}, 1, 1, 0), "point");
        silt_gait gait;
        silt_gait_init(&gait, sizeof gait);
        gait.slope_limit = WILD[i];
        REFUSED(world, silt_walker_set_gait(world, walker, &gait), "slope_limit");
        silt_body_def shot = shot_from(9, 9, 0, 0);
        shot.lifetime = WILD[i];
        REFUSED(world, silt_body_create(world, &shot, NULL), "lifetime");
    }
    run(world, 1);
    silt_world_destroy(world);
}

#define STALE(world, call) REFUSED_WITH(world, call, SILT_ERROR_STALE, "does not exist")

Test(arguments, stale_ids_are_refused_after_their_slots_are_used_again)
{
    silt_world *world = new_world(100, 100);
    const silt_body old = add(world, of_type(SILT_BODY_WALKER, 20, 20, 4));
    const silt_joint cut = hang(world, SILT_JOINT_ROPE, old, 20, 5);
    OK(silt_body_destroy(world, old));
    hang(world, SILT_JOINT_ROPE, add(world, of_type(SILT_BODY_WALKER, 20, 20, 4)), 20, 5);

    silt_joint_def def = joint_of(SILT_JOINT_ROD, old, 0);
    silt_body found;
    float depth;
    STALE(world, silt_joint_create(world, &def, NULL));
    STALE(world, silt_joint_destroy(world, cut));
    STALE(world, silt_joint_destroy(world, 0));
    STALE(world, silt_joint_get_def(world, cut, &def, sizeof def));
    STALE(world, silt_joint_set_length(world, cut, 1));
    STALE(world, silt_walker_walk(world, old, 1));
    STALE(world, silt_body_set_route(world, old, &HERE, 1, 1, 0));
    STALE(world, silt_query_depth(world, old, &depth));
    STALE(world, silt_query_nearest(world, HERE, 9, 1, old, &found));
    silt_targeting rules;
    silt_targeting_init(&rules, sizeof rules, 1);
    STALE(world,
          silt_find_targets(world, &rules, &(silt_seeker){HERE, old, 9, 1}, sizeof(silt_seeker), 1, &found));
    rules.healths = &(silt_health){old, 1, 0};
    rules.health_count = 1;
    STALE(world, silt_find_targets(world, &rules, NULL, 0, 0, NULL));
    silt_world_destroy(world);
}

Test(arguments, a_body_of_the_wrong_type_is_refused_and_components_follow_a_change_of_type)
{
    silt_world *world = new_weightless_world(100, 100);
    const silt_body body = add(world, ball(20, 20, 4));
    const silt_joint rod = hang(world, SILT_JOINT_ROD, body, 20, 5);
    silt_joint_def joint = joint_of(SILT_JOINT_ROD, body, body);
    REFUSED(world, silt_joint_create(world, &joint, NULL), "itself");
    REFUSED(world, silt_joint_set_motor(world, rod, 1, 1), "not a motor");
    REFUSED(world, silt_walker_walk(world, body, 1), "not a walker");
    REFUSED(world, silt_body_set_route(world, body, &HERE, 1, 1, 0), "not kinematic");

    silt_body_def def = of_type(SILT_BODY_KINEMATIC, 20, 20, 4);
    OK(silt_body_set_def(world, body, &def));
    OK(silt_body_set_route(world, body, &HERE, 1, 60, 0));
    def.type = SILT_BODY_WALKER;
    OK(silt_body_set_def(world, body, &def));
    OK(silt_walker_walk(world, body, 0));
    run(world, 10);
    NEAR(distance(position_of(world, body), def.position), 0, 0.001);
    def.type = SILT_BODY_PROJECTILE;
    OK(silt_body_set_def(world, body, &def));
    cr_assert_not(silt_joint_exists(world, rod));
    joint.other = 0;
    REFUSED(world, silt_joint_create(world, &joint, NULL), "projectile");
    REFUSED(world, silt_walker_walk(world, body, 1), "not a walker");
    def.sensor = 1;
    REFUSED(world, silt_body_set_def(world, body, &def), "sensor");
    silt_world_destroy(world);
}

// One of the ends of a range, or a value that is neither.
static float extreme(uint64_t *random, float least, float usual, float most)
{
    const float choices[] = {least, usual, usual, most};
    return choices[pick(random, 0, 3)];
}

static silt_body add_extreme_body(silt_world *world, uint64_t *random)
{
    const double x = uniform(random, 0, 400), y = uniform(random, 0, 400);
    silt_body_def def =
        of_type((uint32_t)pick(random, 0, SILT_BODY_WALKER), x, y, extreme(random, 0.5F, 5, 60));
    def.density = extreme(random, 0.001F, 1, 1e6F);
    def.velocity.x = extreme(random, -SILT_MAX_SPEED, 0, SILT_MAX_SPEED);
    def.reports = SILT_REPORT_ALL;
    const silt_body body = add(world, def);
    const silt_gait gait = {
        sizeof gait, extreme(random, 0, 4, 512), (float)pick(random, 0, 1) * 80, 1e6F, 1e6F, 1000};
    if (def.type == SILT_BODY_WALKER) {
        OK(silt_walker_set_gait(world, body, &gait));
        OK(silt_walker_walk(world, body, extreme(random, -10000, 50, 10000)));
    }
    if (def.type == SILT_BODY_KINEMATIC)
        OK(silt_body_set_route(world, body, (silt_point[]){{0, 0}, {400, 400}}, 2,
                               extreme(random, 0, 9, SILT_MAX_SPEED), 1));
    return body;
}

static void run_while_finite(silt_world *world, const silt_body *bodies, size_t count, uint64_t seed)
{
    for (int step = 0; step < 60; step++) {
        run(world, 1);
        for (size_t i = 0; i < count; i++) {
            const silt_body_state state = state_of(world, bodies[i]);
            cr_assert(isfinite(speed_of(state) + state.spin + state.angle),
                      "seed %d, step %d, body %zu: %g, %g, spin %g", (int)seed, step, i, state.velocity.x,
                      state.velocity.y, state.spin);
        }
    }
}

Test(arguments, the_ends_of_every_range_stay_finite_and_can_be_saved_and_loaded)
{
    static char bytes[1 << 18];
    for (uint64_t seed = 0; seed < 100; seed++) {
        uint64_t random = seed;
        silt_world_config config = config_for(400, 400);
        config.step_seconds = extreme(&random, 0.001F, 0.016F, 0.1F);
        config.substeps = (uint32_t)extreme(&random, 1, 4, 64);
        silt_world *world = world_from(&config, 1), *copy;
        silt_body bodies[10];
        for (size_t i = 0; i < LENGTH(bodies); i++)
            bodies[i] = add_extreme_body(world, &random);
        for (int i = 0; i < 14; i++) {
            const int32_t a = pick(&random, 0, 9), b = pick(&random, 0, 9);
            silt_joint_def def = joint_of((uint32_t)i % 4, bodies[a], a == b ? 0 : bodies[b]);
            def.offset.x = extreme(&random, -4096, 0, 5);
            def.length = extreme(&random, 0, SILT_PRESENT_LENGTH, 2097152);
            def.hertz = extreme(&random, 0.01F, 2, 1000);
            def.damping_ratio = extreme(&random, 0, 1, 100);
            def.motor_speed = extreme(&random, -SILT_MAX_SPEED, 0, 9);
            join(world, def);
            if (seed % 2 == 0)
                continue;
            // The other kinds refuse bodies that cannot move.
            def.kind = (uint32_t)pick(&random, SILT_JOINT_HINGE, SILT_JOINT_GRAB);
            def.motorized = def.limited = (uint32_t)pick(&random, 0, 1);
            def.upper = extreme(&random, 0, 1, 6);
            const silt_status status = silt_joint_create(world, &def, NULL);
            cr_assert(status == SILT_OK || status == SILT_ERROR_ARGUMENT);
        }
        run_while_finite(world, bodies, LENGTH(bodies), seed);
        size_t size;
        OK(silt_snapshot_save(world, bytes, sizeof bytes, &size));
        OK(silt_snapshot_load(bytes, size, NULL, &copy));
        silt_world_destroy(copy);
        silt_world_destroy(world);
    }
}
