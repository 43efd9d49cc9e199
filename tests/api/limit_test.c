// A call that asks for too much gives SILT_ERROR_LIMIT, and what lies at a limit can be written back.
#include "support/checks.h"

Test(limits, too_many_pixels_or_states_are_a_limit_and_change_nothing)
{
    silt_world *world = new_world(16385, 16384);
    const silt_rect all = whole(world);
    uint32_t taken = 1;
    REFUSED_WITH(world, silt_particles_fill(world, all, SILT_WATER, (silt_vec){0, 0}, &taken),
                 SILT_ERROR_LIMIT, "pixels");
    cr_expect_eq(taken, 0);
    REFUSED_WITH(world, silt_terrain_lift(world, all, NULL, 0, (silt_vec){0, 0}, NULL), SILT_ERROR_LIMIT,
                 "pixels");
    REFUSED_WITH(world, silt_terrain_remove_islands(world, all, 1, NULL), SILT_ERROR_LIMIT, "pixels");
    const silt_body_state state = {0};
    REFUSED_WITH(world, silt_bodies_set(world, &state, sizeof state, SILT_MAX_BODIES + 1), SILT_ERROR_LIMIT,
                 "bodies");
    silt_world_destroy(world);
}

// Returns the number of steps after which the body's centre was outside the world.
static int write_back_while_leaving(uint32_t type, silt_vec velocity, float radius)
{
    silt_world_config config = config_for(100, 100);
    config.edges = SILT_EDGES_OPEN;
    config.gravity.y = 0;
    silt_world *world = world_from(&config, 1);
    silt_body_def def = ball(50, 50, radius);
    def.type = type;
    def.velocity = velocity;
    const silt_body body = add(world, def);
    int outside = 0;
    for (; silt_body_exists(world, body); run(world, 1)) {
        const silt_body_state state = state_of(world, body);
        outside += fmax(fabs(state.position.x - 50), fabs(state.position.y - 50)) > 50;
        OK(silt_body_get_def(world, body, &def, sizeof def));
        OK(silt_body_set_def(world, body, &def));
        OK(silt_body_set_position(world, body, (silt_point){50, 50}));
        OK(silt_bodies_set(world, &state, sizeof state, 1));
        OK(silt_body_destroy(world, add(world, def)));
    }
    def.position = (silt_point){-radius - 3, 50};
    REFUSED(world, silt_body_create(world, &def, NULL), "position");
    silt_world_destroy(world);
    return outside;
}

Test(limits, body_beyond_an_open_edge_can_be_written_back_and_recreated)
{
    const silt_vec velocities[] = {{70, 0}, {-70, 0}, {0, 70}, {0, -70}, {-70, -70}};
    const uint32_t types[] = {SILT_BODY_DYNAMIC, SILT_BODY_KINEMATIC, SILT_BODY_PROJECTILE};
    for (size_t type = 0; type < LENGTH(types); type++)
        for (size_t i = 0; i < LENGTH(velocities); i++)
            cr_expect_gt(write_back_while_leaving(types[type], velocities[i], i % 2 ? 8.5F : 30), 0);
}
