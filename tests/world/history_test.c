// The indices and the dirty lists depend on a world's history, and no result may. Each test compares a world
// that has been edited and restored with brute force, or with a copy that was loaded and so has no history.
#include "state/twins.h"
#include "support/twin.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 600, // px
    BODIES = 300,
    ROUNDS = 150,
    PICTURE = 96 // px
};

typedef struct playground {
    silt_world *world;
    uint64_t random;
    silt_body bodies[BODIES]; // some may be stale
} playground;

static silt_point random_point(playground *play)
{
    const double x = uniform(&play->random, 20, SIDE - 20);
    return (silt_point){x, uniform(&play->random, 20, SIDE - 20)};
}

// Most are static or damped, so that the world is mostly at rest.
static silt_body_def random_def(playground *play)
{
    static const uint32_t TYPES[] = {SILT_BODY_STATIC,  SILT_BODY_STATIC,    SILT_BODY_DYNAMIC,
                                     SILT_BODY_DYNAMIC, SILT_BODY_KINEMATIC, SILT_BODY_WALKER};
    const silt_point at = random_point(play);
    silt_body_def def = of_type(TYPES[pick(&play->random, 0, LENGTH(TYPES) - 1)], at.x, at.y, 1);
    def.sensor = def.type != SILT_BODY_WALKER && pick(&play->random, 0, 2) == 0;
    def.radius = (float)uniform(&play->random, 1, def.sensor ? 50 : 14);
    def.damping = 8;
    def.reports = SILT_REPORT_LIQUID;
    def.user_data = (uint64_t)pick(&play->random, 0, 1000);
    return def;
}

static playground new_playground(uint64_t seed)
{
    playground play = {.world = new_weightless_world(SIDE, SIDE), .random = seed};
    for (int i = 0; i < BODIES; i++)
        play.bodies[i] = add(play.world, random_def(&play));
    return play;
}

static void edit_at_random(playground *play)
{
    silt_world *world = play->world;
    silt_body *body = &play->bodies[pick(&play->random, 0, BODIES - 1)];
    silt_body_def def = random_def(play);
    if (!silt_body_exists(world, *body)) {
        *body = add(world, def);
        return;
    }
    switch (pick(&play->random, 0, 5)) {
    case 0:
        OK(silt_body_destroy(world, *body));
        break;
    case 1:
        OK(silt_body_set_def(world, *body, &def));
        break;
    case 2:
        OK(silt_body_set_position(world, *body, def.position));
        break;
    case 3:
        hang(world, SILT_JOINT_ROPE, *body, def.position.x, def.position.y);
        break;
    default:
        OK(silt_body_get_def(world, *body, &def, sizeof def));
        if (def.type == SILT_BODY_KINEMATIC)
            OK(silt_body_set_route(world, *body, (silt_point[]){random_point(play)}, 1, 900,
                                   SILT_ROUTE_ONCE));
        else if (def.type != SILT_BODY_STATIC)
            OK(silt_body_set_velocity(world, *body, (silt_vec){(float)uniform(&play->random, -400, 400), 0},
                                      0));
    }
}

// Edits the world, and now and then takes a checkpoint or returns to one, with edits pending in it.
static void make_history(playground *play, silt_checkpoint *checkpoint)
{
    for (int edits = pick(&play->random, 0, 3); edits > 0; edits--)
        edit_at_random(play);
    const int32_t choice = pick(&play->random, 0, 9);
    if (choice == 0) {
        OK(silt_checkpoint_release(play->world, *checkpoint));
        *checkpoint = take(play->world);
    } else if (choice == 1 && *checkpoint) {
        OK(silt_checkpoint_restore(play->world, *checkpoint));
    }
}

static void assert_same_events(const silt_world *a, const silt_world *b)
{
    cr_assert_eq(silt_event_count(a), silt_event_count(b));
    for (uint32_t i = 0; i < silt_event_count(a); i++) {
        silt_event one, other;
        OK(silt_event_get(a, i, &one, sizeof one));
        OK(silt_event_get(b, i, &other, sizeof other));
        cr_assert(one.kind == other.kind && one.body == other.body && one.other == other.other &&
                  one.user_data == other.user_data && one.point.x == other.point.x);
    }
}

