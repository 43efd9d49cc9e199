// Rays and circle casts.
#include "support/twin.h"

enum {
    RAYS = 160
};

static silt_ray ray_between(double x0, double y0, double x1, double y1)
{
    silt_ray ray;
    silt_ray_init(&ray, sizeof ray, (silt_point){x0, y0}, (silt_point){x1, y1});
    return ray;
}

static silt_hit cast(const silt_world *world, silt_ray ray)
{
    silt_hit hit;
    OK(silt_cast(world, &ray, &hit, sizeof hit));
    return hit;
}

static double touch_body(const silt_ray *ray, const silt_body_def *def)
{
    const double length = distance(ray->from, ray->to), radii = (double)ray->radius + (double)def->radius;
    const silt_point to = {def->position.x - ray->from.x, def->position.y - ray->from.y};
    if (hypot(to.x, to.y) < radii)
        return 0;
    const double along = (to.x * (ray->to.x - ray->from.x) + to.y * (ray->to.y - ray->from.y)) / length;
    const double half_chord_squared = radii * radii - (to.x * to.x + to.y * to.y - along * along);
    return along > 0 && half_chord_squared > 0 ? (along - sqrt(half_chord_squared)) / length : 2;
}

static silt_ray random_ray(twin *twin, int index)
{
    const silt_point from = twin_point(twin, 30), to = twin_point(twin, 30);
    silt_ray ray =
        ray_between(from.x, from.y, index % 7 == 0 ? from.x : to.x, index % 7 == 1 ? from.y : to.y);
    ray.radius = index % 2 ? (float)uniform(&twin->random, 0.1, 7) : 0;
    ray.stops = (uint32_t)pick(&twin->random, 0, SILT_STOP_ALL);
    ray.mask = index % 3 ? (uint32_t)pick(&twin->random, 1, 15) : 0;
    ray.ignore = twin->ids[pick(&twin->random, 0, (int32_t)twin->count - 1)];
    return ray;
}

static void compare_with_twin(const twin *twin, const silt_ray *ray, const silt_hit *hit)
{
    double first = twin_cast_pixels(twin, ray), named = first;
    for (uint32_t i = 0; i < twin->count; i++) {
        if (!twin_sees(twin, i, ray->mask) || twin->defs[i].sensor || twin->ids[i] == ray->ignore)
            continue;
        first = fmin(first, touch_body(ray, &twin->defs[i]));
        named = twin->ids[i] == hit->body ? touch_body(ray, &twin->defs[i]) : named;
    }
    const double tolerance = 0.01 / distance(ray->from, ray->to);
    cr_assert_eq(hit->what == SILT_HIT_NOTHING, first > 1);
    NEAR(hit->share, fmin(first, 1), tolerance);
    NEAR(fmin(named, 1), fmin(first, 1), tolerance);
    cr_assert_eq(hit->started_inside, first == 0);
    if (first > 0 && first <= 1) {
        NEAR(distance(hit->point, hit->center), ray->radius, 0.001);
        NEAR(hypotf(hit->normal.x, hit->normal.y), 1, 0.001);
    }
}

Test(rays, rays_and_circles_stop_where_brute_force_says_alone_and_in_batches)
{
    for (uint64_t seed = 0; seed < TWIN_SEEDS; seed++) {
        twin *twin = twin_create(seed);
        const uint64_t hash = silt_world_hash(twin->world);
        silt_ray rays[RAYS];
        silt_hit alone[RAYS], together[RAYS];
        for (int i = 0; i < RAYS; i++) {
            rays[i] = random_ray(twin, i);
            alone[i] = cast(twin->world, rays[i]);
            compare_with_twin(twin, &rays[i], &alone[i]);
        }
        OK(silt_cast_batch(twin->world, rays, sizeof *rays, RAYS, together, sizeof *together));
        cr_assert_arr_eq(alone, together, sizeof alone);
        cr_assert_eq(silt_world_hash(twin->world), hash);
        twin_destroy(twin);
    }
}

Test(rays, the_normal_of_a_staircase_is_that_of_its_ramp)
{
    silt_world *world = new_world(400, 200);
    for (int32_t x = 0; x < 400; x += 4)
        paint(world, SILT_STONE, x, 150 - x / 4, 4, 200);
    for (int i = 0; i < 40; i++) {
        const double x = 100 + i * 0.37;
        const silt_hit hit = cast(world, i % 2 ? ray_between(x, 10, x, 190) : ray_between(10, x, 390, x));
        cr_assert_eq(hit.material, SILT_STONE);
        NEAR(atan2f(-hit.normal.x, -hit.normal.y), atan(0.25), 0.06);
    }
    silt_world_destroy(world);
}

