// Joints, movers, projectiles, probes and armies in scene files.
#include "scene_fixture.h"

TestSuite(scene_game, .init = scratch_enter, .fini = close_scene);

static double distance(uint64_t index, double x, double y)
{
    return hypot(body_at(index).position.x - x, body_at(index).position.y - y);
}

Test(scene_game, chain_hangs_reels_in_and_falls_when_cut)
{
    load("size: [200, 900]\n"
         "bodies: [{at: [100, 50], grid: [1, 3], spacing: [0, 20]}]\n"
         "joints: [{kind: rope, body: 0, anchor: [100, 10]}, {body: 0, other: 1, count: 2}]\n"
         "actions: [{step: 30, reel: {joint: 0, length: 25}}, {step: 90, cut: {joint: 2}}, {step: 91, cut: "
         "{joint: 2}}]\n");
    advance(30);
    NEAR(distance(2, 100, 10), 80, 0.5);
    advance(60);
    NEAR(distance(2, 100, 10), 65, 0.5);
    advance(RATE);
    NEAR(distance(1, 100, 10), 45, 0.5);
    NEAR(distance(2, 100, 10), 65 + GRAVITY / 2, 5);
}

Test(scene_game, fan_ties_each_body_to_one_and_a_motor_keeps_its_torque)
{
    load("size: [99, 99]\n"
         "gravity: [0, 0]\n"
         "bodies: [{at: [10, 10], type: static}, {at: [30, 10], grid: [2, 1], spacing: [20, 0]}]\n"
         "joints: [{kind: motor, body: 1, other: 0, count: 2, fan: true, speed: 3}]\n"
         "actions: [{step: 10, motor: {joint: 1, speed: -2}}]\n");
    advance(20);
    NEAR(body_at(1).spin, 3, 0.01);
    NEAR(body_at(2).spin, -2, 0.01);
}

Test(scene_game, hinge_slider_and_rope_attach_where_the_scene_says)
{
    load("size: [600, 400]\n"
         "bodies: [{at: [130, 100]}, {at: [300, 100]}, {at: [500, 100]}]\n"
         "joints:\n"
         "  - {kind: hinge, body: 0, at: [100, 100], limits: [0, 0.5]}\n"
         "  - {kind: slider, body: 1, axis: [-1, 0], speed: 20, force: 1e6}\n"
         "  - {kind: rope, body: 2, at: [500, 97], anchor: [500, 50], length: 47}\n");
    advance(RATE);
    NEAR(distance(0, 100 + 30 * cos(0.5), 100 + 30 * sin(0.5)), 0, 0.1);
    NEAR(distance(1, 280, 100), 0, 0.2);
    NEAR(distance(2, 500, 100), 0, 0.1);
}

Test(scene_game, walker_walks_and_jumps_and_lifts_follow_their_routes)
{
    load("size: [400, 200]\n"
         "bodies:\n"
         "  - {at: [20, 192], radius: 8, type: walker, gait: {acceleration: 100000}}\n"
         "  - {at: [300, 20], grid: [2, 1], spacing: [20, 0], type: kinematic, route: {points: [[300, 60]], "
         "speed: 50}}\n"
         "actions: [{step: 10, walk: {body: 0, speed: 60}}, {step: 70, jump: {body: 0, speed: 200}}]\n");
    advance(70);
    NEAR(body_at(0).position.x, 80, 2);
    NEAR(distance(2, 320, 60), 0, 0.01);
    advance(RATE / 2);
    NEAR(body_at(0).position.y, 192 - 200 * 200 / (2 * GRAVITY), 2);
}

Test(scene_game, spawned_shots_take_new_indices_and_leave_craters)
{
    load("size: [200, 100]\n"
         "gravity: [0, 0]\n"
         "paint: [{rect: [100, 0, 100, 100]}]\n"
         "bodies: [{at: [10, 10]}]\n"
         "actions:\n"
         "  - {spawn: {at: [10, 50], type: projectile, radius: 1, velocity: [600, 0]}}\n"
         "  - {every: 1, craters: {radius: 10, debris: 0}}\n");
    cr_expect_eq(body_at(1).velocity.x, 600);
    advance(20);
    cr_expect_eq(body_at(1).id, 0);
    NEAR(100 * 100 - count_of(world, SILT_DIRT), M_PI * 10 * 10 / 2, 25);
}

