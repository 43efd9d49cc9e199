// Creating, reading, changing and destroying bodies.
#include "support/checks.h"

static silt_world *world;

static void create(void)
{
    world = new_world(500, 500);
}

static void destroy(void)
{
    silt_world_destroy(world);
}

TestSuite(bodies, .init = create, .fini = destroy);

Test(bodies, a_definition_reads_back)
{
    silt_body_def def = ball(12.25, 400.5, 7), read;
    def.velocity = (silt_vec){3, -4};
    def.angle = 1, def.spin = 2;
    def.density = 3, def.friction = 0.25F, def.restitution = 0.5F;
    def.damping = 0.75F, def.spin_damping = 1.5F, def.rolling_resistance = 0.125F, def.gravity_scale = -2;
    def.category = 6, def.mask = 9, def.color = 0xabcdef, def.user_data = UINT64_MAX - 1;
    OK(silt_body_get_def(world, add(world, def), &read, sizeof read));
    cr_assert_arr_eq(&read, &def, sizeof def);
}

Test(bodies, a_body_changes_type_and_size_under_one_id)
{
    silt_body_def def = ball(250, 100, 2);
    def.type = SILT_BODY_STATIC;
    const silt_body body = add(world, def);
    run(world, 10);
    def.type = SILT_BODY_DYNAMIC;
    def.radius = 60;
    OK(silt_body_set_def(world, body, &def));
    run_until_rest(world, 5 * RATE);
    NEAR(state_of(world, body).position.y, 440, 0.3);
    OK(silt_body_wake(world, body));
    cr_assert(state_of(world, body).awake);
}

Test(bodies, a_batch_is_created_whole_or_not_at_all)
{
    struct {
        silt_body_def def;
        double of_the_game;
    } records[] = {{ball(10, 10, 1), 0}, {ball(20, 10, 2), 0}, {ball(30, 10, -3), 0}};
    silt_body bodies[3];
    REFUSED(world, silt_bodies_create(world, &records[0].def, sizeof *records, 3, bodies), "body 2");
    records[2].def.radius = 3;
    OK(silt_bodies_create(world, &records[0].def, sizeof *records, 3, bodies));

    silt_body_state states[3];
    uint32_t count = 0;
    REFUSED_WITH(world, silt_bodies_get_all(world, states, sizeof *states, 2, &count), SILT_ERROR_BUFFER,
                 "3");
    cr_assert_eq(count, 3);
    OK(silt_bodies_get(world, bodies, 3, states, sizeof *states));
    for (int i = 0; i < 3; i++)
        states[i].position.y = 100 * states[i].radius;
    states[2].spin = NAN;
    REFUSED(world, silt_bodies_set(world, states, sizeof *states, 3), "spin");
    states[2].spin = 0;
    OK(silt_bodies_set(world, states, sizeof *states, 3));
    for (int i = 0; i < 3; i++)
        NEAR(state_of(world, bodies[i]).position.y, 100 * (i + 1), 0);
    REFUSED_WITH(world, silt_bodies_create(world, &records[0].def, 0, SILT_MAX_BODIES, NULL),
                 SILT_ERROR_LIMIT, "4194304");
}

Test(bodies, a_stale_id_is_an_error_everywhere)
{
    const silt_body_def def = ball(100, 100, 4);
    const silt_body gone = add(world, def);
    OK(silt_body_destroy(world, gone));
    cr_assert_neq(add(world, def), gone);
    const silt_body ids[] = {gone, 0, UINT64_MAX};
    const silt_vec push = {1, 1};
    for (const silt_body *id = ids; id < ids + LENGTH(ids); id++) {
        const uint64_t hash = silt_world_hash(world);
        silt_body_state state = {.id = *id};
        silt_body_def read;
        const silt_status statuses[] = {
            silt_body_destroy(world, *id),
            silt_body_get(world, *id, &state, sizeof state),
            silt_body_get_def(world, *id, &read, sizeof read),
            silt_body_set_def(world, *id, &def),
            silt_bodies_set(world, &state, sizeof state, 1),
            silt_body_set_position(world, *id, def.position),
            silt_body_set_velocity(world, *id, push, 0),
            silt_body_apply_force(world, *id, push, 0),
            silt_body_apply_impulse(world, *id, push, 0),
            silt_body_wake(world, *id),
        };
        for (size_t i = 0; i < LENGTH(statuses); i++)
            cr_assert_eq(statuses[i], SILT_ERROR_STALE, "call %zu", i);
        cr_assert(!silt_body_exists(world, *id) && silt_world_hash(world) == hash);
    }
}

