#include "showcase.h"

#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum {
    SLIME = SILT_BUILTIN_MATERIALS,
    TARGET = 2, // the category of the balls
    BALLS = 360,
    HILL_WIDTH = 160,
    HILL_HEIGHT = 40,
    MOST_BODIES = 2048,
    ROUND = 60 // steps after which the inputs come again, at other places
};

static silt_status paint(silt_world *world, uint32_t material, silt_rect rect, float fill)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    brush.fill = fill;
    return silt_terrain_paint_rect(world, rect, &brush);
}

static silt_body_def circle(uint32_t type, double x, double y, float radius, uint64_t user_data)
{
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.type = type;
    def.position = (silt_point){x, y};
    def.radius = radius;
    def.user_data = user_data;
    return def;
}

silt_body showcase_find(const silt_world *world, uint64_t user_data)
{
    static silt_body_state states[MOST_BODIES];
    uint32_t count;
    if (silt_bodies_get_all(world, states, sizeof *states, MOST_BODIES, &count) != SILT_OK)
        return 0;
    for (uint32_t i = 0; i < count; i++)
        if (states[i].user_data == user_data)
            return states[i].id;
    return 0;
}

// The diorama

static silt_status add_actors(silt_world *world)
{
    silt_body_def defs[] = {
        circle(SILT_BODY_STATIC, 64.25, 20.5, 3, SHOWCASE_PEG),
        circle(SILT_BODY_DYNAMIC, 84, 20.5, 4, SHOWCASE_BOB),
        circle(SILT_BODY_DYNAMIC, 84, 36, 3, SHOWCASE_WEIGHT),
        circle(SILT_BODY_DYNAMIC, 20, 50, 8, SHOWCASE_WHEEL),
        circle(SILT_BODY_WALKER, 20, 114, 5, SHOWCASE_WALKER),
        circle(SILT_BODY_KINEMATIC, 110, 70, 5, SHOWCASE_LIFT),
        circle(SILT_BODY_STATIC, 30, 112, 10, SHOWCASE_SENSOR),
        circle(SILT_BODY_PROJECTILE, 5, 4, 1, SHOWCASE_SHELL),
        circle(SILT_BODY_DYNAMIC, 116, 13, 3, SHOWCASE_SLEEPER),
        circle(SILT_BODY_DYNAMIC, 92, 90, 4, 0),
        circle(SILT_BODY_DYNAMIC, 40, 70, 2, 0),
    };
    defs[6].sensor = 1;
    defs[7].velocity.x = 20;
    defs[7].gravity_scale = 0;
    defs[7].lifetime = 2;
    defs[7].reports = SILT_REPORT_END;
    defs[9].density = 0.5F;
    defs[9].reports = SILT_REPORT_ALL | SILT_REPORT_TOUCHES;
    silt_body bodies[LENGTH(defs)];
    ATTEMPT(silt_bodies_create(world, defs, sizeof *defs, LENGTH(defs), bodies));
    return silt_body_destroy(world, bodies[LENGTH(defs) - 1]); // so that there is a free slot
}

static silt_status add_joints(silt_world *world)
{
    static const struct {
        uint32_t kind;
        float break_force;
        uint64_t body, other;
        silt_point anchor;
    } JOINTS[] = {
        {SILT_JOINT_ROD, SILT_MAX_FORCE, SHOWCASE_BOB, SHOWCASE_PEG, {0, 0}},
        {SILT_JOINT_SPRING, SILT_MAX_FORCE, SHOWCASE_WEIGHT, SHOWCASE_BOB, {0, 0}},
        {SILT_JOINT_ROPE, 2000, SHOWCASE_WEIGHT, 0, {100, 30}},
        {SILT_JOINT_ROD, SILT_MAX_FORCE, SHOWCASE_WHEEL, 0, {20, 50}},
        {SILT_JOINT_MOTOR, SILT_MAX_FORCE, SHOWCASE_WHEEL, 0, {0, 0}},
    };
    for (size_t i = 0; i < LENGTH(JOINTS); i++) {
        silt_joint_def def;
        silt_joint_def_init(&def, sizeof def, JOINTS[i].kind);
        def.body = showcase_find(world, JOINTS[i].body);
        def.other = JOINTS[i].other ? showcase_find(world, JOINTS[i].other) : 0;
        def.anchor = JOINTS[i].anchor;
        def.break_force = JOINTS[i].break_force;
        def.motor_speed = 3;
        def.user_data = i + 1;
        ATTEMPT(silt_joint_create(world, &def, NULL));
    }
    return SILT_OK;
}

