// A body's contacts, its touches, and the materials around it. The forces come from statics.
#include "game/support.h"
#include "state/twins.h"

enum {
    MOST_CONTACTS = 16
};

typedef struct load {
    uint32_t count;
    double x, y, pressing; // the sum of all forces, and that of the normal forces' sizes
    silt_contact contacts[MOST_CONTACTS];
} load;

static load load_on(const silt_world *world, silt_body body)
{
    load found = {0};
    OK(silt_body_get_contacts(world, body, found.contacts, sizeof *found.contacts, MOST_CONTACTS,
                              &found.count));
    for (const silt_contact *each = found.contacts; each < found.contacts + found.count; each++) {
        found.x += (double)(each->normal.x * each->force + each->friction.x);
        found.y += (double)(each->normal.y * each->force + each->friction.y);
        found.pressing += (double)each->force;
        cr_assert(each == found.contacts || each[-1].other <= each->other);
    }
    return found;
}

static const double WEIGHT = M_PI * 64 * GRAVITY; // of a body of radius 8

Test(contacts, the_lower_of_two_bodies_feels_both_weights_awake_asleep_and_loaded)
{
    for (int forms = 0; forms < 4; forms++) {
        silt_world *world = new_world(100, 100);
        paint(world, SILT_STONE, 0, 80, 100, 20);
        const silt_body lower = add_either(world, ball(50, 72, 8), forms & 1);
        silt_body_def def = ball(50, 56, 8);
        def.user_data = 5;
        const silt_body upper = add_either(world, def, forms & 2);
        for (int round = 0; round < 3; round++) {
            run(world, round == 0 ? 20 : 60);
            silt_world *read = round == 2 ? copy_of(world, host_with(1, SILT_NO_BUDGET)) : world;
            cr_assert_eq(state_of(read, lower).awake, round == 0);
            const load below = load_on(read, lower), above = load_on(read, upper);
            NEAR(below.pressing / WEIGHT, 3, 0.1);
            NEAR(below.y / WEIGHT, -1, 0.05);
            NEAR(above.y / WEIGHT, -1, 0.05);
            const silt_contact *ground = below.contacts, *top = &below.contacts[below.count - 1];
            cr_assert(ground->other == 0 && ground->material == SILT_STONE && top->other == upper &&
                      top->other_user_data == 5);
            cr_assert_eq(top->material, forms & 2 ? SILT_WOOD : SILT_AIR);
            NEAR(ground->point.y, 80, 0.5);
            NEAR(top->point.y, 64, 0.5);
            NEAR(top->normal.y, 1, 0.01);
            if (read != world)
                silt_world_destroy(read);
        }
        silt_world_destroy(world);
    }
}

Test(contacts, on_a_slope_the_normal_is_the_slopes_and_friction_bears_the_rest)
{
    for (int is_shape = 0; is_shape < 2; is_shape++) {
        silt_world *world = new_world(200, 200);
        for (int32_t x = 0; x < 200; x += 4)
            paint(world, SILT_STONE, x, 100 + x / 4, 4, 100);
        silt_body_def def = ball(102, 116, 8);
        def.angle = (float)atan(0.25);
        def.friction = 2;
        def.rolling_resistance = 1;
        const silt_body body = add_either(world, def, is_shape);
        run(world, 120);
        const load found = load_on(world, body);
        NEAR(found.pressing / WEIGHT, cos(atan(0.25)), 0.05);
        NEAR(found.contacts[0].normal.x, sin(atan(0.25)), 0.1);
        NEAR(found.x / WEIGHT, 0, 0.1);
        NEAR(found.y / WEIGHT, -1, 0.05);
        silt_world_destroy(world);
    }
}

