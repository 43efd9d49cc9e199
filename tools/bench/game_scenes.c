#include "bench/game_scenes.h"

#include "bench/field_builder.h"
#include "common/noise.h"

enum {
    // Lengths are in px.
    ROAD = 290, // the height of its surface
    ROAD_LENGTH = 900,
    POOL_LEFT = 500,
    POOL_WIDTH = 300,
    TOWER_LEFT = 100,
    WALKERS = 40,
    WALKING_SPEED = 40, // px/s
    BALL_COLUMNS = 20,
    BALL_ROWS = 2,
    SAND_PERIOD = 3, // steps
    GRENADE_PERIOD = 60,
    STORM_GROUND = 450,
    DROPS_PER_STEP = 25
};

static void paint_disc(field_builder *builder, uint32_t material, silt_point at, float radius, bool only_air)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    brush.only_air = only_air;
    at.x += builder->left;
    ATTEMPT(builder, silt_terrain_paint_circle(builder->world, at, radius, &brush));
}

static void add_walkers(field_builder *builder)
{
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.type = SILT_BODY_WALKER;
    def.radius = 7;
    for (int i = 0; i < WALKERS; i++) {
        silt_body walker = {0};
        def.position = (silt_point){builder->left + 150 + 18 * i, 200};
        ATTEMPT(builder, silt_body_create(builder->world, &def, &walker));
        ATTEMPT(builder, silt_walker_walk(builder->world, walker, i % 2 ? WALKING_SPEED : -WALKING_SPEED));
    }
}

static void add_balls(field_builder *builder)
{
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.radius = 5;
    for (int row = 0; row < BALL_ROWS; row++) {
        for (int column = 0; column < BALL_COLUMNS; column++) {
            def.position = (silt_point){builder->left + 950 + 14 * column, 100 + 14 * row};
            ATTEMPT(builder, silt_body_create(builder->world, &def, NULL));
        }
    }
}

silt_status build_skirmish(silt_world *world, silt_rect field)
{
    field_builder builder = {world, field.x, 1, SILT_OK};
    field_scatter_rocks(&builder, (silt_rect){0, ROAD, field.width, field.height - ROAD}, 44, 32);
    field_paint(&builder, SILT_AIR, 1, (silt_rect){0, 0, field.width, ROAD});
    field_paint(&builder, SILT_STONE, 1, (silt_rect){0, ROAD, ROAD_LENGTH, 10});
    field_paint(&builder, SILT_STONE, 1, (silt_rect){POOL_LEFT, ROAD - 60, POOL_WIDTH, 60});
    field_paint(&builder, SILT_AIR, 1, (silt_rect){POOL_LEFT + 2, ROAD - 60, POOL_WIDTH - 4, 15});
    field_paint(&builder, SILT_WATER, 1, (silt_rect){POOL_LEFT + 2, ROAD - 45, POOL_WIDTH - 4, 45});
    field_paint(&builder, SILT_WOOD, 1, (silt_rect){TOWER_LEFT, ROAD - 90, 30, 90});
    paint_disc(&builder, SILT_EMBER, (silt_point){TOWER_LEFT + 15, ROAD - 10}, 5, false);
    add_walkers(&builder);
    add_balls(&builder);
    return builder.status;
}

silt_status act_in_skirmish(silt_world *world, silt_rect field, uint64_t step)
{
    field_builder builder = {world, field.x, 1, SILT_OK};
    // The jet moves on by one particle in each step.
    field_pour(&builder, (silt_rect){1148, 60, 4, 2}, (silt_vec){0, 120});
    if (step % SAND_PERIOD == 0)
        paint_disc(&builder, SILT_SAND, (silt_point){1000, 40}, 3, true);
    if (step % GRENADE_PERIOD == GRENADE_PERIOD / 2) {
        const int grenade = (int)(step / GRENADE_PERIOD % INT32_MAX);
        const silt_point at = {ROAD_LENGTH + 350 * white_noise(grenade, 0),
                               320 + 200 * white_noise(grenade, 1)};
        field_explode(&builder, at, 24, 0.3F);
    }
    return builder.status;
}

silt_status build_storm(silt_world *world, silt_rect field)
{
    field_builder builder = {world, field.x, 1, SILT_OK};
    field_scatter_rocks(&builder, (silt_rect){0, STORM_GROUND, field.width, field.height - STORM_GROUND}, 90,
                        32);
    return builder.status;
}

silt_status act_in_storm(silt_world *world, silt_rect field, uint64_t step)
{
    field_builder builder = {world, field.x, 1, SILT_OK};
    for (int drop = 0; drop < DROPS_PER_STEP; drop++) {
        const float across = white_noise((int)(step % INT32_MAX), drop);
        field_pour(&builder, (silt_rect){(int32_t)(across * (STORM_WIDTH - 10)), 4, 2, 2},
                   (silt_vec){20, 250});
    }
    return builder.status;
}
