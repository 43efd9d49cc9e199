// Builds the benchmark scenes through the public API.
#include "bench/workloads.h"

#include "bench/game_scenes.h"
#include "bench/mixed_scenes.h"
#include "bench/shapes.h"
#include "common/basics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    // Lengths are in px.
    GRAVITY = 400, // px/s^2, the library's default
    MIN_RADIUS = 3,
    MAX_RADIUS = 5,
    WALL_THICKNESS = 16,
    PILE_COLUMNS = 400,
    PILE_ROWS = 50,
    PILE_SPACING = 2 * MAX_RADIUS, // the closest at which no circles overlap
    PILE_HEADROOM = 100,
    PILE_SPEED = 10, // px/s, enough to break the lattice's symmetry
    SWARM_COLUMNS = 400,
    SWARM_ROWS = 250,
    SWARM_SPACING = 20, // sparse, like a gas
    SWARM_SPEED = 100,  // px/s on each axis, at most
    DAM_COLUMNS = 1000,
    DAM_ROWS = 100,
    DAM_PARTICLE_SIZE = 4,
    // The play area of The Powder Toy, for figures that can be compared with it.
    FIELD_WIDTH = 604,
    FIELD_HEIGHT = 376
};

// A linear congruential generator, so that every machine gets the same scene.
static float uniform(uint64_t *state, float min, float max)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return min + (max - min) * ((float)(*state >> 40) / (float)(1 << 24));
}

// Stacks `box->count` circles up from the floor, and sizes the box to hold them.
static void fill_lattice(circle_box *box, uint32_t columns, int32_t spacing, int32_t headroom, float speed)
{
    box->width = (int32_t)columns * spacing;
    box->height = (int32_t)((box->count + columns - 1) / columns) * spacing + headroom;
    box->circles = calloc(box->count, sizeof *box->circles);
    uint64_t state = 1;
    for (uint32_t i = 0; box->circles && i < box->count; i++) {
        const uint32_t column = i % columns, row = i / columns;
        circle *circle = &box->circles[i];
        circle->at = (silt_point){(column + 0.5) * spacing, box->height - (row + 0.5) * spacing};
        circle->radius = uniform(&state, MIN_RADIUS, MAX_RADIUS);
        circle->velocity.x = uniform(&state, -speed, speed);
        circle->velocity.y = uniform(&state, -speed, speed);
    }
}

static void arrange_pile(circle_box *box, uint32_t scale)
{
    *box = (circle_box){
        .gravity = GRAVITY, .friction = 0.4F, .pixel_walls = true, .count = PILE_COLUMNS * PILE_ROWS * scale};
    fill_lattice(box, PILE_COLUMNS * scale, PILE_SPACING, PILE_HEADROOM, PILE_SPEED);
}

static void arrange_swarm(circle_box *box, uint32_t scale)
{
    *box = (circle_box){.restitution = 1, .count = SWARM_COLUMNS * SWARM_ROWS * scale};
    fill_lattice(box, (uint32_t)lround(SWARM_COLUMNS * sqrt(scale)), SWARM_SPACING, 0, SWARM_SPEED);
}

// The water takes up the left half of the floor, and a third of the height.
static void arrange_dam(circle_box *box, uint32_t scale)
{
    const int32_t depth = DAM_ROWS * DAM_PARTICLE_SIZE;
    *box = (circle_box){.gravity = GRAVITY,
                        .pixel_walls = true,
                        .particle_size = DAM_PARTICLE_SIZE,
                        .count = DAM_COLUMNS * DAM_ROWS * scale};
    fill_lattice(box, DAM_COLUMNS * scale, DAM_PARTICLE_SIZE, 2 * depth, 0);
    box->liquid = (silt_rect){0, box->height - depth, box->width, depth};
    box->width *= 2;
}

static silt_brush brush_of(uint32_t material, float fill)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    brush.fill = fill;
    brush.only_air = fill < 1;
    return brush;
}

// Does nothing after a failure, so that a scene reads as a list of strokes.
static void paint(silt_world *world, silt_status *status, uint32_t material, float fill, silt_rect rect)
{
    const silt_brush brush = brush_of(material, fill);
    if (*status == SILT_OK)
        *status = silt_terrain_paint_rect(world, rect, &brush);
}

