// Queries, sensors and projectiles against shapes. The twin of a query tries every pixel of the shape.
#include "support/checks.h"

enum {
    WIDTH = 90, // more than one word of a mask
    HEIGHT = 40
};

static const double TOLERANCE = 2e-3;

// A turned shape with holes and loose pixels, in a world without gravity.
typedef struct blob {
    silt_world *world;
    silt_body body;
    silt_shape_state state;
    silt_pixel pixels[HEIGHT][WIDTH];
} blob;

static void make_blob(blob *blob, uint64_t *random)
{
    *blob = (struct blob){.world = new_weightless_world(400, 400)};
    for (int i = 0; i < 30; i++) {
        const int x0 = pick(random, 0, WIDTH - 1), y0 = pick(random, 0, HEIGHT - 1);
        const int x1 = x0 + pick(random, 1, 14), y1 = y0 + pick(random, 1, 6);
        for (int y = y0; y < y1 && y < HEIGHT; y++)
            for (int x = x0; x < x1 && x < WIDTH; x++)
                blob->pixels[y][x].material = SILT_STONE;
    }
    silt_shape_def shape;
    silt_shape_def_init(&shape, sizeof shape);
    shape.pixels = blob->pixels[0];
    shape.width = WIDTH;
    shape.height = HEIGHT;
    silt_body_def def = ball(200, 200, 1);
    def.angle = (float)uniform(random, -3, 3);
    OK(silt_shape_create(blob->world, &def, &shape, &blob->body));
    OK(silt_shape_get(blob->world, blob->body, &blob->state, sizeof blob->state));
}

static double distance_to(const blob *blob, silt_point point)
{
    const double dx = point.x - blob->state.origin.x, dy = point.y - blob->state.origin.y;
    const double angle = (double)blob->state.angle;
    const double u = dx * cos(angle) + dy * sin(angle), v = dy * cos(angle) - dx * sin(angle);
    double best = (double)INFINITY;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            if (blob->pixels[y][x].material == SILT_AIR)
                continue;
            const double across = fmax(fabs(u - x - 0.5) - 0.5, 0), down = fmax(fabs(v - y - 0.5) - 0.5, 0);
            best = fmin(best, across * across + down * down);
        }
    }
    return sqrt(best);
}

static silt_point random_point(uint64_t *random)
{
    const double x = uniform(random, 130, 270);
    return (silt_point){x, uniform(random, 130, 270)};
}

static silt_body add_box(silt_world *world, silt_body_def def, int32_t width, int32_t height)
{
    silt_shape_def shape;
    silt_shape_def_init(&shape, sizeof shape);
    shape.width = width;
    shape.height = height;
    silt_body body;
    OK(silt_shape_create(world, &def, &shape, &body));
    return body;
}

static silt_body_def turned(double x, double y, double angle)
{
    silt_body_def def = ball(x, y, 1);
    def.angle = (float)angle;
    return def;
}

static silt_hit cast(const silt_world *world, silt_point from, silt_point to, float radius)
{
    silt_ray ray;
    silt_ray_init(&ray, sizeof ray, from, to);
    ray.radius = radius;
    ray.stops = 0;
    silt_hit hit;
    OK(silt_cast(world, &ray, &hit, sizeof hit));
    return hit;
}

// Advances by the distance to the nearest pixel, which can never step over one. Returns the px travelled.
static double march(const blob *blob, silt_point from, silt_point to, double radius)
{
    const double length = hypot(to.x - from.x, to.y - from.y);
    for (double along = 0; along < length;) {
        const silt_point at = {from.x + (to.x - from.x) * along / length,
                               from.y + (to.y - from.y) * along / length};
        const double gap = distance_to(blob, at) - radius;
        if (gap < 1e-6)
            return along;
        along += gap;
    }
    return length;
}

