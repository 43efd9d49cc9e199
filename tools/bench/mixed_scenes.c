#include "bench/mixed_scenes.h"

#include "bench/field_builder.h"
#include "bench/shapes.h"

silt_status build_flood(silt_world *world, silt_rect field)
{
    field_builder builder = {world, field.x, 1, SILT_OK};
    field_scatter_rocks(&builder, (silt_rect){0, 320, FLOOD_WIDTH, FLOOD_HEIGHT - 320}, 150, 36);
    field_paint(&builder, SILT_WATER, 1, (silt_rect){0, 130, FLOOD_WIDTH, 150});
    field_paint(&builder, SILT_DIRT, 1, (silt_rect){0, 280, FLOOD_WIDTH, 20});
    field_paint(&builder, SILT_AIR, 1, (silt_rect){0, 300, FLOOD_WIDTH, 40});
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
        field_explode(&builder, (silt_point){120 + 240 * hole, 290}, 30, 0.3F);
    return builder.status;
}

silt_status build_soak(silt_world *world, silt_rect field)
{
    field_builder builder = {world, field.x, 1, SILT_OK};
    field_scatter_rocks(&builder, (silt_rect){0, 460, SOAK_WIDTH, SOAK_HEIGHT - 460}, 32, 20);
    field_explode(&builder, (silt_point){300, 520}, 70, 1);
    field_paint(&builder, SILT_SAND, 1, (silt_rect){150, 300, 250, 100});
    field_paint(&builder, SILT_WATER, 1, (silt_rect){450, 300, 250, 100});
    field_pour(&builder, (silt_rect){720, 300, 160, 120}, (silt_vec){0, 0});
    silt_body_def ball;
    silt_body_def_init(&ball, sizeof ball);
    ball.restitution = 0.3F;
    for (int row = 0; row < 30; row++) {
        for (int column = 0; column < 100; column++) {
            ball.position = (silt_point){field.x + 9 * (column + 0.5), 280 - 9 * (row + 0.5)};
            ball.radius = field_random(&builder, 2.4F, 4);
            ball.velocity.x = field_random(&builder, -40, 40);
            ball.velocity.y = field_random(&builder, -40, 40);
            ATTEMPT(&builder, silt_body_create(world, &ball, NULL));
        }
    }
    return builder.status;
}

static void add_circles(field_builder *builder, int32_t top)
{
    enum {
        COLUMNS = 2000,
        ROWS = 50,
        SPACING = 8 // px
    };
    silt_body_def ball;
    silt_body_def_init(&ball, sizeof ball);
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            ball.position =
                (silt_point){builder->left + SPACING * (column + 0.5), top + SPACING * (row + 0.5)};
            ball.radius = field_random(builder, 2.4F, 3.6F);
            ball.density = field_random(builder, 0.5F, 2);
            ball.velocity.x = field_random(builder, -20, 20);
            ATTEMPT(builder, silt_body_create(builder->world, &ball, NULL));
        }
    }
}

static void add_rocks(field_builder *builder, int32_t top)
{
    enum {
        COLUMNS = 400,
        ROWS = 5,
        SPACING = 40 // px
    };
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            circle rock = {.radius = field_random(builder, 6, 12)};
            for (int wave = 0; wave < 2; wave++)
                rock.lumps[wave] = field_random(builder, 0, 6);
            def.position =
                (silt_point){builder->left + SPACING * (column + 0.5), top + SPACING * (row + 0.5)};
            def.angle = field_random(builder, -3, 3);
            ATTEMPT(builder, create_bench_shape(builder->world, &def, FORM_ROCK, &rock));
        }
    }
}

// Each layer starts just over the next, and the water just over the caves, so that all of them soon meet.
silt_status build_everything(silt_world *world, silt_rect field)
{
    enum {
        // In px. Half of the sand's pixels are filled, and a particle is four pixels.
        SAND_DEPTH = 125,
        ROCKS_TOP = 200,
        CIRCLES_TOP = 400,
        WATER_TOP = 810,
        WATER_DEPTH = 250,
        CAVES_TOP = WATER_TOP + WATER_DEPTH
    };
    field_builder builder = {world, field.x, 1, SILT_OK};
    field_scatter_rocks(&builder, (silt_rect){0, CAVES_TOP, field.width, field.height - CAVES_TOP}, 1600, 36);
    field_paint(&builder, SILT_AIR, 1, (silt_rect){0, 0, field.width, CAVES_TOP});
    field_paint(&builder, SILT_SAND, 0.5F, (silt_rect){0, 0, field.width, SAND_DEPTH});
    add_rocks(&builder, ROCKS_TOP);
    add_circles(&builder, CIRCLES_TOP);
    field_pour(&builder, (silt_rect){0, WATER_TOP, field.width, WATER_DEPTH}, (silt_vec){0, 0});
    return builder.status;
}
