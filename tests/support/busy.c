#include "busy.h"

#include "../../tools/common/attempt.h"

enum {
    BALLS = 900,
    LINKS = 12,
    GUNS = 150, // more than one block of seekers and of rays
    WALKER_CATEGORY = 2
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
        def.reports = i % 4 == 0 ? SILT_REPORT_ALL | SILT_REPORT_TOUCHES : 0;
        def.type = i == 890 ? SILT_BODY_STATIC : i == 880 ? SILT_BODY_KINEMATIC : SILT_BODY_DYNAMIC;
        ATTEMPT(silt_body_create(world, &def, NULL));
    }
    return SILT_OK;
}

static silt_body_def body_at(uint32_t type, double x, double y, float radius)
{
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.type = type;
    def.position = (silt_point){x, y};
    def.radius = radius;
    return def;
}

// A chain with every kind of joint in it, and one weak link.
static silt_status add_chain(silt_world *world)
{
    silt_joint_def joint;
    silt_body above = 0;
    for (uint32_t i = 0; i < LINKS; i++) {
        const silt_body_def link = body_at(SILT_BODY_DYNAMIC, 420 + 8 * i, 190, 3);
        silt_joint_def_init(&joint, sizeof joint, i % SILT_JOINT_MOTOR);
        ATTEMPT(silt_body_create(world, &link, &joint.body));
        joint.other = above;
        joint.anchor = (silt_point){412, 190};
        joint.offset.x = i == 0 ? -8 : 0;
        joint.break_force = i == 9 ? 60000 : SILT_MAX_FORCE;
        ATTEMPT(silt_joint_create(world, &joint, NULL));
        above = joint.body;
    }
    joint.kind = SILT_JOINT_MOTOR;
    joint.motor_speed = 6;
    return silt_joint_create(world, &joint, NULL);
}

static silt_status add_movers(silt_world *world)
{
    silt_body body;
    for (int i = 0; i < 3; i++) {
        silt_body_def walker = body_at(SILT_BODY_WALKER, 100 + 150 * i, 364, 5);
        walker.category = WALKER_CATEGORY;
        ATTEMPT(silt_body_create(world, &walker, &body));
        ATTEMPT(silt_walker_walk(world, body, i == 1 ? -40 : 30));
    }
    silt_body_def sensor = body_at(SILT_BODY_STATIC, 300, 280, 40);
    sensor.sensor = 1;
    ATTEMPT(silt_body_create(world, &sensor, NULL));
    const silt_body_def lift = body_at(SILT_BODY_KINEMATIC, 30, 280, 12);
    const silt_point stops[] = {{30, 200}, {60, 260}, {30, 280}};
    ATTEMPT(silt_body_create(world, &lift, &body));
    return silt_body_set_route(world, body, stops, 3, 90, SILT_ROUTE_SHUTTLE);
}

// Guns along the top fire where a ray to their target ends, so that the answers of both batches become state.
static silt_status fire(silt_world *world)
{
    // These are static, so that they do not count in the test of stack depth.
    static silt_seeker seekers[GUNS];
    static silt_body targets[GUNS];
    static silt_ray rays[GUNS];
    static silt_hit hits[GUNS];
    silt_targeting targeting;
    silt_targeting_init(&targeting, sizeof targeting, WALKER_CATEGORY);
    targeting.masks[1] = SILT_ALL_CATEGORIES;
    targeting.stops = SILT_STOP_OPAQUE;
    for (int i = 0; i < GUNS; i++)
        seekers[i] = (silt_seeker){.position = {2 + 4 * i, 4}, .range = 400};
    ATTEMPT(silt_find_targets(world, &targeting, seekers, sizeof *seekers, GUNS, targets));
    for (int i = 0; i < GUNS; i++) {
        silt_body_state target = {.position = {300, 399}};
        if (targets[i])
            ATTEMPT(silt_body_get(world, targets[i], &target, sizeof target));
        silt_ray_init(&rays[i], sizeof *rays, seekers[i].position, target.position);
        rays[i].stops = SILT_STOP_ALL;
        rays[i].radius = (float)(i % 3);
    }
    ATTEMPT(silt_cast_batch(world, rays, sizeof *rays, GUNS, hits, sizeof *hits));
    for (int i = 0; i < GUNS; i += 5) {
        silt_body_def shot = body_at(SILT_BODY_PROJECTILE, rays[i].from.x, rays[i].from.y, 0.5F);
        shot.velocity = (silt_vec){(float)(hits[i].point.x - shot.position.x), (float)hits[i].point.y};
        shot.lifetime = 0.7F;
        ATTEMPT(silt_body_create(world, &shot, NULL));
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
    ATTEMPT(silt_world_create(&config, host, world));
    for (size_t i = 0; i < sizeof PAINT / sizeof *PAINT; i++) {
        silt_brush brush;
        silt_brush_init(&brush, sizeof brush, PAINT[i].material);
        brush.fill = PAINT[i].fill;
        ATTEMPT(silt_terrain_paint_rect(*world, PAINT[i].rect, &brush));
    }
    ATTEMPT(add_balls(*world));
    ATTEMPT(add_chain(*world));
    return add_movers(*world);
}

silt_status busy_step(silt_world *world)
{
    silt_stats stats;
    ATTEMPT(silt_world_get_stats(world, &stats, sizeof stats));
    if (stats.step % 40 == 20)
        ATTEMPT(silt_terrain_dig(world, (silt_point){(double)(stats.step * 3 % 600), 370}, 18));
    if (stats.step % 25 == 10)
        ATTEMPT(fire(world));
    return silt_world_step(world);
}