Test(shape_query, rays_and_circles_stop_at_the_first_pixel_in_their_way)
{
    uint64_t random = 1;
    int hits = 0;
    for (int round = 0; round < 6; round++) {
        blob blob;
        make_blob(&blob, &random);
        run(blob.world, round % 2);
        for (int i = 0; i < 100; i++) {
            const silt_point from = random_point(&random), to = random_point(&random);
            const float radius = i % 2 ? (float)uniform(&random, 0.5, 6) : 0;
            const silt_hit hit = cast(blob.world, from, to, radius);
            NEAR(hypot(hit.center.x - from.x, hit.center.y - from.y), march(&blob, from, to, radius), 0.02);
            if (hit.what == SILT_HIT_NOTHING)
                continue;
            hits++;
            cr_assert(hit.body == blob.body && hit.material == SILT_STONE);
            cr_assert_eq(hit.started_inside, hit.share == 0);
            if (!hit.started_inside)
                NEAR(distance_to(&blob, hit.point), 0, TOLERANCE);
        }
        silt_world_destroy(blob.world);
    }
    cr_assert_gt(hits, 200);
}

Test(shape_query, a_ray_from_far_away_meets_a_thin_turned_plank_with_its_normal)
{
    silt_world *world = new_weightless_world(1000000, 400);
    add_box(world, turned(900000, 200, 1), 200, 1);
    const silt_hit hit = cast(world, (silt_point){0, 230}, (silt_point){1000000, 230}, 0);
    NEAR(hit.point.x, 900000 + 30 / tan(1) - 0.5 / sin(1), 0.01);
    NEAR(hit.normal.x, -sin(1), 1e-3);
    NEAR(hit.normal.y, cos(1), 1e-3);
    silt_world_destroy(world);
}

Test(shape_query, circles_nearest_bodies_and_pairs_measure_to_the_pixels)
{
    uint64_t random = 2;
    blob blob;
    make_blob(&blob, &random);
    for (int i = 0; i < 500; i++) {
        const silt_point at = random_point(&random);
        const float radius = (float)uniform(&random, 0.5, 20);
        const double distance = distance_to(&blob, at);
        silt_body found;
        uint32_t count;
        OK(silt_query_circle(blob.world, at, radius, SILT_ALL_CATEGORIES, &found, 1, &count));
        cr_assert_eq(count, distance < radius);
        OK(silt_query_nearest(blob.world, at, radius, SILT_ALL_CATEGORIES, 0, &found));
        cr_assert_eq(found, distance < radius ? blob.body : 0);

        const silt_body circle = add(blob.world, ball(at.x, at.y, radius));
        silt_pair pair;
        OK(silt_query_pairs(blob.world, 3, SILT_ALL_CATEGORIES, &pair, sizeof pair, 1, &count));
        cr_assert_eq(count, distance - radius < 3);
        if (count > 0 && distance > 0)
            NEAR(pair.gap, distance - radius, TOLERANCE);
        OK(silt_body_destroy(blob.world, circle));
    }
    silt_world_destroy(blob.world);
}

Test(shape_query, a_rectangle_finds_a_diagonal_plank_only_where_it_crosses_it)
{
    silt_world *world = new_weightless_world(400, 400);
    add_box(world, turned(200, 200, atan(1)), 200, 1);
    // The plank's lower side is the line y = x + 0.71.
    for (int32_t y = 170; y < 200; y++) {
        silt_body found;
        uint32_t count;
        OK(silt_query_rect(world, (silt_rect){170, y, 10, 5}, SILT_ALL_CATEGORIES, &found, 1, &count));
        cr_assert_eq(count, y <= 180, "at %d", y);
    }
    silt_world_destroy(world);
}

Test(shape_query, the_gap_between_two_shapes_is_that_from_a_corner_to_a_side)
{
    silt_world *world = new_weightless_world(400, 400);
    const silt_body floor = add_box(world, turned(200, 205, 0), 200, 10);
    const silt_body diamond = add_box(world, turned(150, 100, atan(1)), 20, 20);
    for (int gap = -3; gap < 8; gap += 2) {
        OK(silt_body_set_position(world, diamond, (silt_point){150, 200 - gap - 10 * sqrt(2)}));
        silt_pair pair;
        uint32_t count;
        OK(silt_query_pairs(world, 4, SILT_ALL_CATEGORIES, &pair, sizeof pair, 1, &count));
        cr_assert_eq(count, gap < 4);
        if (count == 0)
            continue;
        cr_assert_eq(pair.a, floor);
        NEAR(pair.gap, gap, TOLERANCE);
        NEAR(pair.normal.y, -1, TOLERANCE);
        NEAR(pair.point.y, 200 - gap / 2.0, TOLERANCE);
    }
    silt_world_destroy(world);
}

