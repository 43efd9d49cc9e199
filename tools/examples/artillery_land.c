// The battlefield: two hills, a lake between them, and a rock overhead to swing from.
#include "artillery_land.h"

#include "example.h"

#include <math.h>

enum {
    LAKE_LEVEL = 455,
    TURF = 5 // px
};

static int32_t ground_at(int32_t x)
{
    const double lake = exp(-pow((x - WIDTH / 2.0) / 125, 2));
    return (int32_t)(385 + 150 * lake + 26 * sin(x / 71.0 + 1) + 9 * sin(x / 29.0));
}

static silt_brush brush_of(uint32_t material)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    return brush;
}

static void fill(silt_world *world, uint32_t material, silt_rect rect)
{
    const silt_brush brush = brush_of(material);
    must(silt_terrain_paint_rect(world, rect, &brush));
}

static void blob(silt_world *world, uint32_t material, double x, double y, double radius)
{
    const silt_brush brush = brush_of(material);
    must(silt_terrain_paint_circle(world, (silt_point){x, y}, (float)radius, &brush));
}

static uint32_t define_grass(silt_world *world)
{
    silt_material grass;
    silt_material_init(&grass, sizeof grass, SILT_KIND_SOLID);
    memcpy(grass.name, "grass", sizeof "grass");
    grass.color = 0x6aa84f;
    uint32_t id;
    must(silt_material_define(world, &grass, &id));
    return id;
}

void paint_land(silt_world *world)
{
    const uint32_t grass = define_grass(world);
    for (int32_t x = 0; x < WIDTH; x++) {
        const int32_t top = ground_at(x), bedrock = 575 + (int32_t)(14 * sin(x / 47.0));
        fill(world, SILT_DIRT, (silt_rect){x, top, 1, HEIGHT});
        fill(world, SILT_STONE, (silt_rect){x, bedrock, 1, HEIGHT});
        if (top > LAKE_LEVEL)
            fill(world, SILT_WATER, (silt_rect){x, LAKE_LEVEL, 1, top - LAKE_LEVEL});
        else
            fill(world, grass, (silt_rect){x, top, 1, TURF});
    }
    fill(world, SILT_STEEL, (silt_rect){0, HEIGHT - 6, WIDTH, 6});
    for (int i = 0; i < 9; i++) {
        blob(world, SILT_SAND, 150 + 9 * i, 462 + 7 * sin(i), 17);
        blob(world, SILT_GRAVEL, 880 + 9 * i, 470 + 7 * cos(i), 15);
    }
    for (int i = -20; i <= 20; i++)
        blob(world, SILT_STONE, WIDTH / 2.0 + 9 * i, 120 + 6 * sin(i / 2.0) + i * i / 14.0,
             26 - abs(i) * 0.8);
}
