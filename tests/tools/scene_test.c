// Scene files: every key reaches the world, and every mistake is named with its line.
#include "common/output.h"
#include "common/picture.h"
#include "scene_fixture.h"

#include <string.h>

TestSuite(scene, .init = scratch_enter, .fini = close_scene);

static silt_material material_named(const char *name, uint32_t *id)
{
    silt_material material;
    OK(silt_material_find(world, name, id));
    OK(silt_material_get(world, *id, &material, sizeof material));
    return material;
}

Test(scene, world_keys_reach_the_config)
{
    load("{size: [30, 20], gravity: [1, -2], edges: Open, seed: 18446744073709551615, sleep: false,\n"
         " step_seconds: 0.01, substeps: 8, splash: false, settle: false, particle_size: 8,\n"
         " splash_budget: 7, particle_limit: 9}");
    silt_world_config config;
    OK(silt_world_get_config(world, &config, sizeof config));
    cr_expect(config.width == 30 && config.height == 20 && config.gravity.x == 1 && config.gravity.y == -2);
    cr_expect(config.edges == SILT_EDGES_OPEN && config.seed == UINT64_MAX && !config.sleep);
    cr_expect(config.step_seconds == 0.01F && config.substeps == 8);
    cr_expect(!config.splash && !config.settle && config.particle_size == 8);
    cr_expect(config.splash_budget == 7 && config.particle_limit == 9);
}

Test(scene, keys_apply_in_a_fixed_order_and_materials_may_refer_ahead)
{
    load("paint: [{material: MOSS, rect: [1, 1, 2, 2], solid: false, user: true}]\n"
         "reactions: [{between: [moss, any_destructible], into: [dust, air], chance: 0.25}]\n"
         "materials:\n"
         "  moss: {color: '#55CC44', lifetime: 2, decays_into: dust, transparent: true}\n"
         "  dust: {kind: powder, heap_angle: 20}\n"
         "  water: {viscosity: 0.5}\n"
         "size: [8, 8]\n");
    uint32_t moss_id, dust_id, water_id;
    const silt_material moss = material_named("moss", &moss_id), dust = material_named("dust", &dust_id);
    const silt_material water = material_named("water", &water_id);
    cr_expect(moss.kind == SILT_KIND_SOLID && moss.color == 0x55cc44 && moss.decays_into == dust_id);
    cr_expect(dust.kind == SILT_KIND_POWDER && dust.heap_angle == 20);
    cr_expect(water_id == SILT_WATER && water.viscosity == 0.5F && water.density == 1);
    cr_expect_eq(pixel_at(world, 2, 2).material, moss_id);
    cr_expect_eq(pixel_at(world, 2, 2).flags, SILT_PIXEL_FLAGS & ~SILT_PIXEL_SOLID);
    silt_reaction reaction;
    OK(silt_reaction_get(world, silt_reaction_count(world) - 1, &reaction, sizeof reaction));
    cr_expect(reaction.between[1] == SILT_ANY_DESTRUCTIBLE && reaction.into[0] == dust_id &&
              reaction.chance == 0.25F);
}

Test(scene, body_keys_reach_the_body)
{
    load("size: [99, 99]\n"
         "bodies: [{at: [5.5, 6], radius: 2, velocity: [3, 4], angle: 1, spin: 5, density: 6, friction: 7,\n"
         "  restitution: 0.5, damping: 8, spin_damping: 9, rolling_resistance: 0.25, gravity_scale: -1,\n"
         "  category: 2, mask: 0xfffffffe, color: 010203}, {type: static}]\n");
    silt_body_def def;
    OK(silt_body_get_def(world, body_at(0).id, &def, sizeof def));
    cr_expect(def.position.x == 5.5 && def.radius == 2 && def.velocity.y == 4 && def.angle == 1 &&
              def.spin == 5);
    cr_expect(def.density == 6 && def.friction == 7 && def.restitution == 0.5F && def.damping == 8);
    cr_expect(def.spin_damping == 9 && def.rolling_resistance == 0.25F && def.gravity_scale == -1);
    cr_expect(def.category == 2 && def.mask == 0xfffffffe && def.color == 0x010203);
    OK(silt_body_get_def(world, body_at(1).id, &def, sizeof def));
    cr_expect(def.type == SILT_BODY_STATIC && def.position.x == 49.5);
}