static silt_status paint_cloud(silt_world *world, silt_rect field, int32_t depth)
{
    const silt_brush brush = brush_of(SILT_SAND, 0.5F);
    return silt_terrain_paint_rect(world, (silt_rect){field.x, 0, field.width, depth}, &brush);
}

static silt_status paint_rain(silt_world *world, silt_rect field)
{
    return paint_cloud(world, field, 256);
}

static silt_status paint_avalanche(silt_world *world, silt_rect field)
{
    return paint_cloud(world, field, field.height * 2 / 3);
}

// Half of the water rains down. The rest stands in every other one of a row of tanks that are joined under
// their walls, and has to find its level while the rain lands on it.
static silt_status paint_water(silt_world *world, silt_rect field)
{
    enum {
        TANKS = 8,
        WALL = 2,
        GAP = 8,
        DEPTH = 122
    };
    const int32_t spacing = field.width / TANKS, rim = field.height - DEPTH - 2 * GAP;
    silt_status status = SILT_OK;
    paint(world, &status, SILT_WATER, 1, (silt_rect){field.x, field.height - GAP, field.width, GAP});
    for (int32_t tank = 0; tank < TANKS; tank++) {
        const int32_t left = field.x + tank * spacing;
        if (tank % 2 == 0)
            paint(world, &status, SILT_WATER, 1, (silt_rect){left, field.height - DEPTH, spacing, DEPTH});
        paint(world, &status, SILT_STEEL, 1, (silt_rect){left + spacing - WALL, rim, WALL, DEPTH + GAP});
    }
    paint(world, &status, SILT_WATER, 0.5F, (silt_rect){field.x, 0, field.width, 128});
    return status;
}

// Sparks lie all through the forest, so that all of it burns from the first step to the last.
static silt_status paint_fire(silt_world *world, silt_rect field)
{
    enum {
        TREES = 12,
        TRUNK = 8,
        CROWNS = 5,
        CROWN_RADIUS = 24,
        TREE_HEIGHT = 300,
        UNDERGROWTH = 20
    };
    const int32_t spacing = field.width / TREES, top = field.height - TREE_HEIGHT;
    const silt_brush leaves = brush_of(SILT_WOOD, 0.5F);
    silt_status status = SILT_OK;
    for (int32_t middle = field.x + spacing / 2; middle < field.x + TREES * spacing; middle += spacing) {
        paint(world, &status, SILT_WOOD, 1, (silt_rect){middle - TRUNK / 2, top, TRUNK, TREE_HEIGHT});
        for (int32_t crown = 0; crown < CROWNS && status == SILT_OK; crown++)
            status = silt_terrain_paint_circle(world, (silt_point){middle, top + 2 * CROWN_RADIUS * crown},
                                               CROWN_RADIUS, &leaves);
    }
    paint(world, &status, SILT_WOOD, 0.5F,
          (silt_rect){field.x, field.height - UNDERGROWTH, field.width, UNDERGROWTH});
    paint(world, &status, SILT_FIRE, 0.05F, field);
    return status;
}

const workload WORKLOADS[] = {
    {"pile", 300, .arrange = arrange_pile},
    {"swarm", 120, .arrange = arrange_swarm},
    {"rubble", 300, .arrange = arrange_rubble},
    {"pyramid", 300, .arrange = arrange_pyramid},
    {"dam", 120, .arrange = arrange_dam},
    {"rain", 60, .width = FIELD_WIDTH, .height = FIELD_HEIGHT, .paint = paint_rain},
    {"water", 60, .width = FIELD_WIDTH, .height = FIELD_HEIGHT, .paint = paint_water, .baseline = "rain"},
    {"fire", 60, .width = FIELD_WIDTH, .height = FIELD_HEIGHT, .paint = paint_fire, .baseline = "rain"},
    {"avalanche", 60, .width = 4096, .height = 2048, .paint = paint_avalanche},
    {"flood", 400, .width = FLOOD_WIDTH, .height = FLOOD_HEIGHT, .paint = build_flood},
    {"soak", 400, .width = SOAK_WIDTH, .height = SOAK_HEIGHT, .paint = build_soak},
    {"skirmish", 600, .width = SKIRMISH_WIDTH, .height = SKIRMISH_HEIGHT, .paint = build_skirmish,
     .act = act_in_skirmish},
    {"storm", 400, .width = STORM_WIDTH, .height = STORM_HEIGHT, .paint = build_storm, .act = act_in_storm},
    {"mine", 600, .map = "demo.yaml", .has_one_size = true},
    {"valley", 600, .map = "dam.yaml", .has_one_size = true},
    {"everything", 120, .width = EVERYTHING_WIDTH, .height = EVERYTHING_HEIGHT, .paint = build_everything,
     .has_one_size = true},
};
const size_t WORKLOAD_COUNT = LENGTH_OF(WORKLOADS);

