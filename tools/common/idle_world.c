// Lays the idle things out in columns, so that a larger world only reaches further to the right.
#include "common/idle_world.h"

#include "common/attempt.h"

#include <stdlib.h>

enum {
    ROWS = 32,
    SPACING = 16,      // px: default bodies this far apart do not touch
    MOVING_BODIES = 8, // each circles an anchor for ever
    SETTLING_STEPS = 64
};

static int32_t spacing_of(idle_kind kind)
{
    return kind == IDLE_TILES ? SILT_TILE_SIZE : SPACING;
}

// Tiles are large, so they stand in taller columns, or the largest world would be too narrow.
static uint32_t rows_of(idle_kind kind)
{
    return kind == IDLE_TILES ? 4 * ROWS : ROWS;
}

silt_point idle_place(idle_kind kind, uint32_t index)
{
    const uint32_t column = index / rows_of(kind), row = index % rows_of(kind);
    return (silt_point){IDLE_LEFT + (column + 0.5) * spacing_of(kind), (row + 0.5) * spacing_of(kind)};
}

static silt_rect area_of(idle_kind kind, uint32_t index)
{
    const silt_point center = idle_place(kind, index);
    const int32_t side = spacing_of(kind);
    return (silt_rect){(int32_t)center.x - side / 2, (int32_t)center.y - side / 2, side, side};
}

static silt_status hang(silt_world *world, silt_body body, silt_point anchor)
{
    silt_joint_def rod;
    silt_joint_def_init(&rod, sizeof rod, SILT_JOINT_ROD);
    rod.body = body;
    rod.anchor = anchor;
    return silt_joint_create(world, &rod, NULL);
}

static silt_status make_body(idle_world *idle, uint32_t index)
{
    static const uint32_t TYPES[IDLE_KIND_COUNT] = {[IDLE_STATICS] = SILT_BODY_STATIC,
                                                    [IDLE_SENSORS] = SILT_BODY_STATIC,
                                                    [IDLE_WALKERS] = SILT_BODY_WALKER,
                                                    [IDLE_ROUTES] = SILT_BODY_KINEMATIC};
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.position = idle_place(idle->kind, index);
    if (idle->kind == IDLE_SENSORS && idle->bodies[index] == 0)
        ATTEMPT(silt_body_create(idle->world, &def, NULL));
    def.type = TYPES[idle->kind];
    def.sensor = idle->kind == IDLE_SENSORS;
    def.reports = idle->kind == IDLE_REPORTERS ? SILT_REPORT_LIQUID : 0;
    ATTEMPT(silt_body_create(idle->world, &def, &idle->bodies[index]));
    const silt_point beside = {def.position.x + def.radius, def.position.y};
    if (idle->kind == IDLE_ROUTES)
        return silt_body_set_route(idle->world, idle->bodies[index], &beside, 1, 0, SILT_ROUTE_LOOP);
    return idle->kind == IDLE_JOINTS ? hang(idle->world, idle->bodies[index], beside) : SILT_OK;
}

static silt_status paint_tile(idle_world *idle, uint32_t index, uint32_t material)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    return silt_terrain_paint_rect(idle->world, area_of(IDLE_TILES, index), &brush);
}

static silt_status make_thing(idle_world *idle, uint32_t index)
{
    if (idle->kind == IDLE_TILES)
        return paint_tile(idle, index, SILT_STEEL);
    if (idle->kind != IDLE_PARTICLES)
        return make_body(idle, index);
    const silt_particle drop = {
        .position = idle_place(idle->kind, index), .material = SILT_WATER, .pixels = 1};
    return silt_particles_emit(idle->world, &drop, sizeof drop, 1, NULL);
}

static silt_status add_moving_bodies(silt_world *world)
{
    const double orbit = 20; // px
    for (int i = 0; i < MOVING_BODIES; i++) {
        const silt_point anchor = {(1 + 3 * i) * 2 * orbit, 2 * orbit};
        silt_body_def def;
        silt_body_def_init(&def, sizeof def);
        def.position = (silt_point){anchor.x + orbit, anchor.y};
        def.velocity.y = (float)orbit;
        silt_body body;
        ATTEMPT(silt_body_create(world, &def, &body));
        ATTEMPT(hang(world, body, anchor));
    }
    return SILT_OK;
}

silt_status idle_world_create(idle_world *idle, const silt_host *host, idle_kind kind, uint32_t count)
{
    *idle = (idle_world){.kind = kind, .count = count, .bodies = calloc(count, sizeof *idle->bodies)};
    if (!idle->bodies)
        return SILT_ERROR_MEMORY;
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = (int32_t)idle_place(kind, count).x + spacing_of(kind);
    config.height = (int32_t)rows_of(kind) * spacing_of(kind);
    config.gravity.y = 0;
    ATTEMPT(silt_world_create(&config, host, &idle->world));
    ATTEMPT(add_moving_bodies(idle->world));
    for (uint32_t i = 0; i < count; i++) {
        ATTEMPT(make_thing(idle, i));
        // A step lets the tiles that are alike share their memory.
        if (kind == IDLE_TILES && i % rows_of(kind) == 0)
            ATTEMPT(silt_world_step(idle->world));
    }
    for (int step = 0; step < SETTLING_STEPS && kind != IDLE_PARTICLES; step++)
        ATTEMPT(silt_world_step(idle->world));
    return SILT_OK;
}

void idle_world_destroy(idle_world *idle)
{
    silt_world_destroy(idle->world);
    free(idle->bodies);
}

silt_status idle_world_replace_one(idle_world *idle)
{
    const uint32_t index = idle->replaced++ % idle->count;
    if (idle->kind == IDLE_TILES)
        ATTEMPT(paint_tile(idle, index, SILT_AIR));
    else if (idle->kind == IDLE_PARTICLES)
        ATTEMPT(silt_particles_drain(idle->world, area_of(idle->kind, index), NULL));
    else
        ATTEMPT(silt_body_destroy(idle->world, idle->bodies[index]));
    return make_thing(idle, index);
}