static void assert_same_picture(silt_world *a, silt_world *b, silt_point origin)
{
    static uint8_t pictures[2][PICTURE * PICTURE * 4];
    silt_view view;
    silt_view_init(&view, sizeof view, PICTURE, PICTURE);
    view.origin = origin;
    OK(silt_draw(a, &view, pictures[0], (size_t)PICTURE * 4));
    OK(silt_draw(b, &view, pictures[1], (size_t)PICTURE * 4));
    cr_assert(memcmp(pictures[0], pictures[1], sizeof *pictures) == 0);
}

Test(history, edited_and_restored_world_steps_reports_and_draws_as_its_loaded_copy_does)
{
    playground play = new_playground(1);
    silt_checkpoint checkpoint = 0;
    for (int round = 0; round < ROUNDS; round++) {
        make_history(&play, &checkpoint);
        if (round % 20 == 0)
            paint(play.world, round % 40 ? SILT_AIR : SILT_WATER, 100, 100, 60, 60);
        silt_world *copy = copy_of(play.world, host_with(1, SILT_NO_BUDGET));
        assert_same_picture(play.world, copy, random_point(&play));
        for (int step = 0; step < 4; step++) {
            run(play.world, 1);
            run(copy, 1);
            assert_same_events(play.world, copy);
            assert_same(play.world, copy);
        }
        silt_world_destroy(copy);
    }
    silt_world_destroy(play.world);
}

// Returns how many pairs of a sensor and another body overlap by more than `depth` px.
static int count_overlaps(const silt_world *world, double depth)
{
    uint32_t count;
    silt_body_state *states = list_bodies_of(world, &count);
    static silt_body_def defs[BODIES];
    for (uint32_t i = 0; i < count; i++)
        OK(silt_body_get_def(world, states[i].id, &defs[i], sizeof *defs));
    int overlaps = 0;
    for (const silt_body_def *a = defs; a < defs + count; a++)
        for (const silt_body_def *b = defs; a->sensor && b < defs + count; b++)
            overlaps +=
                !b->sensor && distance(a->position, b->position) < (double)(a->radius + b->radius) - depth;
    free(states);
    return overlaps;
}

Test(history, sensor_events_add_up_to_the_overlaps_that_brute_force_finds)
{
    const double rounding = 1e-4; // px
    playground play = new_playground(2);
    int inside = 0;
    for (int step = 0; step < 4 * ROUNDS; step++) {
        if (step % 4 == 0)
            edit_at_random(&play);
        run(play.world, 1);
        for (uint32_t i = 0; i < silt_event_count(play.world); i++) {
            silt_event event;
            OK(silt_event_get(play.world, i, &event, sizeof event));
            inside += (event.kind == SILT_EVENT_SENSOR_ENTERED) - (event.kind == SILT_EVENT_SENSOR_LEFT);
        }
        cr_assert(inside >= count_overlaps(play.world, rounding) &&
                      inside <= count_overlaps(play.world, -rounding),
                  "step %d", step);
    }
    cr_assert_gt(inside, 50);
    silt_world_destroy(play.world);
}

// A ball on this many pegs has more contacts than it can keep.
Test(history, order_in_which_static_bodies_were_sorted_changes_no_contact)
{
    silt_world *world = new_world(SIDE, SIDE);
    uint64_t random = 3;
    silt_body pegs[BODIES];
    for (int i = 0; i < BODIES; i++) {
        const double angle = uniform(&random, 0.5, 2.6);
        const float radius = i % 3 ? 1 : 8;
        pegs[i] = add(world, of_type(SILT_BODY_STATIC, 300 + (40 + radius) * cos(angle),
                                     300 + (40 + radius) * sin(angle), radius));
    }
    add(world, ball(300, 300, 40));
    for (int i = 0; i < BODIES; i += 3) {
        OK(silt_body_set_position(world, pegs[i + i % 2], position_of(world, pegs[i + i % 2])));
        OK(silt_body_destroy(world, pegs[i + 2]));
        silt_world *copy = copy_of(world, host_with(1, SILT_NO_BUDGET));
        run(world, 1);
        run(copy, 1);
        assert_same(world, copy);
        silt_world_destroy(copy);
    }
    silt_world_destroy(world);
}