Test(contacts, a_press_crushes_a_walker_with_many_times_its_weight)
{
    for (int is_shape = 0; is_shape < 2; is_shape++) {
        silt_world *world = new_world(100, 100);
        paint(world, SILT_STONE, 0, 80, 100, 20);
        const silt_body walker = add_either(world, of_type(SILT_BODY_WALKER, 50, 72, 8), is_shape);
        const silt_body press = add_either(world, of_type(SILT_BODY_KINEMATIC, 50, 40, 20), true);
        run(world, 10);
        NEAR(load_on(world, walker).pressing / WEIGHT, 1, 0.05);
        cr_assert_eq(load_on(world, walker).contacts[0].material, SILT_STONE);
        OK(silt_body_set_velocity(world, press, (silt_vec){0, 20}, 0));
        run(world, 16);
        const load found = load_on(world, walker);
        cr_assert(found.pressing > 50 * WEIGHT && fabs(found.y) < found.pressing / 10, "%g and %g",
                  found.pressing / WEIGHT, found.y / WEIGHT);
        uint32_t count;
        REFUSED_WITH(world, silt_body_get_contacts(world, walker, NULL, sizeof(silt_contact), 0, &count),
                     SILT_ERROR_BUFFER, "");
        silt_contact contacts[MOST_CONTACTS];
        REFUSED(world, silt_body_get_contacts(world, walker, contacts, 8, MOST_CONTACTS, &count), "stride");
        REFUSED_WITH(world, silt_body_get_contacts(world, 0, NULL, 0, 0, &count), SILT_ERROR_STALE, "body");
        silt_world_destroy(world);
    }
}

typedef struct touch_counts {
    uint32_t began, ended, hits;
    silt_event last;
} touch_counts;

static touch_counts run_touching(silt_world *world, int steps)
{
    touch_counts counts = {0};
    for (int step = 0; step < steps; step++) {
        run(world, 1);
        for (uint32_t i = 0; i < silt_event_count(world); i++) {
            OK(silt_event_get(world, i, &counts.last, sizeof counts.last));
            counts.began += counts.last.kind == SILT_EVENT_TOUCH_BEGAN;
            counts.ended += counts.last.kind == SILT_EVENT_TOUCH_ENDED;
            counts.hits += counts.last.kind == SILT_EVENT_HIT;
        }
    }
    return counts;
}

Test(touches, a_landing_begins_one_touch_that_lasts_through_sleep_and_rollback_until_a_jump)
{
    for (int forms = 0; forms < 4; forms++) {
        silt_world *world = new_world(400, 100);
        paint(world, SILT_ICE, 0, 80, 400, 20);
        silt_body_def def = of_type(forms & 2 ? SILT_BODY_WALKER : SILT_BODY_DYNAMIC, 50, 40, 8);
        def.reports = SILT_REPORT_TOUCHES;
        const silt_body body = add_either(world, def, forms & 1);
        touch_counts counts = run_touching(world, 120);
        cr_assert(counts.began == 1 && counts.ended == 0 && counts.hits == 0 && !state_of(world, body).awake,
                  "forms %d: %u began and %u ended", forms, counts.began, counts.ended);
        cr_assert(counts.last.body == body && counts.last.other == 0 && counts.last.material == SILT_ICE);
        NEAR(counts.last.normal.y, -1, 0.01);
        const silt_checkpoint resting = take(world);
        for (int round = 0; round < 2; round++) {
            OK(silt_body_set_velocity(world, body, (silt_vec){80, 0}, 0));
            cr_assert_eq(run_touching(world, 20).ended, 0);
            OK(silt_body_set_velocity(world, body, (silt_vec){0, -150}, 0));
            counts = run_touching(world, 5);
            cr_assert(counts.began == 0 && counts.ended == 1);
            OK(silt_checkpoint_restore(world, resting));
        }
        silt_world_destroy(world);
    }
}

