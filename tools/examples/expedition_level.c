// Paints the land and draws the bodies. There are no sines here, since they differ between machines.
#include "expedition_level.h"

#include "example.h"

enum {
    TURF = 4,         // px
    PRESS_WIDTH = 28, // px
    PRESS_HEIGHT = 56,
    PRESS_STROKE = 44,
    PRESS_PERIOD = 180, // steps
    WHEEL_RADIUS = 6,   // px
    MAX_SPRITE = 48     // px a side
};

// Rises smoothly from 0 to 1.
static double ease(double fraction)
{
    return fraction * fraction * (3 - 2 * fraction);
}

int32_t level_ground(int32_t x)
{
    static const int32_t KNOTS[][2] = {
        {0, 345},         {120, 352},  {230, 350},  {CLIFF_X, 350},    {CLIFF_X + 8, 280}, {430, 284},
        {LAKE_LEFT, 308}, {570, 392},  {710, 396},  {LAKE_RIGHT, 308}, {1520, 308},        {1660, 336},
        {1800, 306},      {1960, 340}, {2120, 340}, {2280, 312},       {LEVEL_WIDTH, 316}};
    size_t next = 1;
    while (KNOTS[next][0] < x)
        next++;
    const int32_t *from = KNOTS[next - 1], *to = KNOTS[next];
    return (int32_t)(from[1] + (to[1] - from[1]) * ease((double)(x - from[0]) / (to[0] - from[0])) + 0.5);
}

silt_point level_press_position(uint32_t step)
{
    const double phase = 2.0 * (step % PRESS_PERIOD) / PRESS_PERIOD;
    const double lowest =
        TUNNEL_FLOOR - 12 - PRESS_HEIGHT / 2.0; // which is a little less than the hero's height
    return (silt_point){PRESS_X, lowest - PRESS_STROKE * ease(phase < 1 ? phase : 2 - phase)};
}

// The land

static void fill(silt_world *world, uint32_t material, silt_rect rect)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    must(silt_terrain_paint_rect(world, rect, &brush));
}

static void blob(silt_world *world, uint32_t material, int32_t x, int32_t y, int32_t radius)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    must(silt_terrain_paint_circle(world, (silt_point){x, y}, (float)radius, &brush));
}

static uint32_t define_greenery(silt_world *world, const char *name, uint32_t color, uint32_t flags)
{
    silt_material green;
    silt_material_init(&green, sizeof green, SILT_KIND_SOLID);
    snprintf(green.name, sizeof green.name, "%s", name);
    green.color = color;
    green.color_noise = 0.25F;
    green.flags = flags;
    uint32_t id;
    must(silt_material_define(world, &green, &id));
    return id;
}

static void paint_ground(silt_world *world)
{
    const uint32_t grass =
        define_greenery(world, "turf", 0x6aa84f, SILT_PIXEL_SOLID | SILT_PIXEL_DESTRUCTIBLE);
    for (int32_t x = 0; x < LEVEL_WIDTH; x++) {
        const int32_t top = level_ground(x);
        const bool in_lake = x > LAKE_LEFT && x < LAKE_RIGHT && top > LAKE_LEVEL;
        const bool in_tunnel = x >= TUNNEL_LEFT && x < TUNNEL_RIGHT;
        fill(world, SILT_DIRT, (silt_rect){x, top, 1, LEVEL_HEIGHT});
        fill(world, SILT_STONE, (silt_rect){x, 405 + (top - 330) / 4, 1, LEVEL_HEIGHT});
        if (in_lake)
            fill(world, SILT_WATER, (silt_rect){x, LAKE_LEVEL, 1, top - LAKE_LEVEL});
        else
            fill(world, in_tunnel ? SILT_STEEL : grass, (silt_rect){x, top, 1, TURF});
    }
}

// The leaves are not solid, so everything passes in front of them.
static void paint_trees(silt_world *world)
{
    static const int32_t PLACES[] = {28, 120, 400, 1570, 1790, 2230, 2510};
    const uint32_t leaves = define_greenery(world, "leaves", 0x3f7d3a, SILT_PIXEL_DESTRUCTIBLE);
    const uint32_t bark = define_greenery(world, "bark", 0x5b4028, SILT_PIXEL_DESTRUCTIBLE);
    for (int32_t i = 0; i < (int32_t)(sizeof PLACES / sizeof *PLACES); i++) {
        const int32_t x = PLACES[i], height = 44 + i * 13 % 20, top = level_ground(x) - height;
        fill(world, bark, (silt_rect){x - 2, top, 5, height});
        for (int32_t clump = -2; clump <= 2; clump++)
            blob(world, leaves, x + 8 * clump, top - 6 + 3 * clump * clump, 15 - 2 * abs(clump));
    }
}