Test(scene, grid_numbers_its_bodies_row_by_row)
{
    load("{size: [99, 99], bodies: [{at: [10, 10], grid: [3, 2], spacing: [20, 30]}, {at: [5, 80], grid: [2, "
         "1]}]}");
    cr_expect(body_at(5).position.x == 50 && body_at(5).position.y == 40);
    cr_expect_eq(body_at(7).position.x, 13);
}

Test(scene, actions_wait_for_their_step_and_keep_their_order)
{
    load("size: [64, 64]\n"
         "actions:\n"
         "  - {step: 2, paint: {material: stone, circle: [10, 10, 5]}}\n"
         "  - {paint: {material: steel, rect: [0, 0, 1, 1]}}\n"
         "  - {step: 2, dig: {at: [10, 10], radius: 2}}\n");
    cr_expect_eq(pixel_at(world, 0, 0).material, SILT_STEEL);
    advance(1);
    cr_expect_eq(pixel_at(world, 13, 10).material, SILT_AIR);
    advance(1);
    cr_expect_eq(pixel_at(world, 13, 10).material, SILT_STONE);
    cr_expect_eq(pixel_at(world, 10, 10).material, SILT_AIR);
}

Test(scene, actions_push_move_and_remove_bodies)
{
    load("size: [999, 999]\n"
         "bodies: [{at: [50, 50], radius: 1, grid: [1, 4], spacing: [0, 50]}]\n"
         "actions:\n"
         "  - {gravity: [0, 0]}\n"
         "  - {step: 1, every: 2, until: 5, impulse: {body: 0, linear: [3.14159265, 0]}}\n"
         "  - {until: 5, force: {body: 1, linear: [31.4159265, 0]}}\n"
         "  - {step: 9, launch: {body: 2, velocity: [7, 8], spin: 9}}\n"
         "  - {step: 9, move: {body: 2, to: [500, 600]}}\n"
         "  - {step: 3, every: 1, remove: {body: 3}}\n");
    advance(9);
    cr_expect_float_eq(body_at(0).velocity.x, 3, 1e-3);
    cr_expect_float_eq(body_at(1).velocity.x, 10 * 6 / 60.0, 1e-3);
    cr_expect_eq(body_at(1).velocity.y, 0);
    cr_expect(body_at(2).position.y == 600 && body_at(2).velocity.x == 7 && body_at(2).spin == 9);
    cr_expect_eq(body_at(3).id, 0);
}

Test(scene, map_is_found_beside_the_scene_and_gives_the_size)
{
    static const char TEXT[] =
        "materials: {gold: }\nmap: {image: art\\m.png, at: [1, 2], colors: {FFCC00: gold}}";
    cr_assert(output_make_folder("level/art"));
    cr_assert(picture_save("level/art/m.png", (uint8_t[]){255, 255, 255, 255, 255, 204, 0, 255}, 2, 1));
    scratch_write("level/s.yaml", TEXT, strlen(TEXT));
    cr_assert(open_file("level/s.yaml"), "%s", message.text);
#ifdef _WIN32
    cr_expect_str_eq(scene_file(opened, 1), "level/art\\m.png");
#else
    cr_expect_str_eq(scene_file(opened, 1), "level/art/m.png");
#endif
    cr_expect_null(scene_file(opened, 2));
    cr_expect_not_null(strstr(message.text, "white background"));
    cr_expect_eq(pixel_at(world, 1, 2).material, SILT_AIR);
    cr_expect_eq(pixel_at(world, 2, 2).material, SILT_BUILTIN_MATERIALS);
}