Test(touches, a_static_plate_is_told_of_a_bounce_of_a_stay_and_of_a_removal)
{
    for (int forms = 0; forms < 4; forms++) {
        silt_world *world = new_world(100, 200);
        silt_body_def def = of_type(SILT_BODY_STATIC, 50, 150, 20);
        def.reports = SILT_REPORT_TOUCHES | SILT_REPORT_HITS;
        const silt_body plate = add_either(world, def, forms & 1);
        def = ball(50, 60, 8);
        def.restitution = 0.8F;
        def.user_data = 9;
        silt_body visitor = add_either(world, def, forms & 2);
        touch_counts counts = run_touching(world, 50);
        cr_assert(counts.began == 1 && counts.ended == 1 && counts.hits == 1, "forms %d: %u, %u, %u", forms,
                  counts.began, counts.ended, counts.hits);
        OK(silt_body_destroy(world, visitor));
        def.restitution = 0;
        def.position.y = 122;
        visitor = add_either(world, def, forms & 2);
        counts = run_touching(world, 90);
        cr_assert(counts.began == 1 && counts.ended == 0);
        OK(silt_body_destroy(world, visitor));
        counts = run_touching(world, 2);
        cr_assert(counts.ended == 1 && counts.last.body == plate && counts.last.other == visitor &&
                  counts.last.other_user_data == 9);
        silt_world_destroy(world);
    }
}

static silt_tally materials_of(const silt_world *world, silt_body body)
{
    silt_tally tally;
    OK(silt_body_get_materials(world, body, &tally));
    return tally;
}

Test(materials_touching, a_body_under_pixel_or_particle_water_or_sand_has_no_air)
{
    for (int forms = 0; forms < 6; forms++) {
        silt_world_config config = config_for(64, 64);
        config.settle = 0;
        silt_world *world = world_from(&config, 1);
        const silt_body body = add_either(world, of_type(SILT_BODY_STATIC, 32.3, 44.4, 6), forms & 1);
        cr_assert_gt(materials_of(world, body).pixels[SILT_AIR], 15);
        const uint32_t material = forms < 4 ? SILT_WATER : SILT_SAND;
        if (forms / 2 == 1)
            OK(silt_particles_fill(world, (silt_rect){0, 4, 64, 32}, material, (silt_vec){0, 0}, NULL));
        else
            paint(world, material, 0, 20, 64, 44);
        run(world, forms / 2 == 1 ? 240 : 30);
        const silt_tally tally = materials_of(world, body);
        cr_assert(tally.pixels[material] > 15 && tally.pixels[SILT_AIR] <= (material == SILT_SAND ? 14 : 0),
                  "forms %d: %d and %d air", forms, (int)tally.pixels[material], (int)tally.pixels[SILT_AIR]);
        silt_world_destroy(world);
    }
}

Test(materials_touching, the_floor_a_shape_gas_and_a_drop_count_but_not_lava_under_the_floor)
{
    for (int is_shape = 0; is_shape < 2; is_shape++) {
        silt_world *world = new_world(100, 100);
        paint(world, SILT_STEEL, 0, 80, 100, 1);
        paint(world, SILT_LAVA, 0, 81, 100, 19);
        silt_body_def def = ball(50, 72, 8);
        def.density = 20;
        const silt_body body = add_either(world, def, is_shape);
        run(world, 60);
        silt_tally tally = materials_of(world, body);
        cr_assert(tally.pixels[SILT_STEEL] > 0 && tally.pixels[SILT_LAVA] == 0 &&
                  tally.pixels[SILT_WOOD] == 0);
        add_either(world, of_type(SILT_BODY_STATIC, 62, 72, 4), true);
        paint(world, SILT_SMOKE, 36, 70, 6, 4);
        OK(silt_particles_fill(world, (silt_rect){50, 40, 2, 2}, SILT_OIL, (silt_vec){0, 100}, NULL));
        tally = materials_of(world, body);
        cr_assert(tally.pixels[SILT_WOOD] > 0 && tally.pixels[SILT_SMOKE] > 0 && tally.pixels[SILT_OIL] == 0);
        uint64_t oil = 0;
        for (int step = 0; step < 15; step++) {
            run(world, 1);
            oil += materials_of(world, body).pixels[SILT_OIL];
        }
        cr_assert_gt(oil, 0, "is_shape is %d", is_shape);
        REFUSED(world, silt_body_get_materials(world, body, NULL), "touching");
        silt_world_destroy(world);
    }
}
