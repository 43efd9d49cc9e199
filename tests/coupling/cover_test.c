// The fast ways of finding and drawing bodies, against the plain ones.
#include "support/checks.h"

#include "bodies/footprint/nearby.h"
#include "bodies/query/overlap.h"
#include "world/world.h"

enum {
    SIDE = 3 * TILE,
    BODIES = 300
};

// Some of its bodies are awake, some are static, and some have yet to be sorted.
static silt_world *new_crowd(uint64_t *random)
{
    silt_world *world = new_world(SIDE, SIDE);
    for (int i = 0; i < BODIES; i++) {
        const double x = pick(random, 0, 100 * SIDE) / 100.0, y = pick(random, 0, 100 * SIDE) / 100.0;
        silt_body_def def = ball(x, y, (float)pick(random, 10, i % 50 ? 50 : 200) / 10);
        def.type = i % 4 ? SILT_BODY_DYNAMIC : SILT_BODY_STATIC;
        add(world, def);
        if (i == BODIES - 10)
            run(world, 1);
    }
    return world;
}

static bool fold_body(void *context, const body *body)
{
    uint64_t *digest = context;
    *digest = hash_join(*digest, body->slot);
    return true;
}

static bool fold_group(void *context, body_group group)
{
    for (uint32_t i = 0; i < group.count; i++)
        fold_body(context, group.at[i]);
    return true;
}

Test(cover, searching_in_groups_finds_the_same_bodies_in_the_same_order)
{
    uint64_t random = 1;
    silt_world *world = new_crowd(&random);
    for (int i = 0; i < 200; i++) {
        box pixels = {pick(&random, -20, SIDE), 0, 0, 0};
        pixels.y0 = pick(&random, -20, SIDE);
        pixels.x1 = pixels.x0 + pick(&random, 1, SIDE);
        pixels.y1 = pixels.y0 + pick(&random, 1, SIDE);
        uint64_t plain = 0, grouped = 0;
        sl_bodies_visit(&world->bodies, pixels, fold_body, &plain);
        sl_visit_nearby(&world->bodies, pixels, fold_group, &grouped);
        cr_assert_eq(grouped, plain, "box %d", i);
    }
    silt_world_destroy(world);
}

Test(cover, the_kernel_draws_the_skin_that_each_footprint_has)
{
    uint64_t random = 2;
    silt_world *world = new_crowd(&random);
    for (int32_t i = 0; i < 9; i++) {
        const cell tile = {i % 3, i / 3};
        cover_tile scratch;
        uint64_t skin[TILE];
        sl_find_skin(&world->bodies, tile_pixels(tile), skin);
        cr_assert_arr_eq(sl_cover_tile(&world->coupling.cover, tile, &scratch)->skin, skin, sizeof skin);
    }
    silt_world_destroy(world);
}