// The arch and the hill are too high for the jetpack.
static void paint_obstacles(silt_world *world)
{
    for (int32_t y = 0; y <= LAKE_LEVEL + 16; y += 4)
        blob(world, SILT_STONE, ARCH_X + (y * 7 % 36) / 6 - 3, y, 14 + (LAKE_LEVEL - y) / 9);
    const int32_t roof = TUNNEL_FLOOR - TUNNEL_HEIGHT;
    for (int32_t x = TUNNEL_LEFT; x < TUNNEL_RIGHT; x++) {
        const int32_t inward = x - TUNNEL_LEFT < TUNNEL_RIGHT - x ? x - TUNNEL_LEFT : TUNNEL_RIGHT - x;
        const int32_t height = inward < 90 ? 12 + (int32_t)((roof - 12) * ease(inward / 90.0)) : roof;
        fill(world, SILT_STONE, (silt_rect){x, roof - height, 1, height});
    }
    for (int32_t vein = 0; vein < 14; vein++)
        for (int32_t along = 0; along < 20; along++)
            blob(world, SILT_DIRT, TUNNEL_LEFT + 90 + vein * 23 + 2 * along,
                 120 + vein * 73 % 125 + along / 2, 1 + along * (20 - along) / (24 + vein % 4 * 8));
    fill(world, SILT_WOOD, (silt_rect){BARRICADE_X, roof, 4, TUNNEL_HEIGHT});
    fill(world, SILT_DIRT, (silt_rect){WALL_X, roof, 14, TUNNEL_HEIGHT});
    fill(world, SILT_AIR,
         (silt_rect){PRESS_X - PRESS_WIDTH / 2 - 1, roof - SHAFT_HEIGHT, PRESS_WIDTH + 2, SHAFT_HEIGHT});
}

// The bodies

static silt_pixel pixel_for(char letter)
{
    static const struct {
        char letter;
        uint32_t color, material;
    } PALETTE[] = {{'o', 0xe8822a, SILT_STEEL},    {'w', 0xf2f0ea, SILT_STEEL}, {'b', 0x58c4f0, SILT_STEEL},
                   {'k', 0x30343c, SILT_STEEL},    {'g', 0x8b939e, SILT_STEEL}, {'r', 0xd23c32, SILT_STEEL},
                   {'y', 0xf0c830, SILT_STEEL},    {'p', 0xb98a4e, SILT_WOOD},  {'d', 0x7a5630, SILT_WOOD},
                   {'x', 0xb8302a, SILT_GUNPOWDER}};
    for (size_t i = 0; i < sizeof PALETTE / sizeof *PALETTE; i++) {
        const uint32_t color = PALETTE[i].color, material = PALETTE[i].material;
        const uint8_t flags = SILT_PIXEL_SOLID | (material != SILT_STEEL ? SILT_PIXEL_DESTRUCTIBLE : 0);
        if (PALETTE[i].letter == letter)
            return (silt_pixel){color >> 16 & 0xff, color >> 8 & 0xff, color & 0xff, flags,
                                (uint8_t)material};
    }
    return (silt_pixel){0};
}

static silt_body_def body_at(double x, double y, uint64_t thing)
{
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.position = (silt_point){x, y};
    def.user_data = thing;
    return def;
}

// `rows` ends with a null, and has a letter for each pixel.
static silt_body add_sprite(silt_world *world, silt_body_def def, float density, const char *const *rows)
{
    static silt_pixel pixels[MAX_SPRITE][MAX_SPRITE];
    silt_shape_def shape;
    silt_shape_def_init(&shape, sizeof shape);
    shape.width = (int32_t)strlen(rows[0]);
    for (shape.height = 0; rows[shape.height]; shape.height++)
        for (int32_t x = 0; x < shape.width; x++)
            pixels[shape.height][x] = pixel_for(rows[shape.height][x]);
    shape.pixels = &pixels[0][0];
    shape.pitch = sizeof pixels[0];
    shape.density = density;
    silt_body body;
    must(silt_shape_create(world, &def, &shape, &body));
    return body;
}

// clang-format off
static const char *const HERO[] = {
    "  wwww  ",
    " wwwwww ",
    " wbbbbw ",
    " wbbbbw ",
    " wwwwww ",
    "goooooog",
    "goowwoog",
    "goowwoog",
    "goooooog",
    " kkkkkk ",
    " oooooo ",
    " oooooo ",
    " oooooo ",
    " kkkkkk ", NULL};
static const char *const CRATE[] = {
    "dddddddddddd",
    "ddppppppppdd",
    "dpdppppppdpd",
    "dppdppppdppd",
    "dpppdppdpppd",
    "dppppddppppd",
    "dppppddppppd",
    "dpppdppdpppd",
    "dppdppppdppd",
    "dpdppppppdpd",
    "ddppppppppdd",
    "dddddddddddd", NULL};