static silt_status set_going(silt_world *world)
{
    const silt_body walker = showcase_find(world, SHOWCASE_WALKER);
    silt_gait gait;
    silt_gait_init(&gait, sizeof gait);
    gait.slope_limit = 60;
    ATTEMPT(silt_walker_set_gait(world, walker, &gait));
    ATTEMPT(silt_walker_walk(world, walker, 20));
    const silt_point route[] = {{110, 40}, {118, 60}, {110, 80}};
    return silt_body_set_route(world, showcase_find(world, SHOWCASE_LIFT), route, LENGTH(route), 30,
                               SILT_ROUTE_SHUTTLE);
}

static silt_status define_slime(silt_world *world)
{
    silt_material slime;
    silt_material_init(&slime, sizeof slime, SILT_KIND_LIQUID);
    memcpy(slime.name, "slime", sizeof "slime");
    slime.color = 0x55cc44;
    slime.density = 1.25F;
    slime.viscosity = 0.5F;
    ATTEMPT(silt_material_define(world, &slime, NULL));
    silt_reaction reaction;
    silt_reaction_init(&reaction, sizeof reaction);
    reaction.between[0] = SLIME;
    reaction.between[1] = SILT_LAVA;
    reaction.into[0] = SILT_GLASS;
    reaction.into[1] = SILT_SMOKE;
    reaction.chance = 0.25F;
    return silt_reaction_define(world, &reaction);
}

silt_status showcase_furnish(silt_world *world)
{
    static const silt_rect STEEL[] = {{0, 120, 128, 8}, {70, 96, 2, 24}, {126, 96, 2, 24}, {106, 16, 20, 2}};
    ATTEMPT(define_slime(world));
    for (size_t i = 0; i < LENGTH(STEEL); i++)
        ATTEMPT(paint(world, SILT_STEEL, STEEL[i], 1));
    ATTEMPT(paint(world, SILT_SAND, (silt_rect){44, 56, 16, 16}, 0.75F));
    ATTEMPT(paint(world, SLIME, (silt_rect){72, 116, 54, 4}, 1));
    ATTEMPT(silt_particles_fill(world, (silt_rect){72, 96, 28, 16}, SILT_WATER, (silt_vec){30, 0}, NULL));
    ATTEMPT(add_actors(world));
    ATTEMPT(add_joints(world));
    return set_going(world);
}

// The rest of the world

static const struct {
    uint32_t material;
    silt_rect rect;
    float fill;
} PAINT[] = {
    {SILT_DIRT, {0, 370, 600, 30}, 1},       {SILT_STONE, {330, 250, 270, 40}, 0.02F},
    {SILT_GLASS, {170, 280, 3, 90}, 1},      {SILT_ICE, {320, 280, 3, 90}, 1},
    {SILT_SAND, {30, 170, 110, 50}, 0.75F},  {SILT_GRAVEL, {60, 140, 40, 20}, 1},
    {SILT_WATER, {240, 200, 70, 40}, 1},     {SILT_OIL, {350, 200, 30, 30}, 1},
    {SILT_WOOD, {420, 330, 150, 40}, 1},     {SILT_LAVA, {450, 300, 40, 20}, 1},
    {SLIME, {460, 220, 20, 20}, 1},          {SILT_ACID, {4, 300, 16, 16}, 1},
    {SILT_GUNPOWDER, {520, 310, 20, 20}, 1}, {SILT_STEAM, {580, 200, 16, 16}, 1},
};

