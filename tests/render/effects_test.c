// The effects of silt_draw: flames, clouds, light, charring, flashes and water.
#include "state/twins.h"
#include "support/checks.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 256,
    AIR = 0x20
};

typedef uint8_t picture[SIDE][SIDE][4];

static picture plain, fancy;
static silt_world *world;

static void create(void)
{
    world = new_cells(SIDE, SIDE);
}

static void destroy(void)
{
    silt_world_destroy(world);
}

TestSuite(effects, .init = create, .fini = destroy);

static silt_view view_with(uint32_t effects)
{
    silt_view view;
    silt_view_init(&view, sizeof view, SIDE, SIDE);
    view.background = 0xff000000 | AIR * 0x010101;
    view.effects = effects;
    return view;
}

static void draw(silt_world *drawn, silt_view view, picture out)
{
    OK(silt_draw(drawn, &view, out[0][0], sizeof out[0]));
}

static void draw_both(uint32_t effects)
{
    draw(world, view_with(0), plain);
    draw(world, view_with(effects), fancy);
}

static double mean(picture from, silt_rect rect, int channel)
{
    double sum = 0;
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++)
            sum += from[y][x][channel];
    return sum / rect.width / rect.height;
}

static int largest_difference(void)
{
    int largest = 0;
    for (size_t i = 0; i < sizeof plain; i++) {
        const int difference = abs(((uint8_t *)plain)[i] - ((uint8_t *)fancy)[i]);
        largest = difference > largest ? difference : largest;
    }
    return largest;
}

static void explode(double x, double y, float radius)
{
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, (silt_point){x, y}, radius);
    OK(silt_explode(world, &blast, NULL, NULL, 0, 0, NULL));
}

// A burning wall beside a pool, and a blast over them.
static void stage_everything(void)
{
    paint(world, SILT_WOOD, 20, 150, 60, 106);
    paint(world, SILT_STEEL, 120, 160, 2, 96);
    paint(world, SILT_WATER, 122, 180, 134, 76);
    paint(world, SILT_FIRE, 20, 146, 60, 4);
    paint(world, SILT_STEAM, 150, 150, 60, 10);
    run(world, RATE);
    explode(170, 60, 14);
    run(world, 3);
}

Test(effects, each_one_changes_the_picture_and_none_the_world)
{
    stage_everything();
    const uint64_t hash = silt_world_hash(world);
    draw(world, view_with(SILT_EFFECTS_ALL), plain);
    for (uint32_t effect = 1; effect < SILT_EFFECTS_ALL; effect *= 2) {
        draw(world, view_with(SILT_EFFECTS_ALL & ~effect), fancy);
        cr_assert_gt(largest_difference(), 20, "effect %u", effect);
    }
    cr_assert_eq(silt_world_hash(world), hash);
    const silt_view view = view_with(SILT_EFFECTS_ALL + 1);
    REFUSED(world, silt_draw(world, &view, fancy[0][0], sizeof fancy[0]), "effects");
}

Test(effects, a_view_of_the_first_release_has_none)
{
    stage_everything();
    silt_view old = view_with(SILT_EFFECTS_ALL);
    old.struct_size = offsetof(silt_view, effects);
    draw(world, old, fancy);
    draw(world, view_with(0), plain);
    cr_assert_eq(largest_difference(), 0);
}

Test(effects, a_picture_is_the_same_in_parts_and_from_a_packed_copy_on_other_threads)
{
    stage_everything();
    silt_host host = host_with(3, 0);
    host.simd = SILT_SIMD_BASELINE;
    silt_world *copy = copy_of(world, host);
    const float zooms[] = {1, 0.125F, 0.5F, 4};
    for (size_t i = 0; i < LENGTH(zooms); i++) {
        silt_view view = view_with(SILT_EFFECTS_ALL);
        view.zoom = zooms[i];
        const silt_point origin = view.origin = zooms[i] > 1 ? (silt_point){70, 130} : (silt_point){-16, 0};
        draw(world, view, plain);
        draw(copy, view, fancy);
        cr_assert_eq(largest_difference(), 0, "at zoom %g", (double)zooms[i]);
        view.width = view.height = SIDE / 4;
        for (int part = 0; part < 16; part++) {
            const int x = part % 4 * view.width, y = part / 4 * view.height;
            view.origin = (silt_point){origin.x + x / (double)zooms[i], origin.y + y / (double)zooms[i]};
            OK(silt_draw(world, &view, fancy[y][x], sizeof fancy[0]));
        }
        cr_assert_leq(largest_difference(), 2, "at zoom %g", (double)zooms[i]);
    }
    silt_world_destroy(copy);
}

