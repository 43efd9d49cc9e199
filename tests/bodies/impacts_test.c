// Bodies meet where and when they should, at any speed and in any direction.
#include "support/twin.h"

enum {
    SIZE = 16000,
    CENTER = SIZE / 2
};

// A point `along` a heading from the centre of the world, and `across` to its side.
static silt_point turned(double heading, double along, double across)
{
    return (silt_point){CENTER + along * cos(heading) - across * sin(heading),
                        CENTER + along * sin(heading) + across * cos(heading)};
}

static silt_body_def elastic(double heading, double along, double across, float radius, double speed)
{
    const silt_point at = turned(heading, along, across);
    silt_body_def def = ball(at.x, at.y, radius);
    def.velocity = (silt_vec){(float)(speed * cos(heading)), (float)(speed * sin(heading))};
    def.restitution = 1;
    def.friction = 0;
    return def;
}

static double along(const silt_world *world, silt_body body, double heading)
{
    const silt_point at = position_of(world, body);
    return (at.x - CENTER) * cos(heading) + (at.y - CENTER) * sin(heading);
}

Test(impacts, a_ball_meets_an_awake_sleeping_or_static_one_at_the_time_and_with_the_normal_of_first_touch)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 150; trial++) {
        silt_world_config config = config_for(SIZE, SIZE);
        config.gravity = (silt_vec){0, 0};
        config.substeps = (uint32_t)pick(&seed, 1, 8);
        silt_world *world = world_from(&config, 1);
        const double heading = uniform(&seed, 0, 2 * M_PI), speed = exp(uniform(&seed, log(100), log(30000)));
        const float a = (float)exp(uniform(&seed, -0.6, 4)), b = (float)exp(uniform(&seed, -0.6, 4));
        const double cut = uniform(&seed, -1.2, 1.2), touch = uniform(&seed, 0.1, 3) / RATE;
        silt_body_def def = elastic(heading, 0, 0, b, 0);
        def.type = trial % 3 == 0 ? SILT_BODY_STATIC : SILT_BODY_DYNAMIC;
        const silt_body target = add(world, def);
        if (trial % 3 == 1)
            run_until_rest(world, RATE);
        const double behind = -(a + b) * cos(cut), aside = -(a + b) * sin(cut);
        const silt_body cue = add(world, elastic(heading, behind - speed * touch, aside, a, speed));
        run(world, 5);

        const double left = 5.0 / RATE - touch, kick = 2 * speed * cos(cut) * left;
        const double part = trial % 3 == 0 ? 1 : b * b / (a * a + b * b),
                     tolerance = 0.1 + 0.01 * speed * left;
        NEAR(distance(position_of(world, target), turned(heading + cut, kick * (1 - part), 0)), 0, tolerance);
        NEAR(distance(position_of(world, cue), turned(heading, behind + speed * left - kick * part * cos(cut),
                                                      aside - kick * part * sin(cut))),
             0, tolerance);
        silt_world_destroy(world);
    }
}

Test(impacts, no_ball_of_a_row_passes_another_with_or_without_a_bounce)
{
    uint64_t seed = 2;
    for (int trial = 0; trial < 60; trial++) {
        silt_world *world = new_weightless_world(SIZE, SIZE);
        paint(world, SILT_STEEL, CENTER + 130, CENTER - 50, 1, 100);
        silt_body row[6];
        for (int i = 0; i < 6; i++) {
            const double speed = i % 2 ? 0 : uniform(&seed, -6000, 6000);
            silt_body_def def = elastic(0, 22 * i, 0, (float)uniform(&seed, 1, 10), speed);
            def.restitution = (float)(trial % 3) / 2;
            row[i] = add(world, def);
        }
        for (int step = 0; step < 30; step++) {
            run(world, 1);
            for (int i = 1; i < 6; i++)
                cr_assert_lt(along(world, row[i - 1], 0), along(world, row[i], 0), "trial %d", trial);
        }
        silt_world_destroy(world);
    }
}

// The pair search follows such a column for as long as it is in open space.
Test(impacts, no_ball_of_a_falling_column_passes_the_one_that_has_just_stopped)
{
    enum {
        COUNT = 12,
        RADIUS = 4
    };
    for (int speed = 200; speed <= 1100; speed += 75) {
        silt_world *world = new_weightless_world(SIZE, SIZE);
        if (speed % 2) {
            paint(world, SILT_STEEL, CENTER - 50, CENTER + 40, 100, 1);
        } else {
            silt_body_def post = ball(CENTER, CENTER + 40, RADIUS);
            post.type = SILT_BODY_STATIC;
            add(world, post);
        }
        silt_body column[COUNT];
        for (int i = 0; i < COUNT; i++) {
            silt_body_def def = ball(CENTER, CENTER - 11 * i, RADIUS);
            def.velocity.y = (float)speed;
            column[i] = add(world, def);
        }
        for (int step = 0; step < RATE / 2; step++) {
            run(world, 1);
            for (int i = 1; i < COUNT; i++)
                cr_assert_gt(position_of(world, column[i - 1]).y - position_of(world, column[i]).y,
                             RADIUS / 2.0, "ball %d at %d px/s", i, speed);
        }
        NEAR(state_of(world, column[0]).velocity.y, 0, speed / 4.0);
        silt_world_destroy(world);
    }
}