static silt_status stamp_hill(silt_world *world, const silt_host *host)
{
    static uint8_t rgba[HILL_HEIGHT][HILL_WIDTH][4];
    for (int y = 0; y < HILL_HEIGHT; y++)
        for (int x = 0; x < HILL_WIDTH; x++)
            memcpy(rgba[y][x], (uint8_t[]){x, 100 + y, 40, 2 * y > abs(x - HILL_WIDTH / 2) ? 255 : 0}, 4);
    silt_image *image;
    ATTEMPT(
        silt_image_from_rgba(rgba[0][0], HILL_WIDTH, HILL_HEIGHT, sizeof *rgba, &host->allocator, &image));
    silt_stamp stamp;
    silt_stamp_init(&stamp, sizeof stamp);
    stamp.y = 330;
    const silt_status status = silt_terrain_stamp(world, image, &stamp, NULL);
    silt_image_destroy(image);
    return status;
}

static silt_status add_balls(silt_world *world)
{
    for (int i = 0; i < BALLS; i++) {
        const int row = i / 45;
        const float radius = i % 120 == 119 ? 16 : 1.5F + (float)(i % 7) * 0.5F;
        silt_body_def def = circle(SILT_BODY_DYNAMIC, 150 + i % 45 * 9.5, 60 + row * 9.5, radius, 0);
        def.velocity.x = (float)(i % 11 - 5) * 10;
        def.density = 0.5F * (float)(1 + i % 4);
        def.restitution = (float)(i % 3) * 0.25F;
        def.rolling_resistance = i % 5 == 0 ? 0.125F : 0;
        def.damping = def.spin_damping = i % 13 == 0 ? 0.5F : 0;
        def.category = TARGET;
        def.mask = i % 17 == 0 ? 1 : SILT_ALL_CATEGORIES;
        def.reports = i % 4 == 0 ? SILT_REPORT_ALL | SILT_REPORT_TOUCHES : 0;
        ATTEMPT(silt_body_create(world, &def, NULL));
    }
    return SILT_OK;
}

silt_status showcase_create(const silt_host *host, silt_world **world)
{
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = SHOWCASE_WIDTH;
    config.height = SHOWCASE_HEIGHT;
    config.seed = 7;
    *world = NULL;
    ATTEMPT(silt_world_create(&config, host, world));
    ATTEMPT(showcase_furnish(*world));
    for (size_t i = 0; i < LENGTH(PAINT); i++)
        ATTEMPT(paint(*world, PAINT[i].material, PAINT[i].rect, PAINT[i].fill));
    ATTEMPT(stamp_hill(*world, host));
    ATTEMPT(silt_particles_fill(*world, (silt_rect){174, 290, 70, 80}, SILT_WATER, (silt_vec){0, 0}, NULL));
    return add_balls(*world);
}

// The inputs. Each takes an x that differs from round to round.

static silt_status dig(silt_world *world, int32_t x)
{
    ATTEMPT(silt_terrain_dig(world, (silt_point){x, 368}, 14));
    return silt_terrain_remove_islands(world, (silt_rect){x - 40, 240, 80, 150}, 3, NULL);
}

static silt_status shell(silt_world *world, int32_t x)
{
    silt_hit hit;
    silt_ray ray;
    silt_ray_init(&ray, sizeof ray, (silt_point){300, 150}, (silt_point){x, 399});
    ray.radius = x % 2 ? 2 : 0;
    ray.stops = SILT_STOP_ALL;
    ATTEMPT(silt_cast(world, &ray, &hit, sizeof hit));
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, hit.point, 16);
    return silt_explode(world, &blast, NULL, NULL, 0, 0, NULL);
}

static silt_status shoot(silt_world *world, int32_t x)
{
    const silt_seeker seeker = {.position = {x, 150}, .range = 300};
    silt_targeting targeting;
    silt_targeting_init(&targeting, sizeof targeting, TARGET);
    targeting.stops = SILT_STOP_OPAQUE;
    silt_body target;
    ATTEMPT(silt_find_targets(world, &targeting, &seeker, sizeof seeker, 1, &target));
    silt_body_state aim = {.position = {x, 399}};
    if (target)
        ATTEMPT(silt_body_get(world, target, &aim, sizeof aim));
    silt_body_def def = circle(SILT_BODY_PROJECTILE, x, 150, 1, 0);
    def.velocity = (silt_vec){(float)((int)aim.position.x - x) * 8, (float)((int)aim.position.y - 150) * 8};
    return silt_body_create(world, &def, NULL);
}

