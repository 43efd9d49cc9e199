// A million pixels from the origin, where a float is as coarse as 1/16 px, all is as exact as at the origin.
#include "twins.h"

#include <stdlib.h>

enum {
    FAR = SILT_MAX_WORLD_SIZE - 256
};

// Has an open box of steel, 100 px wide inside, whose floor is at `corner` + 200.
static silt_world *boxed_world(int32_t corner)
{
    silt_world_config config = config_for(SILT_MAX_WORLD_SIZE, SILT_MAX_WORLD_SIZE);
    config.sleep = config.settle = 0;
    silt_world *world = world_from(&config, 1);
    paint(world, SILT_STEEL, corner, corner, 108, 204);
    paint(world, SILT_AIR, corner + 4, corner, 100, 200);
    return world;
}

static silt_vec bounce_from(int32_t corner)
{
    silt_world *world = boxed_world(corner);
    silt_body_def def = ball(corner + 20.125, corner + 50.25, 3);
    def.velocity.x = 90;
    def.restitution = 0.7F;
    const silt_body body = add(world, def);
    run(world, 3 * RATE);
    const silt_point end = state_of(world, body).position;
    silt_world_destroy(world);
    return (silt_vec){(float)(end.x - corner), (float)(end.y - corner)};
}

Test(far, ball_bounces_along_the_very_same_path)
{
    const silt_vec home = bounce_from(0), far = bounce_from(FAR);
    cr_assert(home.x == far.x && home.y == far.y);
}

Test(far, drift_of_a_thousandth_of_a_pixel_a_step_adds_up)
{
    silt_world *world = boxed_world(FAR);
    OK(silt_world_set_gravity(world, (silt_vec){0, 0}));
    silt_body_def def = ball(FAR + 50, FAR + 50, 4);
    def.velocity.x = 0.06F;
    const silt_body body = add(world, def);
    run(world, 10 * RATE);
    NEAR(state_of(world, body).position.x - FAR, 50.6, 1e-5);
    silt_world_destroy(world);
}

typedef struct rest {
    double height, speed; // means
} rest;

static rest pile_at(int32_t corner)
{
    silt_world *world = boxed_world(corner);
    for (int row = 0; row < 10; row++)
        for (int column = 0; column < 10 - row % 2; column++)
            add(world, ball(corner + 9 + 10 * column + row % 2 * 5, corner + 195 - 9 * row, 5));
    run(world, 4 * RATE);
    uint32_t count;
    silt_body_state *states = list_bodies_of(world, &count);
    rest mean = {0};
    for (uint32_t i = 0; i < count; i++) {
        mean.height += (corner + 200 - states[i].position.y) / count;
        mean.speed += speed_of(states[i]) / count;
    }
    free(states);
    silt_world_destroy(world);
    return mean;
}

Test(far, pile_rests_as_it_does_at_the_origin)
{
    const rest home = pile_at(0), far = pile_at(FAR);
    NEAR(far.height, home.height, 0.02);
    cr_assert_lt(far.speed, 0.05);
}

static rest pool_at(int32_t corner)
{
    static silt_particle particles[1500];
    silt_world *world = boxed_world(corner);
    OK(silt_particles_fill(world, (silt_rect){corner + 4, corner + 140, 100, 60}, SILT_WATER,
                           (silt_vec){0, 0}, NULL));
    run(world, 4 * RATE);
    uint32_t count;
    OK(silt_particles_read(world, whole(world), particles, sizeof *particles, LENGTH(particles), &count));
    rest mean = {0};
    for (uint32_t i = 0; i < count; i++) {
        mean.height += (corner + 200 - particles[i].position.y) / count;
        mean.speed += hypotf(particles[i].velocity.x, particles[i].velocity.y) / count;
    }
    silt_world_destroy(world);
    return mean;
}

Test(far, pool_rests_as_it_does_at_the_origin)
{
    const rest home = pool_at(0), far = pool_at(FAR);
    NEAR(far.height, 30, 0.5);
    NEAR(far.height, home.height, 0.1);
    NEAR(far.speed, home.speed, 0.5);
}

Test(far, sprites_are_measured_from_the_camera_to_a_ten_thousandth_of_a_pixel)
{
    silt_world *world = boxed_world(FAR);
    const silt_body body = add(world, ball(FAR + 30.0123, FAR + 40.0456, 4));
    add(world, ball(10, 10, 4));
    const silt_particle drop = {{FAR + 70 + 0x1p-9, FAR + 20}, {60, 0}, 0x102030, SILT_WATER, 4};
    OK(silt_particles_emit(world, &drop, sizeof drop, 1, NULL));

    const silt_point camera = {FAR + 0.01, FAR};
    const silt_rect view = {FAR, FAR, 100, 100};
    silt_sprite sprite;
    uint32_t count;
    OK(silt_particles_read_sprites(world, camera, view, &sprite, sizeof sprite, 1, &count));
    cr_assert(count == 1 && sprite.color == 0x102030 && sprite.material == SILT_WATER && !sprite.body);
    NEAR(sprite.position.x, 69.99 + 0x1p-9, 1e-4);
    NEAR(sprite.position.x - sprite.previous_position.x, 1, 1e-4);

    run(world, 1);
    cr_assert_eq(silt_bodies_read_sprites(world, camera, view, NULL, sizeof sprite, 0, &count),
                 SILT_ERROR_BUFFER);
    OK(silt_bodies_read_sprites(world, camera, view, &sprite, sizeof sprite, count, &count));
    cr_assert(count == 1 && sprite.body == body && sprite.radius == 4);
    NEAR(sprite.position.x, 30.0023, 1e-4);
    NEAR(sprite.position.y, state_of(world, body).position.y - FAR, 1e-4);
    NEAR(sprite.previous_position.y, 40.0456, 1e-4);
    REFUSED(world,
            silt_bodies_read_sprites(world, (silt_point){NAN, 0}, view, &sprite, sizeof sprite, 1, &count),
            "camera");
    silt_world_destroy(world);
}