Test(impacts, a_ball_that_clears_a_body_or_a_corner_flies_straight_on)
{
    uint64_t seed = 3;
    for (int trial = 0; trial < 200; trial++) {
        silt_world *world = new_weightless_world(400, 100);
        const float radius = (float)uniform(&seed, 1, 12);
        silt_body_def def = ball(uniform(&seed, 100, 130), 50 - radius - uniform(&seed, 0.05, 0.5), radius);
        def.velocity.x = (float)uniform(&seed, 200, 1500);
        def.restitution = trial & 2 ? 0.8F : 0;
        if (trial & 1)
            paint(world, SILT_STONE, 150, 50, 20, 20);
        else
            add(world, of_type(trial & 4 ? SILT_BODY_STATIC : SILT_BODY_DYNAMIC, 160, 60, 10));
        const silt_body body = add(world, def);
        for (int step = 0; step < 30 && position_of(world, body).x < 200; step++)
            run(world, 1);
        NEAR(state_of(world, body).velocity.y, 0, 0.5);
        silt_world_destroy(world);
    }
}

Test(impacts, a_cradle_of_any_length_works_in_every_direction)
{
    const int lengths[] = {3, 8, 300};
    for (int trial = 0; trial < 24; trial++) {
        silt_world *world = new_weightless_world(SIZE, SIZE);
        const int turn = trial / 3, length = lengths[trial % 3];
        const double heading = turn * M_PI / 4;
        const silt_body first = add(world, elastic(heading, -24.3, 0, 8, 100));
        silt_body last = first;
        for (int i = 0; i < length; i++)
            last = add(world, elastic(heading, 16 * i, 0, 8, 0));
        run(world, RATE);
        NEAR(speed_of(state_of(world, first)), 0, 0.5);
        NEAR(along(world, last, heading), 16 * (length - 1) + 100 - 8.3, 0.5);
        silt_world_destroy(world);
    }
}

Test(impacts, a_ball_that_hits_two_at_once_treats_them_alike)
{
    silt_world *world = new_weightless_world(SIZE, SIZE);
    const silt_body upper = add(world, elastic(0, 0, -5, 5, 0)), lower = add(world, elastic(0, 0, 5, 5, 0));
    const silt_body cue = add(world, elastic(0, -50, 0, 5, 700));
    run(world, 10);
    NEAR(state_of(world, cue).velocity.x, -700.0 / 5, 0.5);
    NEAR(state_of(world, cue).velocity.y, 0, 0.5);
    NEAR(state_of(world, upper).velocity.y, -state_of(world, lower).velocity.y, 0.5);
    silt_world_destroy(world);
}

enum {
    CROWD_COLUMNS = 100,
    CROWD_ROWS = 25,
    CROWD = CROWD_COLUMNS * CROWD_ROWS
};

// In each of thousands of rows, a slow ball hits a second, which hits a third in the same step. The rows are
// staggered, so that some lie across every border between strips. In some the third ball is asleep.
Test(impacts, thousands_of_blows_in_one_step_are_each_passed_on)
{
    silt_world *world = new_weightless_world(SIZE, SIZE);
    static silt_body rows[CROWD][3];
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < CROWD; i++) {
            const int column = i / CROWD_ROWS, row = i % CROWD_ROWS;
            const double x = 60 * column + 2.4 * row, y = 20 * row, heading = i % 2 ? M_PI : 0;
            if (pass == (i % 7 != 0))
                rows[i][2] = add(world, elastic(heading, x * cos(heading) + 10.4, y * cos(heading), 5, 0));
            if (pass == 0)
                continue;
            rows[i][0] = add(world, elastic(heading, x * cos(heading) - 10.4, y * cos(heading), 5, 120));
            rows[i][1] = add(world, elastic(heading, x * cos(heading), y * cos(heading), 5, 0));
        }
        if (pass == 0)
            run_until_rest(world, RATE);
    }
    run(world, 1);
    for (int i = 0; i < CROWD; i++)
        for (int place = 0; place < 3; place++)
            NEAR(speed_of(state_of(world, rows[i][place])), place == 2 ? 120 : 0, 0.01);
    silt_world_destroy(world);
}

// Heavy balls fling light ones out of their strips, and a few balls cross several strips in every step.
static uint64_t hash_of_gas(uint32_t threads)
{
    silt_world_config config = config_for(2400, 600);
    config.gravity = (silt_vec){0, 0};
    silt_world *world = world_from(&config, threads);
    uint64_t seed = 3;
    for (int y = 6; y < 600; y += 12) {
        for (int x = 6; x < 2400; x += 12) {
            const double speed = pick(&seed, 0, 500) == 0 ? 20000 : 100;
            silt_body_def def = ball(x, y, (float)uniform(&seed, 2, 5));
            def.velocity = (silt_vec){(float)uniform(&seed, -speed, speed), (float)uniform(&seed, -100, 100)};
            def.restitution = 1;
            def.reports = SILT_REPORT_HITS;
            add(world, def);
        }
    }
    run(world, 12);
    const uint64_t hash = silt_world_hash(world);
    silt_world_destroy(world);
    return hash;
}

Test(impacts, a_gas_of_slow_and_fast_balls_is_the_same_on_any_thread_count)
{
    cr_assert_eq(hash_of_gas(1), hash_of_gas(4));
}