Test(history, static_body_reports_liquid_of_either_form_that_comes_and_goes_long_after_it_was_made)
{
    for (int as_particles = 0; as_particles < 2; as_particles++) {
        silt_world_config config = cells_config(100, 100);
        config.settle = 0;
        silt_world *world = world_from(&config, 1);
        silt_body_def def = of_type(SILT_BODY_STATIC, 50, 85, 6);
        def.reports = SILT_REPORT_LIQUID;
        add(world, def);
        run(world, RATE);
        if (as_particles)
            OK(silt_particles_fill(world, (silt_rect){0, 10, 100, 40}, SILT_WATER, (silt_vec){0, 0}, NULL));
        else
            paint(world, SILT_WATER, 0, 10, 100, 40);
        cr_assert_geq(run_logging(world, 3 * RATE, SILT_EVENT_LIQUID_ENTERED).count, 1);
        paint(world, SILT_AIR, 0, 0, 100, 100);
        OK(silt_particles_drain(world, whole(world), NULL));
        cr_assert_eq(run_logging(world, 2, SILT_EVENT_LIQUID_LEFT).count, 1);
        silt_world_destroy(world);
    }
}

static void assert_counts_match_brute_force(playground *play)
{
    const uint32_t living = (uint32_t)stats_of(play->world).particles;
    silt_particle *all = calloc(living + 1, sizeof *all);
    uint32_t count;
    OK(silt_particles_read(play->world, whole(play->world), all, sizeof *all, living, &count));
    cr_assert_eq(count, living);
    for (int query = 0; query < 10; query++) {
        const silt_point corner = random_point(play);
        const silt_rect rect = {(int32_t)corner.x, (int32_t)corner.y, 70, 30};
        uint32_t expected = 0;
        for (const silt_particle *each = all; each < all + living; each++)
            expected += each->position.x >= rect.x && each->position.x < rect.x + rect.width &&
                        each->position.y >= rect.y && each->position.y < rect.y + rect.height;
        OK(silt_particles_count(play->world, rect, &count, NULL));
        cr_assert_eq(count, expected);
    }
    free(all);
}

Test(history, particles_are_found_after_every_fill_drain_step_hash_and_restore)
{
    playground play = {.world = new_world(SIDE, SIDE), .random = 4};
    silt_checkpoint checkpoint = take(play.world);
    for (int round = 0; round < ROUNDS; round++) {
        const silt_point corner = random_point(&play);
        const silt_rect rect = {(int32_t)corner.x, (int32_t)corner.y, 90, 50};
        const int32_t choice = pick(&play.random, 0, 7);
        if (choice <= 1)
            OK(silt_particles_fill(play.world, rect, SILT_WATER, (silt_vec){900, -600}, NULL));
        else if (choice <= 3)
            OK(silt_particles_drain(play.world, rect, NULL));
        else if (choice == 4)
            run(play.world, 1);
        else if (choice == 5)
            silt_world_hash(play.world);
        else if (choice == 6)
            checkpoint = take(play.world);
        else
            OK(silt_checkpoint_restore(play.world, checkpoint));
        assert_counts_match_brute_force(&play);
    }
    silt_world_destroy(play.world);
}

Test(history, joint_is_drawn_in_a_view_that_holds_neither_of_its_ends)
{
    for (int32_t length = 40; length < 30000; length *= 3) {
        silt_world *world = new_weightless_world(30000, 100);
        for (int i = 0; i < 50; i++)
            hang(world, SILT_JOINT_ROD, add(world, ball(20, 10, 1)), 30, 10);
        hang(world, SILT_JOINT_ROD, add(world, ball(100, 50.5, 1)), 100 + length, 50.5);
        uint8_t pixel[4] = {0};
        silt_view view;
        silt_view_init(&view, sizeof view, 1, 1);
        view.layers = SILT_DRAW_JOINTS;
        view.origin = (silt_point){90 + length, 50};
        OK(silt_draw(world, &view, pixel, sizeof pixel));
        cr_assert_eq(pixel[3], 255, "a joint of %d px", length);
        silt_world_destroy(world);
    }
}