const workload *workload_find(const char *name)
{
    for (size_t i = 0; i < WORKLOAD_COUNT; i++)
        if (strcmp(WORKLOADS[i].name, name) == 0)
            return &WORKLOADS[i];
    return NULL;
}

uint32_t workload_max_scale(const workload *workload)
{
    if (workload->has_one_size)
        return 1;
    if (workload->paint)
        return (uint32_t)(SILT_MAX_WORLD_SIZE / workload->width);
    circle_box box;
    workload->arrange(&box, 1);
    free(box.circles);
    return box.particle_size || box.form != FORM_CIRCLE
               ? (uint32_t)(SILT_MAX_WORLD_SIZE / (box.width + WALL_THICKNESS))
               : SILT_MAX_BODIES / box.count;
}

static silt_status add_circles(silt_world *world, const circle_box *box)
{
    silt_status status = SILT_OK;
    if (box->pixel_walls) {
        paint(world, &status, SILT_STEEL, 1,
              (silt_rect){0, box->height, box->width + WALL_THICKNESS, WALL_THICKNESS});
        paint(world, &status, SILT_STEEL, 1, (silt_rect){box->width, 0, WALL_THICKNESS, box->height});
    }
    if (box->particle_size && status == SILT_OK)
        return silt_particles_fill(world, box->liquid, SILT_WATER, (silt_vec){0, 0}, NULL);
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.friction = box->friction;
    def.restitution = box->restitution;
    for (uint32_t i = 0; i < box->count && status == SILT_OK; i++) {
        def.position = box->circles[i].at;
        def.velocity = box->circles[i].velocity;
        def.radius = box->circles[i].radius;
        def.angle = box->circles[i].angle;
        def.user_data = i;
        status = box->form == FORM_CIRCLE ? silt_body_create(world, &def, NULL)
                                          : create_bench_shape(world, &def, box->form, &box->circles[i]);
    }
    return status;
}

static silt_status create_box(const circle_box *box, const silt_host *host, silt_world **world)
{
    const int32_t wall = box->pixel_walls ? WALL_THICKNESS : 0;
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = box->width + wall;
    config.height = box->height + wall;
    config.gravity.y = box->gravity;
    config.sleep = config.settle = 0;
    if (box->particle_size)
        config.particle_size = box->particle_size;
    const silt_status status = silt_world_create(&config, host, world);
    return status == SILT_OK ? add_circles(*world, box) : status;
}

static silt_status create_fields(const workload *workload, uint32_t scale, const silt_host *host,
                                 silt_world **world)
{
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = workload->width * (int32_t)scale;
    config.height = workload->height;
    silt_status status = silt_world_create(&config, host, world);
    for (int32_t x = 0; x < config.width && status == SILT_OK; x += workload->width)
        status = workload->paint(*world, (silt_rect){x, 0, workload->width, workload->height});
    return status;
}

silt_world *workload_create(const workload *workload, uint32_t scale, const silt_host *host,
                            const char **error)
{
    circle_box box = {0};
    if (workload->arrange)
        workload->arrange(&box, scale);
    if (workload->arrange && !box.circles) {
        *error = "out of memory";
        return NULL;
    }
    silt_world *world = NULL;
    const silt_status status =
        workload->arrange ? create_box(&box, host, &world) : create_fields(workload, scale, host, &world);
    free(box.circles);
    if (status == SILT_OK)
        return world;
    *error = silt_error_message();
    silt_world_destroy(world);
    return NULL;
}

silt_status workload_act(const workload *workload, silt_world *world, uint64_t step)
{
    silt_world_config config;
    silt_status status = silt_world_get_config(world, &config, sizeof config);
    for (int32_t x = 0; workload->act && status == SILT_OK && x < config.width; x += workload->width)
        status = workload->act(world, (silt_rect){x, 0, workload->width, workload->height}, step);
    return status;
}