static silt_status steer(silt_world *world, int32_t x)
{
    const silt_body walker = showcase_find(world, SHOWCASE_WALKER);
    ATTEMPT(silt_walker_jump(world, walker, 90));
    return silt_walker_walk(world, walker, x % 2 ? 25 : -25);
}

static silt_status shove(silt_world *world, int32_t x)
{
    const silt_body bob = showcase_find(world, SHOWCASE_BOB);
    ATTEMPT(silt_body_apply_force(world, bob, (silt_vec){(float)x * 40, 0}, 500));
    ATTEMPT(silt_body_apply_impulse(world, bob, (silt_vec){-900, 0}, 100));
    ATTEMPT(silt_particles_push(world, (silt_point){220, 350}, 30, (silt_vec){60, -90}));
    return silt_world_set_gravity(world, (silt_vec){0, x < 100 ? 380 : 400});
}

static silt_status pour(silt_world *world, int32_t x)
{
    const silt_particle drop = {{x, 140}, {10, 50}, SILT_MATERIAL_COLOR, SILT_OIL, 3};
    ATTEMPT(silt_particles_emit(world, &drop, sizeof drop, 1, NULL));
    ATTEMPT(silt_particles_drain(world, (silt_rect){300, 360, 8, 8}, NULL));
    return silt_terrain_lift(world, (silt_rect){x, 366, 10, 8}, NULL, 0, (silt_vec){20, -200}, NULL);
}

// Detaches a bar, digs it in two, and digs one end away.
static silt_status wreck(silt_world *world, int32_t x)
{
    const silt_rect bar = {x - 15, 150, 30, 4};
    ATTEMPT(paint(world, SILT_WOOD, bar, 1));
    ATTEMPT(silt_terrain_detach(world, bar, true, NULL));
    ATTEMPT(silt_terrain_dig(world, (silt_point){x - 5, 152}, 3));
    return silt_terrain_dig(world, (silt_point){x - 12, 152}, 6);
}

// Moves a piece of the ground, with what lies on it, into the air.
static silt_status move_region(silt_world *world, int32_t x)
{
    static uint8_t bytes[1 << 17];
    const silt_rect region = {320 + x % 4 * SILT_TILE_SIZE, 320, SILT_TILE_SIZE, SILT_TILE_SIZE};
    size_t size;
    ATTEMPT(silt_region_export(world, region, bytes, sizeof bytes, &size));
    ATTEMPT(silt_region_drop(world, region, x % 2 ? SILT_STONE : SILT_AIR));
    return silt_region_import(world, region.x, 0, bytes, size);
}

// A ball that a projectile has hit is replaced, so events decide which slots are used again.
static silt_status replace_the_shot(silt_world *world)
{
    for (uint32_t i = 0; i < silt_event_count(world); i++) {
        silt_event event;
        ATTEMPT(silt_event_get(world, i, &event, sizeof event));
        if (event.kind != SILT_EVENT_HIT || event.other_user_data != 0 ||
            silt_body_exists(world, event.body) || !silt_body_exists(world, event.other))
            continue;
        silt_body_def def;
        ATTEMPT(silt_body_get_def(world, event.other, &def, sizeof def));
        ATTEMPT(silt_body_destroy(world, event.other));
        def.position.y = 140;
        ATTEMPT(silt_body_create(world, &def, NULL));
    }
    return SILT_OK;
}

static silt_status play_step(silt_world *world)
{
    static silt_status (*const INPUTS[ROUND])(silt_world *, int32_t) = {
        [8] = shove, [20] = dig,   [26] = pour,  [40] = shell, [55] = move_region,
        [3] = shoot, [14] = steer, [33] = shoot, [47] = wreck,
    };
    silt_stats stats;
    ATTEMPT(silt_world_get_stats(world, &stats, sizeof stats));
    if (INPUTS[stats.step % ROUND])
        ATTEMPT(INPUTS[stats.step % ROUND](world, (int32_t)(20 + (stats.step / ROUND + 1) * 173 % 560)));
    ATTEMPT(silt_world_step(world));
    return replace_the_shot(world);
}

silt_status showcase_play(silt_world *world, int steps)
{
    for (int step = 0; step < steps; step++)
        ATTEMPT(play_step(world));
    return SILT_OK;
}