Test(rays, no_ray_slips_between_pixels_that_touch_at_a_corner)
{
    silt_world *world = new_world(600, 600);
    paint_diamond(world, 256, 256, 100);
    for (int i = 0; i < 400; i++) {
        const int corner = i / 4 - 50;
        const double x = 256 + corner, y = 256, dx = i & 1 ? 200 : -200, dy = i & 2 ? 200 : -200;
        cr_assert_eq(cast(world, ray_between(x, y, x + dx, y + dy)).what, SILT_HIT_PIXEL);
    }
    silt_world_destroy(world);
}

Test(rays, solid_edges_are_steel_and_the_longest_ray_is_exact)
{
    silt_world *world = new_world(SILT_MAX_WORLD_SIZE, SILT_MAX_WORLD_SIZE);
    silt_ray ray = ray_between(10, 10, 2e6, 10);
    for (int radius = 0; radius < 10; radius += 5) {
        ray.radius = (float)radius;
        const silt_hit hit = cast(world, ray);
        cr_assert_eq(hit.material, SILT_STEEL);
        NEAR(hit.point.x, SILT_MAX_WORLD_SIZE, 0.001);
        NEAR(hit.normal.x, -1, 0);
    }
    cr_assert(cast(world, ray_between(-5, 10, 50, 10)).started_inside);
    const silt_body speck = add(world, ball(1e6, 1e6, 0.5F));
    ray = ray_between(-SILT_MAX_RANGE, -SILT_MAX_RANGE, SILT_MAX_RANGE, SILT_MAX_RANGE);
    ray.stops = 0;
    run(world, 1);
    cr_assert_eq(cast(world, ray).body, speck);
    NEAR(distance(cast(world, ray).point, position_of(world, speck)), 0.5, 0.001);
    silt_world_destroy(world);
}

Test(rays, a_ray_of_no_length_tells_what_it_is_in)
{
    silt_world *world = new_world(100, 100);
    paint(world, SILT_DIRT, 10, 10, 1, 1);
    const silt_body body = add(world, ball(50, 50, 3));
    cr_assert_eq(cast(world, ray_between(10.5, 10.5, 10.5, 10.5)).material, SILT_DIRT);
    cr_assert_eq(cast(world, ray_between(51, 51, 51, 51)).body, body);
    cr_assert_eq(cast(world, ray_between(30, 30, 30, 30)).what, SILT_HIT_NOTHING);
    silt_world_destroy(world);
}

Test(rays, a_filter_stops_a_ray_at_particle_liquid)
{
    silt_world *world = new_world(200, 200);
    OK(silt_particles_fill(world, (silt_rect){0, 120, 200, 80}, SILT_WATER, (silt_vec){0, 0}, NULL));
    run(world, 2);
    silt_ray ray = ray_between(100, 10, 100, 190);
    cr_assert_eq(cast(world, ray).what, SILT_HIT_NOTHING);
    ray.stops = SILT_STOP_LIQUID;
    cr_assert_eq(cast(world, ray).what, SILT_HIT_PARTICLES);
    NEAR(cast(world, ray).point.y, 120, 4);
    silt_world_destroy(world);
}

Test(rays, a_ray_sees_a_new_body_a_new_hole_and_a_restored_world_at_once)
{
    silt_world *world = new_world(300, 100);
    const silt_ray ray = ray_between(10, 50, 290, 50);
    paint(world, SILT_DIRT, 100, 0, 4, 100);
    const silt_body far = add(world, ball(200, 50, 5));
    silt_checkpoint before;
    OK(silt_checkpoint_take(world, &before));
    OK(silt_terrain_dig(world, (silt_point){102, 50}, 6));
    cr_assert_eq(cast(world, ray).body, far);
    const silt_body near = add(world, ball(50, 50, 5));
    cr_assert_eq(cast(world, ray).body, near);
    OK(silt_checkpoint_restore(world, before));
    NEAR(cast(world, ray).point.x, 100, 1e-6);
    silt_world_destroy(world);
}
