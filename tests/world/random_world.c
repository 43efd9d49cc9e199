#include "random_world.h"

#include <stdio.h>

enum {
    RING_BODIES = 20,
    MAX_JOINTS = 16
};

static const float RING_BODY_RADIUS = 5, RING_TRAVEL = 14;

static float between(random_world *world, double least, double most)
{
    return (float)uniform(&world->random, least, most);
}

static bool one_in(random_world *world, int32_t count)
{
    return pick(&world->random, 1, count) == 1;
}

static int32_t wall_at(const random_world *world, int32_t y)
{
    return world->wall_x + world->wall_lean * y / 2 - world->wall_lean * world->height / 4;
}

int room_of(const random_world *world, double x, double y)
{
    const double wall = wall_at(world, (int32_t)fmin(fmax(y, 0), world->height - 1));
    return x < wall ? LEFT_ROOM : x >= wall + 1 ? RIGHT_ROOM : PLACES;
}

double distance_beyond_ring(const random_world *world, double x, double y)
{
    if (!world->ring)
        return INFINITY;
    const silt_point at = state_of(world->world, world->ring).position;
    return hypot(x - at.x - world->to_center.x, y - at.y - world->to_center.y) - world->ring_radius;
}

// A point of a room that is at least `margin` px from its walls and from the ring, if one can be found.
static bool find_place(random_world *world, int room, double margin, silt_point *at)
{
    for (int attempt = 0; attempt < 30; attempt++) {
        *at = (silt_point){between(world, margin, world->width - margin),
                           between(world, margin, world->height - margin)};
        if (room_of(world, at->x - 1.2 * margin - 1, at->y) == room &&
            room_of(world, at->x + 1.2 * margin + 1, at->y) == room &&
            distance_beyond_ring(world, at->x, at->y) > margin + RING_BODY_RADIUS + 1)
            return true;
    }
    return false;
}

static void define_materials(random_world *world)
{
    for (int place = 0; place < PLACES; place++) {
        for (int liquid = 0; liquid < 2; liquid++) {
            silt_material material;
            silt_material_init(&material, sizeof material, liquid ? SILT_KIND_LIQUID : SILT_KIND_POWDER);
            (void)snprintf(material.name, sizeof material.name, "%s%d", liquid ? "liquid" : "powder", place);
            material.color = (liquid ? 0x2060c0U : 0xc0a040U) + 0x001c1cU * (uint32_t)place;
            material.density = liquid ? between(world, 0.7, 1.4) : between(world, 1.5, 2.5);
            material.viscosity = liquid && one_in(world, 3) ? between(world, 0, 0.7) : 0;
            material.heap_angle = between(world, 28, 45);
            OK(silt_material_define(world->world, &material,
                                    liquid ? &world->liquids[place] : &world->powders[place]));
        }
    }
}

// The ring is static, or creeps up or down so slowly that it stays clear of the floor and the ceiling.
static void add_ring(random_world *world)
{
    world->ring_radius = between(world, 14, 19);
    silt_point center;
    if (!find_place(world, LEFT_ROOM, world->ring_radius + RING_BODY_RADIUS + RING_TRAVEL, &center))
        return;
    const silt_vec velocity = {between(world, -3, 3), between(world, -3, 3)};
    const bool moves = one_in(world, 2);
    for (int i = 0; i < RING_BODIES; i++) {
        const double angle = 2 * M_PI * i / RING_BODIES;
        silt_body_def def = ball(center.x + world->ring_radius * cos(angle),
                                 center.y + world->ring_radius * sin(angle), RING_BODY_RADIUS);
        def.type = moves ? SILT_BODY_KINEMATIC : SILT_BODY_STATIC;
        def.velocity = moves ? velocity : (silt_vec){0, 0};
        world->rooms[world->body_count] = LEFT_ROOM;
        world->bodies[world->body_count++] = add(world->world, def);
    }
    world->ring = world->bodies[0];
    world->to_center = (silt_vec){-world->ring_radius, 0};
    const int32_t x = (int32_t)center.x, y = (int32_t)center.y;
    paint(world->world, world->liquids[IN_RING], x - 5, y - 5, 10, 6);
    paint(world->world, world->powders[IN_RING], x - 5, y + 1, 10, 4);
}

static void paint_rooms(random_world *world)
{
    for (int stroke = 0; stroke < 20; stroke++) {
        const int room = stroke % 2, kind = stroke / 2 % 5;
        const uint32_t material = kind == 0                       ? SILT_DIRT
                                  : kind == 1                     ? world->powders[room]
                                  : kind == 2 && one_in(world, 2) ? SILT_OIL
                                                                  : world->liquids[room];
        const float radius = between(world, 4, kind == 0 ? 14 : 24);
        silt_point at;
        // A moving ring would pass through dirt, and over whatever was shut in there.
        if (find_place(world, room, radius + (kind == 0 && world->ring ? RING_TRAVEL : 0), &at))
            paint_disc(world->world, material, at.x, at.y, radius);
    }
    for (int32_t y = 0; y < world->height; y++)
        paint(world->world, SILT_STEEL, wall_at(world, y), y, 1, 1);
}

