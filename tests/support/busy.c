#include "busy.h"

#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const silt_status status = (call);                                                                   \
        if (status != SILT_OK)                                                                               \
            return status;                                                                                   \
    } while (0)

enum {
    BALLS = 900
};

static const struct {
    uint32_t material;
    silt_rect rect;
    float fill;
} PAINT[] = {
    {SILT_DIRT, {0, 370, 600, 30}, 1},       {SILT_STONE, {0, 300, 600, 60}, 0.02F},
    {SILT_SAND, {60, 170, 150, 60}, 0.8F},   {SILT_WATER, {230, 180, 120, 70}, 1},
    {SILT_OIL, {350, 200, 40, 40}, 1},       {SILT_WOOD, {420, 330, 150, 40}, 1},
    {SILT_LAVA, {450, 280, 40, 20}, 1},      {SILT_ACID, {20, 320, 20, 20}, 1},
    {SILT_GUNPOWDER, {540, 300, 20, 20}, 1},
};

static silt_status add_balls(silt_world *world)
{
    for (int i = 0; i < BALLS; i++) {
        const int row = i / 60;
        silt_body_def def;
        silt_body_def_init(&def, sizeof def);
        def.position = (silt_point){20 + i % 60 * 9.5, 20 + row * 9.5};
        def.radius = i % 301 == 300 ? 20 : 1.5F + (float)(i % 7) * 0.5F;
        def.velocity.x = (float)(i % 11 - 5) * 10;
        def.restitution = (float)(i % 3) * 0.3F;
        def.rolling_resistance = i % 5 == 0 ? 0.1F : 0;
        def.damping = i % 13 == 0 ? 0.5F : 0;
        def.type = i == 890 ? SILT_BODY_STATIC : i == 880 ? SILT_BODY_KINEMATIC : SILT_BODY_DYNAMIC;
        TRY(silt_body_create(world, &def, NULL));
    }
    return SILT_OK;
}

silt_status busy_create(const silt_host *host, silt_world **world)
{
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = 600;
    config.height = 400;
    *world = NULL;
    TRY(silt_world_create(&config, host, world));
    for (size_t i = 0; i < sizeof PAINT / sizeof *PAINT; i++) {
        silt_brush brush;
        silt_brush_init(&brush, sizeof brush, PAINT[i].material);
        brush.fill = PAINT[i].fill;
        TRY(silt_terrain_paint_rect(*world, PAINT[i].rect, &brush));
    }
    return add_balls(*world);
}

silt_status busy_step(silt_world *world)
{
    silt_stats stats;
    TRY(silt_world_stats(world, &stats, sizeof stats));
    if (stats.step % 40 == 20)
        TRY(silt_terrain_dig(world, (silt_point){(double)(stats.step * 3 % 600), 370}, 18));
    return silt_world_step(world);
}