Test(scene, image_is_known_by_its_content)
{
    cr_assert(picture_save("image.yaml", (uint8_t[]){1, 2, 3, 255}, 1, 1));
    cr_assert(open_file("image.yaml"), "%s", message.text);
    cr_expect_eq(pixel_at(world, 0, 0).b, 3);
    cr_expect_not_null(strstr(message.text, "--air"));
}

Test(scene, encoding_does_not_matter)
{
    static const char TEXT[] = "size: [8, 8]\r\npaint: [{rect: [0, 0, 2, 2]}]";
    load(TEXT);
    const uint64_t hash = silt_world_hash(world);
    for (size_t big_endian = 0; big_endian <= 1; big_endian++) {
        uint8_t wide[2 * sizeof TEXT] = {0};
        wide[big_endian] = 0xff;
        wide[!big_endian] = 0xfe;
        for (size_t i = 0; TEXT[i]; i++)
            wide[2 + 2 * i + big_endian] = (uint8_t)TEXT[i];
        for (size_t skipped = 0; skipped <= 2; skipped += 2) {
            cr_assert(open_bytes(wide + skipped, sizeof wide - skipped), "%s", message.text);
            cr_expect_eq(silt_world_hash(world), hash);
        }
    }
}

Test(scene, error_gives_its_cause_and_line)
{
    static const error_case CASES[] = {
        {"sead: 1", "sead"},
        {"size: [1, 1]", "twice"},
        {"seed: -1", "seed"},
        {"gravity: [0, .inf]", "gravity"},
        {"gravity: [[0], 1]", "gravity"},
        {"edges: round", "solid, open"},
        {"sleep: maybe", "maybe"},
        {"substeps: 1.5", "whole"},
        {"paint: 3", "a list"},
        {"paint: [{material: drit, rect: [0, 0, 1, 1]}]", "drit"},
        {"paint: [{material: dirt}]", "rect or circle"},
        {"paint: [{rect: [0, 0, -1, 1]}]", "rect"},
        {"materials: {a: {}, A: {}}", "twice"},
        {"materials: {sand: {kind: gas}}", "sand"},
        {"materials: {a: {color: #ff0000\n}}", "quotes"},
        {"reactions: [{between: [sand, water], into: [air, air], chance: 2}]", "chance"},
        {"bodies: [{radius: 0}]", "radius"},
        {"bodies: [{at: [99999, 0]}]", "99999"},
        {"bodies: [{grid: [4000, 4000]}]", "at most"},
        {"actions: [{step: 1}]", "something to do"},
        {"actions: [{step: 2, until: 1, gravity: [0, 0]}]", "until"},
        {"actions: [{gravity: [0, 0], dig: {at: [0, 0], radius: 1}}]", "one thing"},
        {"actions: [{dig: {at: [0, 0]}}]", "radius"},
        {"actions: [{remove: {body: 0}}]", "none"},
        {"map: missing.png", "missing.png"},
        {"paint: &a [*a]", "alias"},
        {"paint: [[[[[[[[[[[[[[[[[[[[", "nested"},
        {"\tseed: 1", "tab"},
        {"seed:\xc2\xa0 1\nsleep: true", "non-breaking"},
        {"// a note\nseed: 1", "starts with #"},
        {"# H\xf6hle", "UTF-8"},
        {"--- {seed: 1}", "second"},
    };
    expect_errors(CASES, LENGTH_OF(CASES));
}

Test(scene, file_without_a_world_is_refused)
{
    cr_expect(!open_bytes("", 0) && strstr(message.text, "empty"));
    cr_expect(!open_bytes("seed: 1", 7) && strstr(message.text, "size or map"));
    cr_expect(!open_file("missing.yaml") && strstr(message.text, "missing.yaml: "));
    cr_expect(!open_file(".") && strstr(message.text, "directory"));
}