// No body starts in another or in solid ground, which would push it out and so add energy.
static bool is_free(const random_world *world, silt_point at, float radius)
{
    const int32_t reach = (int32_t)radius + 2;
    const silt_rect around = {(int32_t)at.x - reach, (int32_t)at.y - reach, 2 * reach + 1, 2 * reach + 1};
    silt_body_state others[MAX_LISTED_BODIES];
    uint32_t count;
    OK(silt_bodies_get_all(world->world, others, sizeof *others, MAX_LISTED_BODIES, &count));
    for (const silt_body_state *other = others; other < others + count; other++)
        if (hypot(other->position.x - at.x, other->position.y - at.y) < radius + other->radius + 1)
            return false;
    return count_in(world->world, SILT_DIRT, around).count +
               count_in(world->world, SILT_WOOD, around).count ==
           0;
}

static void add_random_body(random_world *world, int room)
{
    static const uint32_t TYPES[] = {SILT_BODY_DYNAMIC, SILT_BODY_DYNAMIC,  SILT_BODY_DYNAMIC,
                                     SILT_BODY_DYNAMIC, SILT_BODY_DYNAMIC,  SILT_BODY_WALKER,
                                     SILT_BODY_STATIC,  SILT_BODY_KINEMATIC};
    silt_body_def def = ball(0, 0, expf(between(world, 0.4, one_in(world, 5) ? 2.8 : 2)));
    def.type = TYPES[pick(&world->random, 0, LENGTH(TYPES) - 1)];
    const float margin = def.radius + (def.type == SILT_BODY_KINEMATIC ? 22.0F : 1.0F);
    if (world->body_count == MAX_RANDOM_BODIES || !find_place(world, room, margin, &def.position) ||
        !is_free(world, def.position, def.radius))
        return;
    const double speed = def.type == SILT_BODY_STATIC ? 0 : def.type == SILT_BODY_KINEMATIC ? 4 : 200;
    def.velocity = (silt_vec){between(world, -speed, speed), between(world, -speed, speed)};
    def.density = expf(between(world, -1.5, 1.8));
    def.restitution = one_in(world, 3) ? between(world, 0, 0.7) : 0;
    // A ball without it would roll to and fro on the flat floor for ever.
    def.rolling_resistance = between(world, 0.03, 0.2);
    def.sensor = def.type == SILT_BODY_STATIC && one_in(world, 3);
    def.reports = one_in(world, 3) ? SILT_REPORT_ALL | SILT_REPORT_TOUCHES : 0;
    world->rooms[world->body_count] = room;
    world->bodies[world->body_count++] = add(world->world, def);
}

// A crate or a plank of wood, which blasts break up.
static void add_random_box(random_world *world, int room)
{
    silt_shape_def box;
    silt_shape_def_init(&box, sizeof box);
    box.width = pick(&world->random, 4, 24);
    box.height = pick(&world->random, 2, 10);
    silt_body_def def = ball(0, 0, 1);
    def.angle = between(world, -1, 1);
    const float radius = hypotf((float)box.width, (float)box.height) / 2;
    if (find_place(world, room, radius + 1, &def.position) && is_free(world, def.position, radius))
        OK(silt_shape_create(world->world, &def, &box, NULL));
}

static silt_body_def def_of(const random_world *world, uint32_t index)
{
    silt_body_def def;
    OK(silt_body_get_def(world->world, world->bodies[index], &def, sizeof def));
    return def;
}

// Nothing damps a pendulum in air, so joined bodies get some damping of their own.
static void add_random_joint(random_world *world)
{
    const uint32_t ends[2] = {(uint32_t)pick(&world->random, 0, (int32_t)world->body_count - 1),
                              (uint32_t)pick(&world->random, 0, (int32_t)world->body_count - 1)};
    silt_body_def defs[2] = {def_of(world, ends[0]), def_of(world, ends[1])};
    if (defs[0].type != SILT_BODY_DYNAMIC || defs[1].type != SILT_BODY_DYNAMIC ||
        world->rooms[ends[0]] != world->rooms[ends[1]])
        return;
    silt_joint_def def;
    silt_joint_def_init(&def, sizeof def, (uint32_t)pick(&world->random, SILT_JOINT_ROD, SILT_JOINT_MOTOR));
    def.body = world->bodies[ends[0]];
    def.other = ends[0] == ends[1] ? 0 : world->bodies[ends[1]];
    def.anchor = (silt_point){defs[0].position.x, defs[0].position.y / 2};
    def.hertz = between(world, 1, 8);
    def.motor_speed = between(world, -8, 8);
    def.motor_torque = between(world, 1e4, 1e6);
    for (int end = 0; end < 2; end++) {
        defs[end].damping = defs[end].spin_damping = 1;
        OK(silt_body_set_def(world->world, world->bodies[ends[end]], &defs[end]));
    }
    OK(silt_joint_create(world->world, &def, NULL));
}