Test(shape_query, a_free_place_is_the_nearest_that_clears_every_pixel)
{
    uint64_t random = 3;
    blob blob;
    make_blob(&blob, &random);
    for (int i = 0; i < 6; i++) {
        const silt_point at = {190 + 4 * i, 200};
        silt_point place;
        bool found;
        OK(silt_query_free_place(blob.world, at, 5, 100, SILT_ALL_CATEGORIES, &place, &found));
        cr_assert(found && distance_to(&blob, place) > 5 - TOLERANCE);
        const double range = hypot(place.x - at.x, place.y - at.y);
        for (int y = -(int)range; y <= (int)range; y++)
            for (int x = -(int)range; x <= (int)range; x++)
                cr_assert(hypot(x, y) > range - TOLERANCE ||
                          distance_to(&blob, (silt_point){at.x + x, at.y + y}) < 5);
    }
    silt_world_destroy(blob.world);
}

static uint32_t only_event(silt_world *world, silt_event *event)
{
    run(world, 1);
    cr_assert_leq(silt_event_count(world), 1);
    if (silt_event_count(world) > 0)
        OK(silt_event_get(world, 0, event, sizeof *event));
    return silt_event_count(world);
}

Test(shape_query, sensors_see_and_have_true_outlines)
{
    for (int round = 0; round < 3; round++) {
        silt_world *world = new_weightless_world(400, 400);
        silt_body_def sensor = ball(200, 200, 5), visitor = ball(200, 208, 5);
        sensor.type = SILT_BODY_STATIC;
        sensor.sensor = 1;
        // A plank is 2 px high and a circle 10, so they overlap within `reach` px.
        const double reach = round == 2 ? 2 : 6;
        if (round == 0)
            add(world, sensor);
        else
            add_box(world, sensor, 100, 2);
        const silt_body body = round == 1 ? add(world, visitor) : add_box(world, visitor, 100, 2);
        silt_event event = {0};
        OK(silt_body_set_position(world, body, (silt_point){200, 200 + reach + 0.1}));
        cr_assert_eq(only_event(world, &event), 0);
        OK(silt_body_set_position(world, body, (silt_point){200, 200 + reach - 0.1}));
        cr_assert(only_event(world, &event) && event.kind == SILT_EVENT_SENSOR_ENTERED);
        silt_world_destroy(world);
    }
}

static silt_body shoot(silt_world *world, double x, double y, float speed)
{
    silt_body_def def = ball(x, y, 1);
    def.type = SILT_BODY_PROJECTILE;
    def.velocity = (silt_vec){speed, 0};
    return add(world, def);
}

Test(shape_query, a_shot_passes_a_plank_or_hits_its_end_and_spins_it)
{
    silt_world *world = new_weightless_world(400, 400);
    const silt_body plank = add_box(world, turned(200, 200, 0), 100, 4),
                    door = add_box(world, turned(300, 220, 0), 2, 80);
    silt_mass shot_mass, door_mass;
    OK(silt_body_get_mass(world, shoot(world, 20, 195, 20000), &shot_mass, sizeof shot_mass));
    OK(silt_body_get_mass(world, door, &door_mass, sizeof door_mass));
    silt_event event = {0};
    cr_assert(only_event(world, &event) && event.other == door && event.material == SILT_WOOD);
    NEAR(event.point.x, 299, TOLERANCE);
    NEAR(event.normal.x, -1, TOLERANCE);
    NEAR(state_of(world, door).spin * door_mass.inertia / (25 * shot_mass.mass * 20000), 1, TOLERANCE);
    NEAR(speed_of(state_of(world, plank)), 0, 0);
    silt_world_destroy(world);
}

Test(shape_query, a_spinning_blade_does_not_skip_a_slow_shot)
{
    silt_world *world = new_weightless_world(400, 400);
    silt_body_def def = turned(200, 200, 0);
    def.type = SILT_BODY_KINEMATIC;
    def.spin = 20;
    const silt_body blade = add_box(world, def, 200, 1);
    shoot(world, 200, 280, 1);
    // It has to turn by 1.57 radians, at a third of a radian in each step.
    run(world, 4);
    silt_event event = {0};
    cr_assert(only_event(world, &event) && event.other == blade);
    NEAR(event.speed, 20 * 80, 10);
    silt_world_destroy(world);
}
