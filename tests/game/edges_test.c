// Edges that are open side by side.
#include "support/twin.h"

static const uint32_t SIDES[4] = {SILT_EDGES_OPEN_LEFT, SILT_EDGES_OPEN_RIGHT, SILT_EDGES_OPEN_BOTTOM,
                                  SILT_EDGES_OPEN_TOP};
static const silt_vec OUTWARD[4] = {{-1, 0}, {1, 0}, {0, 1}, {0, -1}};

static silt_world *world_with(uint32_t edges, float gravity)
{
    silt_world_config config = config_for(100, 100);
    config.edges = edges;
    config.gravity.y = gravity;
    return world_from(&config, 1);
}

// `form` is 0 for a circle, 1 for a shape and 2 for a projectile.
static silt_body throw_body(silt_world *world, int form, silt_vec velocity)
{
    silt_body_def def = of_type(form == 2 ? SILT_BODY_PROJECTILE : SILT_BODY_DYNAMIC, 50, 50, 4);
    def.velocity = velocity;
    def.friction = 0;
    def.reports = SILT_REPORT_END;
    if (form != 1)
        return add(world, def);
    silt_shape_def box;
    silt_shape_def_init(&box, sizeof box);
    silt_body body;
    OK(silt_shape_create(world, &def, &box, &body));
    return body;
}

Test(edges, bodies_rays_and_particles_leave_by_the_open_side_alone)
{
    for (int pair = 0; pair < 16; pair++) {
        const bool open = pair / 4 == pair % 4;
        const silt_vec way = OUTWARD[pair % 4], velocity = {3000 * way.x, 3000 * way.y};
        silt_world *world = world_with(SIDES[pair / 4], 0);
        for (int radius = 0; radius <= 3; radius += 3) {
            silt_ray ray;
            silt_ray_init(&ray, sizeof ray, (silt_point){50, 50},
                          (silt_point){50 + (double)velocity.x, 50 + (double)velocity.y});
            ray.radius = (float)radius;
            silt_hit hit;
            OK(silt_cast(world, &ray, &hit, sizeof hit));
            NEAR(3000 * hit.share, open ? 3000 : 50 - radius, 0.01);
        }
        for (int form = 0; form < 3; form++) {
            const silt_body body = throw_body(world, form, velocity);
            cr_assert_eq(run_logging(world, 25, SILT_EVENT_WORLD_LEFT).count, open, "pair %d, form %d", pair,
                         form);
            (void)silt_body_destroy(world, body);
        }
        OK(silt_particles_fill(world, (silt_rect){48, 48, 4, 4}, SILT_GRAVEL, velocity, NULL));
        run(world, 3);
        silt_tally carried;
        OK(silt_particles_count(world, whole(world), NULL, &carried));
        cr_assert_eq((int)carried.pixels[SILT_GRAVEL] + count_of(world, SILT_GRAVEL), open ? 0 : 16);
        silt_world_destroy(world);
    }
}

Test(edges, a_lobbed_body_comes_back_from_the_sky_between_its_walls_after_a_save)
{
    for (int form = 0; form < 3; form++) {
        silt_world *world = world_with(SILT_EDGES_OPEN_TOP, (float)GRAVITY);
        const silt_body body = throw_body(world, form, (silt_vec){form == 2 ? 0 : 80, -600});
        run(world, 90);
        NEAR(position_of(world, body).y, 50 - 600 * 600 / (2 * GRAVITY), 1);
        cr_assert_leq(position_of(world, body).x, 96.3);
        static uint8_t bytes[1 << 14];
        size_t size;
        OK(silt_snapshot_save(world, bytes, sizeof bytes, &size));
        silt_world_destroy(world);
        OK(silt_snapshot_load(bytes, size, NULL, &world));
        run(world, 90);
        cr_assert_gt(position_of(world, body).y, 40);
        silt_world_destroy(world);
    }
}

Test(edges, water_drains_only_by_an_open_side_or_bottom_and_smoke_by_the_top)
{
    for (int side = 0; side < 4; side++) {
        silt_world_config config = cells_config(100, 100);
        config.edges = SIDES[side];
        silt_world *world = world_from(&config, 1);
        const uint32_t gas = define(world, "lasting gas", SILT_KIND_GAS, 0.001F);
        paint(world, SILT_WATER, 0, 80, 100, 20);
        paint(world, gas, 45, 5, 10, 10);
        run(world, 200);
        const int water = count_of(world, SILT_WATER);
        cr_assert(side == 3 ? water == 2000 && count_of(world, gas) == 0 : water < 1000, "side %d has %d",
                  side, water);
        cr_assert(side != 2 || count_of(world, gas) == 100);
        silt_world_destroy(world);
    }
}

Test(edges, a_sum_with_the_value_for_all_and_a_body_behind_a_wall_are_refused)
{
    silt_world_config config = config_for(100, 100);
    config.edges = SILT_EDGES_OPEN | SILT_EDGES_OPEN_TOP;
    silt_world *world = world_with(SILT_EDGES_OPEN_TOP, 0), *refused;
    REFUSED(world, silt_world_create(&config, NULL, &refused), "edges");
    const silt_body body = add(world, ball(50, -500, 4));
    REFUSED(world, silt_body_set_position(world, body, (silt_point){-2, 50}), "position");
    REFUSED(world, silt_body_set_position(world, body, (silt_point){50, -1001}), "position");
    silt_world_destroy(world);
}