random_world make_random_world(uint64_t seed, uint32_t threads)
{
    random_world world = {.random = seed};
    world.width = pick(&world.random, 190, 280);
    world.height = pick(&world.random, 100, 160);
    world.wall_x = world.width / 2 + pick(&world.random, 0, 20);
    world.wall_lean = pick(&world.random, -1, 1);
    silt_world_config config = config_for(world.width, world.height);
    config.seed = seed;
    config.collapse = seed % 3 != 0;
    config.splash = !one_in(&world, 4);
    config.particle_size = one_in(&world, 4) ? 4 : one_in(&world, 12) ? 1 : 2;
    config.step_seconds = one_in(&world, 4) ? 1 / between(&world, 30, 90) : 1.0F / RATE;
    world.world = world_from(&config, threads);
    define_materials(&world);
    if (one_in(&world, 2))
        add_ring(&world);
    paint_rooms(&world);
    for (int32_t i = pick(&world.random, 4, 40); i > 0; i--)
        add_random_body(&world, i % 2);
    for (int32_t i = world.body_count > 0 ? pick(&world.random, 0, MAX_JOINTS) : 0; i > 0; i--)
        add_random_joint(&world);
    for (int32_t i = pick(&world.random, -2, 5); i > 0; i--)
        add_random_box(&world, i % 2);
    return world;
}

static void drive_a_body(random_world *world)
{
    const uint32_t index = (uint32_t)pick(&world->random, 0, (int32_t)world->body_count - 1);
    const uint32_t type = def_of(world, index).type;
    if (type == SILT_BODY_WALKER) {
        OK(silt_walker_walk(world->world, world->bodies[index], between(world, -90, 90)));
        OK(silt_walker_jump(world->world, world->bodies[index], between(world, 0, 250)));
    } else if (type == SILT_BODY_DYNAMIC) {
        const silt_vec velocity = {between(world, -500, 500), between(world, -500, 500)};
        OK(silt_body_set_velocity(world->world, world->bodies[index], velocity, between(world, -20, 20)));
    }
}

static void shoot(random_world *world, silt_point from)
{
    silt_body_def def = ball(from.x, from.y, 1);
    def.type = SILT_BODY_PROJECTILE;
    def.velocity = (silt_vec){between(world, -900, 900), between(world, -900, 900)};
    def.lifetime = 0.2F;
    add(world->world, def);
}

void meddle_at_random(random_world *world)
{
    const int room = pick(&world->random, LEFT_ROOM, RIGHT_ROOM), deed = pick(&world->random, 0, 7);
    const silt_point at = {between(world, 1, world->width - 1),
                           between(world, world->height / 3.0, world->height - 1)};
    if (deed <= 1) {
        silt_blast blast;
        silt_blast_init(&blast, sizeof blast, at, between(world, 5, 28));
        blast.debris = 1;
        OK(silt_explode(world->world, &blast, NULL, NULL, 0, 0, NULL));
    } else if (deed == 2) {
        const silt_vec velocity = {between(world, -200, 200), between(world, -250, 0)};
        OK(silt_terrain_lift(world->world, (silt_rect){(int32_t)at.x - 10, (int32_t)at.y - 8, 21, 17}, NULL,
                             0, velocity, NULL));
    } else if (deed == 3) {
        add_random_body(world, room);
    } else if (deed == 4) {
        shoot(world, at);
    } else if (world->body_count > 0) {
        drive_a_body(world);
    }
}

void stop_driving(random_world *world)
{
    for (uint32_t i = 0; i < world->body_count; i++) {
        const uint32_t type = def_of(world, i).type;
        if (type == SILT_BODY_WALKER)
            OK(silt_walker_walk(world->world, world->bodies[i], 0));
        else if (type == SILT_BODY_KINEMATIC)
            OK(silt_body_set_velocity(world->world, world->bodies[i], (silt_vec){0, 0}, 0));
    }
    silt_joint_state joints[MAX_JOINTS];
    uint32_t count;
    OK(silt_joints_get_all(world->world, joints, sizeof *joints, MAX_JOINTS, &count));
    for (uint32_t i = 0; i < count; i++)
        if (joints[i].kind == SILT_JOINT_MOTOR)
            OK(silt_joint_set_motor(world->world, joints[i].id, 0, 1e4F));
}
