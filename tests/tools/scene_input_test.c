// A scene reads the same in every valid spelling and in every locale.
#include "common/picture.h"
#include "scene_fixture.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

TestSuite(scene_input, .init = scratch_enter, .fini = close_scene);

static void expect_alike(const char *const *texts, size_t count)
{
    load(texts[0]);
    const uint64_t hash = silt_world_hash(world);
    for (size_t i = 1; i < count; i++) {
        load(texts[i]);
        cr_expect_eq(silt_world_hash(world), hash, "this differs: %s", texts[i]);
    }
}

Test(scene_input, json_may_have_any_escape_and_any_spacing)
{
    cr_assert(picture_save("\xf0\x9f\x98\x80\xc3\xa9\x7f.png", (uint8_t[]){1, 2, 3, 255, 0, 0, 0, 0}, 2, 1));
    static const char *const TEXTS[] = {
        "{map: \"\\U0001f600\\xe9\\x7f.png\", seed: 5}",
        "{\"map\": \"\xf0\x9f\x98\x80\xc3\xa9\x7f.png\", \"seed\": 5, \"paint\": null}",
        "{\"map\": \".\\/\\ud83d\\uDE00\\u00e9\\u007f.png\", \"seed\": 5, \"paint\": []}",
        "\xef\xbb\xbf\t{\"map\"\n:\t\"\\ud83d\\ude00\\u00e9\\u007f.png\"\r\n,\"seed\"\n\n:5}\n\t",
    };
    expect_alike(TEXTS, LENGTH_OF(TEXTS));

    const uint64_t hash = silt_world_hash(world);
    uint8_t wide[256] = {0};
    for (size_t i = 0; TEXTS[2][i]; i++)
        wide[2 * i] = (uint8_t)TEXTS[2][i];
    cr_assert(open_bytes(wide, 2 * strlen(TEXTS[2])), "%s", message.text);
    cr_expect_eq(silt_world_hash(world), hash);
}

Test(scene_input, mistake_in_json_is_named_with_its_line)
{
    static const char *const TEXTS[] = {
        "{\"size\": [8, 8],\r\n\"sead\": 1}",
        "{\"size\": [8, 8]\n\"seed\": 1}",
        "{\"size\": [8, 8],\n\"map\": \"\\ud83d.png\"}",
        "{\"size\": [8, 8],\n\"map\": \"\xf6.png\"}",
        "{\"size\": [8, 8],\n\"map\": \"a\\u0000\"}",
        "{\"size\": [8, 8]}\n}",
    };
    for (size_t i = 0; i < LENGTH_OF(TEXTS); i++)
        cr_expect(!open_bytes(TEXTS[i], strlen(TEXTS[i])) && strstr(message.text, "s.yaml:2: "),
                  "%s gave: %s", TEXTS[i], message.text);
}

Test(scene_input, aliases_and_merge_keys_stand_for_what_they_name)
{
    static const char *const TEXTS[] = {
        "size: [40, 40]\nbodies: [{at: [9, 9], radius: 3}, {at: [9, 9], radius: 5}, {at: [9, 9], radius: 3}]",
        "size: [&n 40, *n]\nbodies: [&a {at: &p [9, 9], radius: 3}, {at: *p, radius: 5}, *a]\npaint: Null",
        "size: [40, 40]\nbodies: [&a {at: [9, 9], radius: 3}, &b {radius: 5, <<: *a}, {<<: [*a, "
        "*b]}]\npaint: NULL",
        "size: &p [40, 40]\nbodies: [{<<: &a {at: &p [9, 9]}, radius: 3}, {<<: *a, radius: 5}, {at: *p, "
        "radius: 3}]",
    };
    expect_alike(TEXTS, LENGTH_OF(TEXTS));
    static const error_case CASES[] = {{"paint: *nothing", "*nothing"}, {"bodies: [{<<: 1}]", "mapping"}};
    expect_errors(CASES, LENGTH_OF(CASES));
}

Test(scene_input, aliases_that_multiply_are_stopped)
{
    char text[2048] = "a0: &a0 [1]\n";
    for (int i = 1; i < 40; i++)
        (void)snprintf(text + strlen(text), sizeof text - strlen(text), "a%d: &a%d [*a%d, *a%d]\n", i, i,
                       i - 1, i - 1);
    cr_expect(!open_bytes(text, strlen(text)) && strstr(message.text, "aliases expand"), "%s", message.text);
}

#ifndef _WIN32
// The build makes this locale, whose decimal point is a comma, if it can.
Test(scene_input, numbers_do_not_follow_the_locale)
{
    if (setenv("LOCPATH", LOCALE_FOLDER, 1) != 0 || !setlocale(LC_NUMERIC, "comma"))
        cr_skip_test("there is no locale with a decimal comma");
    cr_assert_str_eq(localeconv()->decimal_point, ",");
    load("size: [8, 8]\nbodies: [{at: [1.5, 4]}]");
    NEAR(body_at(0).position.x, 1.5, 0);
    expect_errors(&(error_case){"bodies: [{radius: \"1,5\"}]", "1,5"}, 1);
}
#endif

Test(scene_input, picture_in_the_materials_own_colours_gets_a_hint)
{
    load("size: [8, 8]");
    silt_material sand;
    OK(silt_material_get(world, SILT_SAND, &sand, sizeof sand));
    uint8_t rgba[8] = {sand.color >> 16 & 0xff, sand.color >> 8 & 0xff, sand.color & 0xff, 255};
    cr_assert(picture_save("m.png", rgba, 2, 1) && open_file("m.png"));
    cr_expect(strstr(message.text, "sand") && strstr(message.text, "--palette"), "%s", message.text);
    load("map: m.png");
    cr_expect_not_null(strstr(message.text, "palette: true"));
    load("map: {image: m.png, palette: false}");
    cr_expect_str_empty(message.text);
    rgba[0] ^= 1;
    cr_assert(picture_save("m.png", rgba, 2, 1) && open_file("m.png"));
    cr_expect_str_empty(message.text);
}
