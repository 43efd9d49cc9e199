// What holds for every world, tried on seeded random ones.
#include "support/checks.h"

#include <stdlib.h>
#include <string.h>

// No two of these react.
static const uint32_t INERT[] = {SILT_STONE, SILT_STEEL, SILT_SAND, SILT_GRAVEL, SILT_WATER, SILT_OIL};

typedef struct recipe {
    uint64_t seed;
    bool reactive; // with every material, and at times open edges
    int bodies;
} recipe;

static void add_random_body(silt_world *world, uint64_t *seed)
{
    const silt_rect all = whole(world);
    silt_body_def def = ball(uniform(seed, 0, all.width), uniform(seed, 0, all.height),
                             (float)exp(uniform(seed, -0.6, pick(seed, 0, 19) ? 1.8 : 3.4)));
    def.type =
        pick(seed, 0, 14) ? SILT_BODY_DYNAMIC : (uint32_t)pick(seed, SILT_BODY_KINEMATIC, SILT_BODY_STATIC);
    def.velocity = (silt_vec){(float)uniform(seed, -99, 99), (float)uniform(seed, -99, 99)};
    def.density = (float)uniform(seed, 0.3, 4);
    def.restitution = (float)uniform(seed, 0, 1);
    def.rolling_resistance = pick(seed, 0, 3) ? 0 : 0.2F;
    add(world, def);
}

static silt_world *random_world(recipe recipe, uint32_t threads, uint32_t simd)
{
    uint64_t *seed = &recipe.seed;
    const int32_t width = pick(seed, 70, 420), height = pick(seed, 70, 330);
    silt_world_config config = cells_config(width, height);
    config.seed = *seed;
    config.step_seconds = 1 / (float)pick(seed, 20, 120);
    config.edges = recipe.reactive && pick(seed, 0, 2) == 0 ? SILT_EDGES_OPEN : SILT_EDGES_SOLID;
    silt_host host;
    silt_host_init(&host, sizeof host);
    host.threads = threads;
    host.simd = simd;
    silt_world *world = NULL;
    OK(silt_world_create(&config, &host, &world));

    const uint32_t helium = define(world, "helium", SILT_KIND_GAS, 0.001F);
    for (int stroke = 0; stroke < 24; stroke++) {
        const uint32_t material = stroke % 8 == 7   ? helium
                                  : recipe.reactive ? (uint32_t)pick(seed, SILT_DIRT, SILT_EMBER)
                                                    : INERT[pick(seed, 0, LENGTH(INERT) - 1)];
        const silt_rect rect = {pick(seed, -20, width), pick(seed, -20, height), pick(seed, 1, width / 2),
                                pick(seed, 1, height / 3)};
        sprinkle(world, material, rect, fminf((float)uniform(seed, 0.02, 1.6), 1));
    }
    for (int i = 0; i < recipe.bodies; i++)
        add_random_body(world, seed);
    return world;
}

// Adds up a hash of each pixel's colour, flags and material, wherever it is.
static uint64_t inventory(const silt_world *world)
{
    const silt_rect all = whole(world);
    silt_pixel *pixels = read_all(world);
    uint64_t sum = 0;
    for (silt_pixel *pixel = pixels; pixel < pixels + all.width * all.height; pixel++) {
        uint64_t value = 0;
        pixel->flags &= SILT_PIXEL_FLAGS;
        memcpy(&value, pixel, sizeof *pixel);
        value *= UINT64_C(0x9e3779b97f4a7c15);
        sum += value ^ value >> 29;
    }
    free(pixels);
    return sum;
}

Test(property, without_reactions_every_pixel_is_kept_with_its_colour_and_flags)
{
    for (uint64_t seed = 1; seed <= 16; seed++) {
        silt_world *world = random_world((recipe){seed, .bodies = seed % 2 ? 40 : 0}, 2, SILT_SIMD_AUTO);
        const uint64_t before = inventory(world);
        for (int round = 0; round < 4; round++) {
            run(world, 40);
            cr_assert_eq(inventory(world), before, "seed %d, round %d", (int)seed, round);
        }
        silt_world_destroy(world);
    }
}