Test(scene_game, probes_answer_in_order_and_see_earlier_actions)
{
    load("size: [200, 100]\n"
         "paint: [{material: glass, rect: [50, 0, 5, 100]}, {rect: [30, 20, 1, 1]}]\n"
         "bodies: [{at: [10, 80]}, {at: [100, 20.5], radius: 5, category: 2}]\n"
         "actions:\n"
         "  - {ray: {from: [0, 20.5], to: [199, 20.5]}}\n"
         "  - {remove_islands: {rect: [0, 0, 200, 100], size: 2}}\n"
         "  - {ray: {from: [0, 20.5], to: [199, 20.5]}}\n"
         "  - {ray: {from: [0, 20.5], to: [199, 20.5], stops: [solid, liquid]}}\n"
         "  - {remove: {body: 0}}\n"
         "  - {nearest: {at: [10, 80], ignore: 0}}\n"
         "  - {nearest: {at: [10, 80], range: 50}}\n");
    size_t count;
    const probe *probes = scene_probes(opened, &count);
    cr_assert_eq(count, 5);
    NEAR(probes[0].hit.point.x, 30, 1e-3);
    NEAR(probes[1].hit.point.x, 95, 1e-3);
    cr_expect_eq(probes[1].index, 1);
    cr_expect_eq(probes[2].hit.material, SILT_GLASS);
    cr_expect(probes[3].hit.body && probes[3].index == 1);
    cr_expect_eq(probes[4].hit.body, 0);
}

#define TWO_ARMIES                                                                                           \
    "size: [400, 100]\n"                                                                                     \
    "gravity: [0, 0]\n"                                                                                      \
    "bodies: [{at: [20, 50]}, {at: [380, 50], category: 2}]\n"                                               \
    "armies:\n"                                                                                              \
    "  - {category: 1, enemies: 2, march: [100, 0], sight: 0, range: 200, scatter: 0, frailty: 0}\n"         \
    "  - {category: 2, enemies: 1, range: 1, frailty: 1}\n"

Test(scene_game, army_marches_into_range_and_kills)
{
    load(TWO_ARMIES);
    for (int step = 0; step < 5 * RATE && body_at(1).id; step++) {
        advance(1);
        cr_assert(body_at(0).position.x < 240);
    }
    cr_expect(body_at(0).position.x > 180 && body_at(1).id == 0);
}

Test(scene_game, army_holds_its_fire_without_a_line_of_sight)
{
    load(TWO_ARMIES "paint: [{rect: [350, 0, 4, 100]}]\n");
    for (int step = 0; step < 4 * RATE; step++) {
        advance(1);
        cr_assert_eq(stats_of(world).bodies, 2);
    }
}

Test(scene_game, grid_varies_in_place_size_and_colour)
{
    load("{size: [99, 99], bodies: [{at: [20, 20], grid: [3, 1], spacing: [20, 0], jitter: 2, shrink: 0.5, "
         "color: [\"000000\", \"804020\"]}]}");
    const uint32_t colors[] = {0x000000, 0x402010, 0x804020};
    for (int i = 0; i < 3; i++) {
        silt_body_def def;
        OK(silt_body_get_def(world, body_at(i).id, &def, sizeof def));
        cr_expect_eq(def.color, colors[i]);
        cr_expect(def.radius >= 2 && def.radius < 4);
        const double moved = distance(i, 20 + 20 * i, 20);
        cr_expect(moved > 0 && moved <= 2 * M_SQRT2);
    }
}

Test(scene_game, error_gives_its_cause_and_line)
{
    static const error_case CASES[] = {
        {"joints: [{body: 0, anchor: [1, 1]}]", "has none"},
        {"bodies: [{reports: [hits, news]}]", "news"},
        {"bodies: [{color: []}]", "colours"},
        {"bodies: [{gait: {step_height: 2}}]", "walker"},
        {"bodies: [{route: {points: [[1, 1]], speed: 2}}]", "kinematic"},
        {"bodies: [{type: kinematic, route: {points: [1, 1], speed: 2}}]", "[x, y]"},
        {"bodies: [{type: walker, sensor: true}]", "sensor"},
        {"armies: [{category: 1}]", "enemies"},
        {"actions: [{ray: {from: [1, 1]}}]", "to"},
        {"actions: [{cut: {joint: 0}}]", "has none"},
        {"joints: [{body: 0}]\nbodies: [{}]", "other or anchor"},
        {"joints: [{body: 0, other: 1, anchor: [1, 1]}]\nbodies: [{}, {}]", "not both"},
        {"joints: [{body: 0, other: 1, count: 2}]\nbodies: [{}, {}]", "past the last"},
        {"joints: [{kind: hinge, body: 0, anchor: [1, 1]}]\nbodies: [{}]", "one point"},
        {"joints: [{kind: weld, body: 0, speed: 1}]\nbodies: [{}]", "cannot have a motor"},
        {"joints: [{body: 0, other: 0}]\nbodies: [{}]", "itself"},
        {"actions: [{step: 99, walk: {body: 0, speed: 1}}]\nbodies: [{}]", "not a walker"},
    };
    expect_errors(CASES, LENGTH_OF(CASES));
}
