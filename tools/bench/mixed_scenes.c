#include "bench/mixed_scenes.h"

// Once a call fails, `status` keeps the failure and later calls are skipped.
typedef struct builder {
    silt_world *world;
    int32_t left; // of the field
    uint64_t random;
    silt_status status;
} builder;

#define ATTEMPT(builder, call) ((builder)->status = (builder)->status == SILT_OK ? (call) : (builder)->status)

// A linear congruential generator, so that every machine gets the same scene.
static float uniform(builder *builder, float min, float max)
{
    builder->random = builder->random * UINT64_C(6364136223846793005) + 1;
    return min + (max - min) * ((float)(builder->random >> 40) / (float)(1 << 24));
}

static void paint(builder *builder, uint32_t material, silt_rect rect)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    rect.x += builder->left;
    ATTEMPT(builder, silt_terrain_paint_rect(builder->world, rect, &brush));
}

// Scatters rocks over an area. Each is a chain of overlapping discs, up to `radius` px in size.
static void scatter_rocks(builder *builder, silt_rect area, int count, float radius)
{
    enum {
        DISCS_PER_ROCK = 4
    };
    silt_brush dirt;
    silt_brush_init(&dirt, sizeof dirt, SILT_DIRT);
    for (int rock = 0; rock < count; rock++) {
        silt_point at = {builder->left + area.x, area.y};
        at.x += (double)uniform(builder, 0, (float)area.width);
        at.y += (double)uniform(builder, radius, (float)area.height);
        for (int disc = 0; disc < DISCS_PER_ROCK; disc++) {
            const float size = uniform(builder, radius / 2, radius);
            ATTEMPT(builder, silt_terrain_paint_circle(builder->world, at, size, &dirt));
            at.x += (double)uniform(builder, -radius, radius);
            at.y += (double)uniform(builder, -radius, radius);
        }
    }
}

static void explode(builder *builder, silt_point at, float radius, float debris)
{
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, (silt_point){builder->left + at.x, at.y}, radius);
    blast.debris = debris;
    ATTEMPT(builder, silt_explode(builder->world, &blast, NULL, NULL, 0, 0, NULL));
}

silt_status build_flood(silt_world *world, silt_rect field)
{
    builder builder = {world, field.x, 1, SILT_OK};
    scatter_rocks(&builder, (silt_rect){0, 320, FLOOD_WIDTH, FLOOD_HEIGHT - 320}, 150, 36);
    paint(&builder, SILT_WATER, (silt_rect){0, 130, FLOOD_WIDTH, 150});
    paint(&builder, SILT_DIRT, (silt_rect){0, 280, FLOOD_WIDTH, 20});
    paint(&builder, SILT_AIR, (silt_rect){0, 300, FLOOD_WIDTH, 40});
    silt_body_def ball;
    silt_body_def_init(&ball, sizeof ball);
    ball.radius = 3.5F;
    ball.density = 0.6F;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 200; column++) {
            ball.position = (silt_point){field.x + 20 + 9.4 * column, 310 + 9 * row};
            ATTEMPT(&builder, silt_body_create(world, &ball, NULL));
        }
    }
    for (int hole = 0; hole < 8; hole++)
        explode(&builder, (silt_point){120 + 240 * hole, 290}, 30, 0.3F);
    return builder.status;
}

silt_status build_soak(silt_world *world, silt_rect field)
{
    builder builder = {world, field.x, 1, SILT_OK};
    scatter_rocks(&builder, (silt_rect){0, 460, SOAK_WIDTH, SOAK_HEIGHT - 460}, 32, 20);
    explode(&builder, (silt_point){300, 520}, 70, 1);
    paint(&builder, SILT_SAND, (silt_rect){150, 300, 250, 100});
    paint(&builder, SILT_WATER, (silt_rect){450, 300, 250, 100});
    const silt_rect pour = {field.x + 720, 300, 160, 120};
    ATTEMPT(&builder, silt_particles_fill(world, pour, SILT_WATER, (silt_vec){0, 0}, NULL));
    silt_body_def ball;
    silt_body_def_init(&ball, sizeof ball);
    ball.restitution = 0.3F;
    for (int row = 0; row < 30; row++) {
        for (int column = 0; column < 100; column++) {
            ball.position = (silt_point){field.x + 9 * (column + 0.5), 280 - 9 * (row + 0.5)};
            ball.radius = uniform(&builder, 2.4F, 4);
            ball.velocity.x = uniform(&builder, -40, 40);
            ball.velocity.y = uniform(&builder, -40, 40);
            ATTEMPT(&builder, silt_body_create(world, &ball, NULL));
        }
    }
    return builder.status;
}