Test(effects, a_flame_cools_from_white_to_red_and_lights_only_what_is_near)
{
    paint(world, SILT_STONE, 0, 230, SIDE, 26);
    paint(world, SILT_FIRE, 20, 170, 50, 50);
    draw_both(SILT_EFFECTS_ALL);
    cr_assert_gt(mean(fancy, (silt_rect){30, 180, 30, 30}, 2), 130);
    cr_assert_gt(fancy[235][45][0], plain[235][45][0] + 30);
    cr_assert_arr_eq(fancy[235][70 + SILT_EFFECT_REACH], plain[235][70 + SILT_EFFECT_REACH], 4);
    run(world, 26);
    draw_both(SILT_EFFECT_FLAMES);
    const silt_rect flame = {30, 160, 30, 30};
    cr_assert(mean(fancy, flame, 0) > 1.4 * mean(fancy, flame, 1) && mean(fancy, flame, 2) < 50);
}

Test(effects, scattered_steam_is_one_soft_cloud)
{
    sprinkle(world, SILT_STEAM, (silt_rect){60, 60, 120, 120}, 0.3F);
    draw_both(SILT_EFFECT_CLOUDS);
    for (int x = 70; x < 170; x++)
        cr_assert(fancy[120][x][0] > AIR + 20 && abs(fancy[120][x][0] - fancy[120][x + 1][0]) < 30, "at %d",
                  x);
}

Test(effects, wood_chars_in_its_own_colours)
{
    silt_material wood;
    OK(silt_material_get(world, SILT_WOOD, &wood, sizeof wood));
    for (int32_t i = 0; i < 2; i++) {
        wood.color = i ? 0x2020f0 : 0x20f020;
        OK(silt_material_define(world, &wood, NULL));
        paint(world, SILT_WOOD, 128 * i, 200, 100, 3);
        paint(world, SILT_FIRE, 128 * i, 199, 100, 1);
    }
    run(world, RATE + RATE / 2);
    draw_both(SILT_EFFECT_CHARRING);
    const silt_rect green = {0, 200, 100, 3}, blue = {128, 200, 100, 3};
    cr_assert_gt(count_of(world, SILT_EMBER), 500);
    cr_assert_gt(mean(fancy, green, 1), mean(fancy, blue, 1) + 30);
    cr_assert_gt(mean(fancy, blue, 2), mean(fancy, green, 2) + 30);
}

Test(effects, a_flash_stays_within_its_rectangle_fades_and_is_taken_back_by_a_rollback)
{
    const silt_checkpoint before = take(world);
    explode(100, 140, 14);
    silt_rect rect;
    uint32_t count;
    for (int step = 0; step < RATE / 2; step += 5) {
        OK(silt_draw_get_flashes(world, &rect, 1, &count));
        draw_both(SILT_EFFECT_FLASHES);
        cr_assert(count == 1 && largest_difference() > 10);
        cr_assert_eq(mean(fancy, (silt_rect){0, 0, SIDE, rect.y - 16}, 0), AIR);
        run(world, 5);
    }
    REFUSED_WITH(world, silt_draw_get_flashes(world, NULL, 0, &count), SILT_ERROR_BUFFER, "buffer");
    run(world, RATE / 2);
    OK(silt_draw_get_flashes(world, NULL, 0, &count));
    explode(100, 140, 14);
    OK(silt_checkpoint_restore(world, before));
    draw_both(SILT_EFFECTS_ALL);
    cr_assert_eq(largest_difference(), 0);
}

Test(effects, water_has_a_line_deepens_in_either_form_and_tints_a_body)
{
    paint(world, SILT_WATER, 0, 140, 128, 116);
    OK(silt_particles_fill(world, (silt_rect){128, 140, 128, 116}, SILT_WATER, (silt_vec){0, 0}, NULL));
    silt_body_def def = ball(40, 240, 8);
    def.color = 0xff0000;
    def.density = 3;
    add(world, def);
    run(world, 1);
    draw_both(SILT_EFFECT_WATER);
    int top = 130;
    while (pixel_at(world, 90, top).material == SILT_AIR)
        top++;
    cr_assert_gt(fancy[top][90][1], fancy[top + 2][90][1] + 40);
    cr_assert_gt(fancy[145][90][1], fancy[220][90][1] + 40);
    NEAR(fancy[180][200][1], fancy[180][90][1], 8);
    cr_assert(fancy[240][40][2] > plain[240][40][2] + 30 && fancy[240][40][0] > 80);
}