static const char *const KEG[] = {
    " xxxxxx ",
    "xxxxxxxx",
    "dddddddd",
    "xxxxxxxx",
    "xxxppxxx",
    "xxxppxxx",
    "xxxxxxxx",
    "dddddddd",
    "xxxxxxxx",
    " xxxxxx ", NULL};
static const char *const MEDKIT[] = {
    "wwwwwwww",
    "wwwrrwww",
    "wrrrrrrw",
    "wrrrrrrw",
    "wwwrrwww",
    "wwwwwwww", NULL};
static const char *const CHASSIS[] = {
    "      kk                    b           ",
    "      kk                    bb          ",
    "      kk                     bb         ",
    "rrrrrrrrr                  rrrrrrrrrr   ",
    "rrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrryy",
    "wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwyy",
    "rrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrr",
    " kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk ", NULL};
static const char *const FLAG[] = {
    "gwwkkwwkkww",
    "gwwkkwwkkww",
    "gkkwwkkwwkk",
    "gkkwwkkwwkk",
    "gwwkkwwkkww",
    "gwwkkwwkkww",
    "g          ", "g          ", "g          ", "g          ", "g          ", "g          ",
    "g          ", "g          ", "g          ", "g          ", "g          ", "g          ", NULL};
// clang-format on

static void stack_crates(silt_world *world, int32_t x, int32_t rows)
{
    for (int32_t row = 0; row < rows; row++)
        for (int32_t column = 0; column < rows - row; column++)
            add_sprite(world,
                       body_at(x + 13 * column + 6.5 * row, level_ground(x) - 6 - 12 * row, THING_OTHER),
                       0.3F, CRATE);
}

static void add_buggy(silt_world *world, cast *cast)
{
    const double axle_y = level_ground(BUGGY_X) - WHEEL_RADIUS;
    silt_body_def def = body_at(BUGGY_X, axle_y - 8, THING_BUGGY);
    def.category = CATEGORY_BUGGY;
    def.mask = CATEGORY_OTHER; // so that the hero can walk up to the seat
    cast->chassis = add_sprite(world, def, 4, CHASSIS);
    for (int i = 0; i < 2; i++) {
        def.position = (silt_point){BUGGY_X - 15 + 30 * i, axle_y};
        def.radius = WHEEL_RADIUS;
        def.friction = 2;
        def.color = 0x2a2d33;
        silt_joint_def axle;
        silt_joint_def_init(&axle, sizeof axle, SILT_JOINT_WHEEL);
        must(silt_body_create(world, &def, &axle.body));
        axle.other = cast->chassis;
        axle.hertz = 3;
        must(silt_joint_create(world, &axle, &cast->axles[i]));
    }
}

static void add_bodies(silt_world *world, cast *cast)
{
    silt_body_def def = body_at(70, level_ground(70) - 12, THING_HERO);
    def.type = SILT_BODY_WALKER;
    def.category = CATEGORY_HERO;
    def.reports = SILT_REPORT_TOUCHES;
    cast->hero = add_sprite(world, def, 0.95F, HERO);
    silt_gait gait;
    silt_gait_init(&gait, sizeof gait);
    gait.air_acceleration = 400;
    must(silt_walker_set_gait(world, cast->hero, &gait));

    stack_crates(world, 215, 2);
    stack_crates(world, 2300, 3);
    add_sprite(world, body_at(560, LAKE_LEVEL - 4, THING_OTHER), 0.3F, CRATE);
    add_sprite(world, body_at(PRESS_X + 70, TUNNEL_FLOOR - 3, THING_MEDKIT), 0.5F, MEDKIT);
    add_sprite(world, body_at(WALL_X - 5, TUNNEL_FLOOR - 5, THING_OTHER), 2, KEG);
    add_buggy(world, cast);

    def = body_at(PRESS_X, level_press_position(0).y, THING_OTHER);
    def.type = SILT_BODY_KINEMATIC;
    silt_shape_def block;
    silt_shape_def_init(&block, sizeof block);
    block.width = PRESS_WIDTH;
    block.height = PRESS_HEIGHT;
    block.material = SILT_STEEL;
    must(silt_shape_create(world, &def, &block, &cast->press));

    def = body_at(GOAL_X, level_ground(GOAL_X) - 9, THING_OTHER);
    def.type = SILT_BODY_STATIC;
    def.mask = 0;
    add_sprite(world, def, 1, FLAG);
    def.sensor = 1;
    def.radius = 24;
    def.mask = CATEGORY_HERO;
    must(silt_body_create(world, &def, &cast->goal));
}

silt_world *level_create(cast *cast)
{
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = LEVEL_WIDTH;
    config.height = LEVEL_HEIGHT;
    config.edges = SILT_EDGES_OPEN_TOP;
    silt_world *world;
    must(silt_world_create(&config, NULL, &world));
    paint_ground(world);
    paint_trees(world);
    paint_obstacles(world);
    add_bodies(world, cast);
    return world;
}
