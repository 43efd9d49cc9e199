// Queries for the bodies, pixels and free space near a place.
#include "support/twin.h"

#include <string.h>

static bool holds(const silt_body *ids, uint32_t count, silt_body id)
{
    for (uint32_t i = 0; i < count; i++)
        if (ids[i] == id)
            return true;
    return false;
}

static double distance_to_rect(silt_point at, silt_rect rect)
{
    return distance(at, (silt_point){fmin(fmax(at.x, rect.x), rect.x + rect.width),
                                     fmin(fmax(at.y, rect.y), rect.y + rect.height)});
}

static void compare_area(twin *twin, bool round)
{
    const silt_point center = twin_point(twin, 20);
    const float radius = (float)fmax(uniform(&twin->random, -10, 80), 0);
    const silt_rect rect = {(int32_t)center.x, (int32_t)center.y, pick(&twin->random, 1, 99),
                            pick(&twin->random, 1, 99)};
    const uint32_t mask = (uint32_t)pick(&twin->random, 1, 15);
    silt_body found[TWIN_BODIES];
    uint32_t count, expected = 0;
    OK(round ? silt_query_circle(twin->world, center, radius, mask, found, TWIN_BODIES, &count)
             : silt_query_rect(twin->world, rect, mask, found, TWIN_BODIES, &count));
    for (uint32_t i = 0; i < twin->count; i++) {
        const silt_point at = twin->defs[i].position;
        const double gap = round ? distance(at, center) - (double)radius : distance_to_rect(at, rect);
        if (twin_sees(twin, i, mask) && gap < (double)twin->defs[i].radius) {
            cr_assert(holds(found, count, twin->ids[i]));
            expected++;
        }
    }
    cr_assert_eq(count, expected);
    for (uint32_t i = 1; i < count; i++)
        cr_assert_lt(found[i - 1], found[i]);
}

Test(neighbours, circles_and_rectangles_list_what_brute_force_finds_by_rising_id)
{
    for (uint64_t seed = 0; seed < TWIN_SEEDS; seed++) {
        twin *twin = twin_create(seed);
        for (int i = 0; i < 100; i++)
            compare_area(twin, i % 2);
        twin_destroy(twin);
    }
}

static bool count_to_three(void *count, silt_body body, uint64_t user_data)
{
    cr_assert(body != 0 && user_data == 7);
    return ++*(int *)count < 3;
}

Test(neighbours, a_visitor_can_stop_and_a_small_buffer_learns_its_size)
{
    silt_world *world = new_world(200, 200);
    for (int i = 0; i < 10; i++) {
        silt_body_def def = ball(20 + 10 * i, 100, 3);
        def.user_data = 7;
        add(world, def);
    }
    int visits = 0;
    OK(silt_visit_rect(world, whole(world), 1, count_to_three, &visits));
    cr_assert_eq(visits, 3);
    silt_body few[2];
    uint32_t count;
    REFUSED_WITH(world, silt_query_rect(world, whole(world), 1, few, 2, &count), SILT_ERROR_BUFFER, "10");
    cr_assert_eq(count, 10);
    REFUSED_WITH(world, silt_query_pairs(world, 5, 1, NULL, 0, 0, &count), SILT_ERROR_BUFFER, "9");
    cr_assert_eq(count, 9);
    silt_world_destroy(world);
}

static const silt_pair *find_pair(const silt_pair *pairs, uint32_t count, silt_body a, silt_body b)
{
    for (uint32_t i = 0; i < count; i++)
        if (pairs[i].a == (a < b ? a : b) && pairs[i].b == (a < b ? b : a))
            return &pairs[i];
    return NULL;
}

Test(neighbours, close_pairs_are_those_of_brute_force)
{
    static silt_pair pairs[4000];
    for (uint64_t seed = 0; seed < TWIN_SEEDS; seed++) {
        twin *twin = twin_create(seed);
        uint32_t count, expected = 0;
        OK(silt_query_pairs(twin->world, (float)seed, 7, pairs, sizeof *pairs, LENGTH(pairs), &count));
        for (uint32_t i = 0; i < twin->count * twin->count; i++) {
            const uint32_t a = i / twin->count, b = i % twin->count;
            const double gap = distance(twin->defs[a].position, twin->defs[b].position) -
                               (double)(twin->defs[a].radius + twin->defs[b].radius);
            if (a >= b || gap > (double)seed || !twin_sees(twin, a, 7) || !twin_sees(twin, b, 7))
                continue;
            const silt_pair *pair = find_pair(pairs, count, twin->ids[a], twin->ids[b]);
            cr_assert_not_null(pair);
            NEAR(pair->gap, gap, 0.001);
            expected++;
        }
        cr_assert(count == expected && count > 20);
        twin_destroy(twin);
    }
}