Test(bodies, ids_stay_true_while_touching_bodies_come_and_go)
{
    enum {
        PLACES = 200
    };
    silt_body bodies[PLACES] = {0};
    uint64_t seed = 9;
    for (int round = 0; round < 3000; round++) {
        const int32_t place = pick(&seed, 0, PLACES - 1);
        const silt_body old = bodies[place];
        if (old) {
            cr_assert_eq(state_of(world, old).user_data, (uint64_t)place);
            OK(silt_body_destroy(world, old));
        }
        silt_body_def def =
            ball(uniform(&seed, 200, 300), uniform(&seed, 420, 490), (float)uniform(&seed, 0.5, 6));
        def.type = place % 20 < 3 ? (uint32_t)place % 20 : SILT_BODY_DYNAMIC;
        def.user_data = (uint64_t)place;
        bodies[place] = add(world, def);
        cr_assert_eq(silt_body_destroy(world, old), SILT_ERROR_STALE);
        run(world, round % 10 == 0);
    }
    cr_assert_eq(stats_of(world).bodies, PLACES);
}

Test(bodies, each_wild_property_is_named)
{
    const silt_body body = add(world, ball(100, 100, 4));
    silt_body_def def;
    const struct {
        const char *name;
        float *field;
    } properties[] = {
        {"velocity", &def.velocity.y},
        {"angle", &def.angle},
        {"spin", &def.spin},
        {"radius", &def.radius},
        {"density", &def.density},
        {"friction", &def.friction},
        {"restitution", &def.restitution},
        {"damping", &def.damping},
        {"spin_damping", &def.spin_damping},
        {"rolling_resistance", &def.rolling_resistance},
        {"gravity_scale", &def.gravity_scale},
    };
    for (size_t i = 0; i < LENGTH(properties) * LENGTH(WILD); i++) {
        def = ball(50, 50, 4);
        *properties[i / LENGTH(WILD)].field = WILD[i % LENGTH(WILD)];
        REFUSED(world, silt_body_create(world, &def, NULL), properties[i / LENGTH(WILD)].name);
        REFUSED(world, silt_body_set_def(world, body, &def), properties[i / LENGTH(WILD)].name);
    }
    run(world, 1);
}

Test(bodies, wild_arguments_are_refused)
{
    const silt_body body = add(world, ball(100, 100, 4));
    for (size_t i = 0; i < LENGTH(WILD); i++) {
        const silt_vec wild = {0, WILD[i]}, zero = {0, 0};
        REFUSED(world, silt_body_set_position(world, body, (silt_point){WILD[i], 5}), "position");
        REFUSED(world, silt_body_set_velocity(world, body, wild, 0), "velocity");
        REFUSED(world, silt_body_set_velocity(world, body, zero, WILD[i]), "spin");
        REFUSED(world, silt_body_apply_force(world, body, wild, 0), "force");
        REFUSED(world, silt_body_apply_force(world, body, zero, WILD[i]), "torque");
        REFUSED(world, silt_body_apply_impulse(world, body, wild, 0), "impulse");
        REFUSED(world, silt_body_apply_impulse(world, body, zero, WILD[i]), "angular_impulse");
    }
    silt_body_def def = ball(501, 100, 4);
    REFUSED(world, silt_body_create(world, &def, NULL), "position");
    def = ball(100, 100, SILT_MAX_RADIUS + 1);
    REFUSED(world, silt_body_create(world, &def, NULL), "radius");
    def.type = SILT_BODY_PROJECTILE + 1;
    REFUSED(world, silt_body_create(world, &def, NULL), "type");
    REFUSED(world, silt_body_create(world, NULL, NULL), "def");
    run(world, 1);
}

Test(bodies, the_largest_allowed_values_stay_finite_and_in_the_world)
{
    silt_body bodies[12];
    for (int i = 0; i < 12; i++) {
        silt_body_def def = ball(250, 250, i % 3 == 0 ? 200 : SILT_MIN_RADIUS);
        def.density = i % 2 ? 0.001F : 1e6F;
        def.friction = 100;
        def.restitution = 1;
        def.gravity_scale = 100;
        bodies[i] = add(world, def);
    }
    OK(silt_world_set_gravity(world, (silt_vec){1e5F, -1e5F}));
    for (int i = 0; i < 120; i++) {
        OK(silt_body_apply_force(world, bodies[i % 12], (silt_vec){1e19F, -1e19F}, 1e19F));
        OK(silt_body_apply_impulse(world, bodies[i * 5 % 12], (silt_vec){-1e19F, 1e19F}, -1e19F));
        run(world, 1);
    }
    for (int i = 0; i < 12; i++) {
        const silt_body_state end = state_of(world, bodies[i]);
        NEAR(end.position.x, 250, 250);
        NEAR(end.position.y, 250, 250);
        NEAR(end.angle, 0, 3.2);
        cr_assert(speed_of(end) <= 1.5 * SILT_MAX_SPEED && isfinite(end.spin), "%g px/s", speed_of(end));
    }
}