// Steps a world with some digging, and folds its hashes along the way into one.
static uint64_t history(recipe recipe, uint32_t threads, uint32_t simd, void (*meddle)(silt_world *))
{
    silt_world *world = random_world(recipe, threads, simd);
    uint64_t folded = 0;
    for (int round = 0; round < 8; round++) {
        run(world, 10);
        if (meddle)
            meddle(world);
        OK(silt_terrain_dig(world, (silt_point){40 * round, 30 * round}, 20));
        folded = folded * 31 + silt_world_hash(world);
    }
    silt_world_destroy(world);
    return folded;
}

Test(property, no_thread_count_or_simd_level_changes_a_bit)
{
    const uint32_t threads[] = {2, 3, 8, 16};
    for (uint64_t seed = 1; seed <= 8; seed++) {
        const recipe recipe = {seed, .reactive = true, .bodies = seed == 1 ? 600 : 100};
        const uint64_t expected = history(recipe, 1, SILT_SIMD_BASELINE, NULL);
        for (size_t i = 0; i < 2; i++)
            cr_assert_eq(history(recipe, threads[(seed + 2 * i) % LENGTH(threads)], SILT_SIMD_AUTO, NULL),
                         expected, "seed %d", (int)seed);
    }
}

static void watch(silt_world *world)
{
    static uint8_t rgba[64][64][4];
    silt_view view;
    silt_view_init(&view, sizeof view, 64, 64);
    OK(silt_view_fit(&view, whole(world)));
    OK(silt_draw(world, &view, rgba[0][0], sizeof rgba[0]));
    silt_rect changes[5];
    OK(silt_terrain_take_changes(world, changes, LENGTH(changes), &(uint32_t){0}));
    free(read_all(world));
    OK(silt_profile_set_tracing(world, true));
    OK(silt_world_set_threads(world, stats_of(world).threads % 3 + 1));
}

Test(property, drawing_reading_tracing_and_changing_threads_leave_the_result_alone)
{
    for (uint64_t seed = 21; seed <= 23; seed++) {
        const recipe recipe = {seed, .reactive = true, .bodies = 60};
        cr_assert_eq(history(recipe, 1, SILT_SIMD_AUTO, watch), history(recipe, 1, SILT_SIMD_AUTO, NULL));
    }
}

static bool is_liquid(silt_pixel pixel)
{
    return pixel.material == SILT_WATER || pixel.material == SILT_OIL;
}

// Waking everything is the brute-force twin of waking only what a change can reach. Two liquids may still
// trade a pixel, since which pairs try to is up to chance.
Test(property, pixels_come_to_rest_and_sleep_only_where_nothing_could_move)
{
    for (uint64_t seed = 31; seed <= 40; seed++) {
        silt_world *world = random_world((recipe){.seed = seed}, 1, SILT_SIMD_AUTO);
        silt_material helium;
        OK(silt_material_get(world, SILT_BUILTIN_MATERIALS, &helium, sizeof helium));
        helium.lifetime = 1;
        OK(silt_material_define(world, &helium, NULL));
        run_until_rest(world, 6000);
        silt_pixel *before = read_all(world);
        OK(silt_world_set_gravity(world, (silt_vec){0, 401}));
        run(world, 40);
        silt_pixel *after = read_all(world);
        int moved = 0;
        for (int i = 0, count = whole(world).width * whole(world).height; i < count; i++)
            moved +=
                before[i].material != after[i].material && (!is_liquid(before[i]) || !is_liquid(after[i]));
        cr_expect_eq(moved, 0, "seed %d: %d pixels slept too soon", (int)seed, moved);
        free(before);
        free(after);
        silt_world_destroy(world);
    }
}
