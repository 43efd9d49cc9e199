// What particle liquid can and cannot get past.
#include "pools.h"

static void add_mover(silt_world *world, double x, double y, float radius, silt_vec velocity)
{
    silt_body_def def = ball(x, y, radius);
    def.type = SILT_BODY_KINEMATIC;
    def.velocity = velocity;
    add(world, def);
}

static void carry_in_drum(uint32_t particle_size, int count, float radius, float speed)
{
    silt_world *world = new_tank(200 + (int32_t)speed, 400, particle_size);
    for (int i = 0; i < count; i++)
        add_mover(world, 100 + 50 * cos(2 * M_PI * i / count), 100 + 50 * sin(2 * M_PI * i / count), radius,
                  (silt_vec){speed, 0});
    pour(world, SILT_WATER, 76, 80, 48, 48);
    run(world, RATE);
    const crowd inside = crowd_in(world, SILT_WATER, (silt_rect){50 + (int32_t)speed, 50, 100, 100});
    cr_assert_eq(inside.pixels, 48 * 48, "size %u, radius %g, speed %g", particle_size, radius, speed);
    silt_world_destroy(world);
}

Test(tightness, closed_ring_keeps_its_water_at_any_size_and_speed)
{
    static const float SPEEDS[] = {0, 60, 900};
    for (uint32_t size = 1; size <= 8; size *= 2) {
        for (size_t i = 0; i < LENGTH(SPEEDS); i++) {
            carry_in_drum(size, 40, 8, SPEEDS[i]);
            carry_in_drum(size, 100, 2, SPEEDS[i]);
        }
    }
}

// A piston goes 60 px down one arm of a U-tube, which is as wide as the other arm.
static void pump(uint32_t particle_size, float radius, float speed)
{
    silt_world *world = new_tank(140, 240, particle_size);
    paint(world, SILT_STONE, 42, 0, 58, 200);
    paint(world, SILT_STONE, 0, 0, 2, 240);
    pour(world, SILT_WATER, 2, 120, 138, 120);
    silt_body_def def = ball(22, 120 - radius, radius);
    def.type = SILT_BODY_KINEMATIC;
    def.velocity.y = speed;
    const silt_body piston = add(world, def);
    run(world, (int)(RATE * 60 / speed));
    OK(silt_body_set_velocity(world, piston, (silt_vec){0, 0}, 0));
    run(world, 3 * RATE);

    double swept = 0;
    for (int x = -20; x < 20; x++)
        swept += 60 - radius + sqrt(radius * radius - (x + 0.5) * (x + 0.5));
    cr_assert_eq(crowd_in(world, SILT_WATER, (silt_rect){0, 0, 42, 180 - (int32_t)radius}).pixels, 0);
    NEAR(crowd_in(world, SILT_WATER, (silt_rect){100, 0, 40, 120}).pixels / 40.0, swept / 40, 4);
    silt_world_destroy(world);
}

Test(tightness, piston_raises_the_other_arm_by_what_it_sweeps)
{
    pump(2, 24, 20);
    pump(2, 20.5F, 40);
    pump(4, 24, 120);
}

Test(tightness, water_seeps_through_a_heap_of_pebbles)
{
    silt_world *world = new_tank(80, 200, 2);
    paint(world, SILT_STEEL, 0, 120, 28, 4);
    paint(world, SILT_STEEL, 32, 120, 16, 4);
    paint(world, SILT_STEEL, 52, 120, 28, 4);
    for (int row = 0; row < 3; row++) {
        for (int x = 5 + row % 2 * 5; x <= 75; x += 10) {
            silt_body_def def = ball(x, 115 - row * 8.7, 5);
            def.density = 3;
            add(world, def);
        }
    }
    run(world, RATE);
    pour(world, SILT_WATER, 0, 50, 80, 40);
    run(world, 15 * RATE);
    const int through = crowd_in(world, SILT_WATER, (silt_rect){0, 124, 80, 76}).pixels;
    cr_assert_gt(through, 80 * 40 / 4, "%d px came through the heap and the two slits under it", through);
    silt_world_destroy(world);
}