static bool is_free(const twin *twin, silt_point at, float radius, uint32_t mask)
{
    const silt_rect all = whole(twin->world), rect = twin->rect;
    for (uint32_t i = 0; i < twin->count; i++)
        if (twin_sees(twin, i, mask) && !twin->defs[i].sensor &&
            distance(at, twin->defs[i].position) < (double)(radius + twin->defs[i].radius))
            return false;
    const int32_t reach = (int32_t)radius + 1, x0 = (int32_t)at.x - rect.x, y0 = (int32_t)at.y - rect.y;
    for (int32_t y = y0 < reach ? 0 : y0 - reach; y <= y0 + reach && y < TWIN_SIZE; y++)
        for (int32_t x = x0 < reach ? 0 : x0 - reach; x <= x0 + reach && x < TWIN_SIZE; x++)
            if (twin_stops(twin, x, y, SILT_STOP_SOLID) &&
                distance_to_rect(at, (silt_rect){rect.x + x, rect.y + y, 1, 1}) < (double)radius)
                return false;
    return at.x >= 0 && at.y >= 0 && at.x < all.width && at.y < all.height;
}

static void compare_free_place(twin *twin, int32_t range)
{
    const silt_point near = twin_point(twin, 5);
    const float radius = (float)uniform(&twin->random, 0.5, 9);
    silt_point place, expected = near;
    bool found;
    OK(silt_query_free_place(twin->world, near, radius, (float)range, 5, &place, &found));
    int32_t best = range * range + 1;
    for (int32_t y = -range; y <= range; y++)
        for (int32_t x = -range; x <= range; x++)
            if (x * x + y * y < best && is_free(twin, (silt_point){near.x + x, near.y + y}, radius, 5))
                best = x * x + y * y, expected = (silt_point){near.x + x, near.y + y};
    cr_assert_eq(found, best <= range * range);
    NEAR(distance(place, expected), 0, 1e-6);
}

Test(neighbours, the_nearest_free_place_and_the_material_at_a_point_are_those_of_brute_force)
{
    for (uint64_t seed = 0; seed < TWIN_SEEDS; seed++) {
        twin *twin = twin_create(seed);
        for (int i = 0; i < 40; i++) {
            compare_free_place(twin, i % 16);
            const silt_point at = twin_point(twin, 20);
            uint32_t material;
            OK(silt_query_material(twin->world, at, &material));
            cr_assert_eq(material,
                         pixel_at(twin->world, (int32_t)floor(at.x), (int32_t)floor(at.y)).material);
        }
        twin_destroy(twin);
    }
}

Test(neighbours, depth_is_the_height_under_the_surface_of_either_liquid)
{
    for (int particles = 0; particles < 2; particles++) {
        silt_world *world = new_cells(300, 200);
        silt_body bodies[4];
        for (int i = 0; i < 4; i++)
            bodies[i] = add(world, of_type(SILT_BODY_STATIC, 40 + 70 * i, 80 + 14 * i, 10));
        if (particles)
            OK(silt_particles_fill(world, (silt_rect){0, 100, 300, 100}, SILT_WATER, (silt_vec){0, 0}, NULL));
        else
            paint(world, SILT_WATER, 0, 100, 300, 100);
        run(world, 1);
        for (int i = 0; i < 4; i++) {
            float depth;
            OK(silt_query_depth(world, bodies[i], &depth));
            NEAR(depth, fmin(fmax(80 + 14 * i + 10 - 100, 0), 20), particles ? 4 : 1);
        }
        silt_world_destroy(world);
    }
}

Test(neighbours, a_circle_in_a_corner_is_pushed_by_the_floor_and_the_wall)
{
    silt_world *world = new_world(100, 100);
    paint(world, SILT_ICE, 0, 80, 100, 20);
    silt_push pushes[SILT_MAX_PUSHES];
    uint32_t count;
    OK(silt_query_pushes(world, (silt_point){9, 72}, 10, pushes, sizeof *pushes, SILT_MAX_PUSHES, &count));
    cr_assert(count == 2 && pushes[0].material == SILT_ICE && pushes[1].material == SILT_STEEL);
    cr_assert(pushes[0].normal.y == -1 && pushes[1].normal.x == 1);
    NEAR(pushes[0].gap, -2, 0.001);
    NEAR(pushes[1].gap, -1, 0.001);
    silt_world_destroy(world);
}

Test(neighbours, bands_rise_and_match_the_blocks_that_found_pairs)
{
    silt_world *world = new_weightless_world(4000, 100);
    for (int i = 0; i < 399; i++)
        add(world, ball(10 + 10 * i, 50, 3));
    run(world, 1);
    int32_t lefts[8];
    uint32_t count;
    OK(silt_profile_get_bands(world, lefts, LENGTH(lefts), &count));
    silt_phase_time phases[32];
    uint32_t phase_count, blocks = 0;
    OK(silt_profile_get_phases(world, phases, sizeof *phases, LENGTH(phases), &phase_count));
    for (uint32_t i = 0; i < phase_count; i++)
        blocks += strcmp(phases[i].name, "bodies.pairs") == 0 ? phases[i].blocks : 0;
    cr_assert(count == blocks && count > 1 && lefts[0] <= 10);
    for (uint32_t i = 1; i < count; i++)
        cr_assert_lt(lefts[i - 1], lefts[i]);
    silt_world_destroy(world);
}
