#include "calls.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    RARELY = 40 // one argument in this many is unusual
};

static bool one_in(uint64_t *seed, int32_t odds)
{
    return pick(seed, 1, odds) == 1;
}

// Mostly from `least` to `most`. Else the documented `limit`, or something wild.
static float number(uint64_t *seed, float least, float most, float limit)
{
    if (!one_in(seed, RARELY))
        return (float)uniform(seed, least, most);
    return one_in(seed, 3) ? WILD[pick(seed, 0, LENGTH(WILD) - 1)] : limit;
}

static silt_vec vector(uint64_t *seed, float most, float limit)
{
    const float x = number(seed, -most, most, limit);
    return (silt_vec){x, number(seed, -most, most, -limit)};
}

static silt_point place(const silt_world *world, uint64_t *seed)
{
    const silt_rect all = whole(world);
    const double x = number(seed, 0, (float)all.width, (float)all.width);
    return (silt_point){x, number(seed, 0, (float)all.height, 0)};
}

static silt_rect area(const silt_world *world, uint64_t *seed, int32_t largest)
{
    const silt_rect all = whole(world);
    silt_rect rect;
    rect.x = pick(seed, -9, all.width);
    rect.y = pick(seed, -9, all.height);
    rect.width = pick(seed, 0, largest);
    rect.height = pick(seed, 0, largest);
    return rect;
}

static silt_rect region(const silt_world *world, uint64_t *seed)
{
    const silt_rect all = whole(world);
    silt_rect rect = {.width = SILT_TILE_SIZE, .height = SILT_TILE_SIZE};
    rect.x = pick(seed, 0, all.width / SILT_TILE_SIZE - 1) * SILT_TILE_SIZE;
    rect.y = pick(seed, 0, all.height / SILT_TILE_SIZE - 1) * SILT_TILE_SIZE;
    rect.width = one_in(seed, 3) ? all.width - rect.x : rect.width;
    return rect;
}

static uint32_t material(const silt_world *world, uint64_t *seed)
{
    return (uint32_t)pick(seed, 0, (int32_t)silt_material_count(world) - !one_in(seed, RARELY));
}

// Prefers one of `type`.
static silt_body body_of_type(const silt_world *world, uint64_t *seed, uint32_t type)
{
    uint32_t count;
    silt_body_state *states = list_bodies_of(world, &count);
    const uint32_t first = (uint32_t)pick(seed, 0, 9999);
    silt_body_def def = {.type = UINT32_MAX};
    silt_body body = 0;
    for (uint32_t i = 0; i < count && def.type != type; i++) {
        body = states[(first + i) % count].id;
        OK(silt_body_get_def(world, body, &def, sizeof def));
    }
    free(states);
    return one_in(seed, RARELY) ? body + (UINT64_C(1) << 32) : body;
}

static silt_body any_body(const silt_world *world, uint64_t *seed)
{
    return body_of_type(world, seed, one_in(seed, 2) ? SILT_BODY_DYNAMIC : UINT32_MAX - 1);
}

// Pixels

static silt_brush brush(const silt_world *world, uint64_t *seed)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material(world, seed));
    brush.fill = one_in(seed, 2) ? 1 : number(seed, 0, 1, 0);
    brush.only_air = one_in(seed, 4);
    brush.set_flags = one_in(seed, 8) ? (uint32_t)pick(seed, 0, SILT_PIXEL_FLAGS) : 0;
    brush.clear_flags = one_in(seed, 8) ? (uint32_t)pick(seed, 0, SILT_PIXEL_FLAGS) : 0;
    return brush;
}

static silt_status paint_rect(silt_world *world, uint64_t *seed)
{
    const silt_brush chosen = brush(world, seed);
    return silt_terrain_paint_rect(world, area(world, seed, one_in(seed, 10) ? 200 : 40), &chosen);
}

static silt_status paint_circle(silt_world *world, uint64_t *seed)
{
    const silt_brush chosen = brush(world, seed);
    const silt_point center = place(world, seed);
    return silt_terrain_paint_circle(world, center, number(seed, 0, 20, 90), &chosen);
}

static silt_status dig(silt_world *world, uint64_t *seed)
{
    const silt_point center = place(world, seed);
    return silt_terrain_dig(world, center, number(seed, 0, 50, 4e6F));
}

static silt_status copy_pixels(silt_world *world, uint64_t *seed)
{
    enum {
        SIDE = 40
    };
    silt_pixel pixels[SIDE][SIDE] = {0};
    OK(silt_terrain_read(world, area(world, seed, SIDE), pixels[0], sizeof *pixels));
    return silt_terrain_write(world, area(world, seed, SIDE), pixels[0], sizeof *pixels);
}

static silt_status define_material(silt_world *world, uint64_t *seed)
{
    const uint32_t kind = (uint32_t)pick(seed, SILT_KIND_SOLID, SILT_KIND_GAS);
    silt_material def;
    silt_material_init(&def, sizeof def, kind);
    (void)snprintf(def.name, sizeof def.name, "own%u-%d", kind, pick(seed, 0, 1));
    def.density = number(seed, 0.1F, 4, 1000);
    def.viscosity = number(seed, 0, 1, 1);
    def.heap_angle = number(seed, 10, 60, 60);
    def.restitution = number(seed, 0, 1, 1);
    def.lifetime = one_in(seed, 3) ? number(seed, 0, 2, 3600) : 0;
    def.decays_into = material(world, seed);
    def.blast_radius = one_in(seed, 6) ? number(seed, 0, 12, 256) : 0;
    return silt_material_define(world, &def, NULL);
}

static silt_status define_reaction(silt_world *world, uint64_t *seed)
{
    silt_reaction reaction;
    silt_reaction_init(&reaction, sizeof reaction);
    for (int i = 0; i < 2; i++) {
        reaction.between[i] = material(world, seed);
        reaction.into[i] = material(world, seed);
    }
    reaction.chance = number(seed, 0, 0.3F, 1);
    return silt_reaction_define(world, &reaction);
}

static silt_status set_gravity(silt_world *world, uint64_t *seed)
{
    return silt_world_set_gravity(world, one_in(seed, 4) ? vector(seed, 500, 1e5F) : (silt_vec){0, 400});
}

// Particles

static silt_status fill(silt_world *world, uint64_t *seed)
{
    const silt_rect rect = area(world, seed, 40);
    const uint32_t matter = one_in(seed, 2) ? SILT_WATER : material(world, seed);
    return silt_particles_fill(world, rect, matter, vector(seed, 100, 30000), NULL);
}

static silt_status emit(silt_world *world, uint64_t *seed)
{
    silt_particle particle = {place(world, seed), .color = SILT_MATERIAL_COLOR, .pixels = 1};
    particle.velocity = vector(seed, 300, 30000);
    particle.material = (uint16_t)material(world, seed);
    return silt_particles_emit(world, &particle, sizeof particle, 1, NULL);
}

static silt_status drain(silt_world *world, uint64_t *seed)
{
    return silt_particles_drain(world, area(world, seed, 100), NULL);
}

static silt_status push(silt_world *world, uint64_t *seed)
{
    const silt_point center = place(world, seed);
    return silt_particles_push(world, center, 40, vector(seed, 200, 30000));
}

static silt_status lift(silt_world *world, uint64_t *seed)
{
    const silt_rect rect = area(world, seed, 60);
    return silt_terrain_lift(world, rect, NULL, 0, vector(seed, 200, 30000), NULL);
}

static silt_status explode(silt_world *world, uint64_t *seed)
{
    const silt_point center = place(world, seed);
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, center, number(seed, 0, 40, 4096));
    blast.debris = number(seed, 0, 1, 1);
    blast.speed = number(seed, 0, 10, 100);
    blast.push = number(seed, 0, 2, 100);
    return silt_explode(world, &blast, NULL, NULL, 0, 0, NULL);
}

// Bodies

static silt_body_def body_def(const silt_world *world, uint64_t *seed)
{
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.type = one_in(seed, 2) ? SILT_BODY_DYNAMIC : (uint32_t)pick(seed, 0, SILT_BODY_PROJECTILE);
    def.position = place(world, seed);
    def.velocity = vector(seed, 100, SILT_MAX_SPEED);
    def.spin = number(seed, -9, 9, SILT_MAX_SPEED);
    def.radius = number(seed, 1, 9, one_in(seed, 9) ? SILT_MAX_RADIUS : SILT_MIN_RADIUS);
    def.density = number(seed, 0.3F, 3, one_in(seed, 2) ? 0.001F : 1e6F);
    def.friction = number(seed, 0, 1, 100);
    def.restitution = number(seed, 0, 0.5F, 1);
    def.rolling_resistance = number(seed, 0, 0.5F, 1);
    def.damping = one_in(seed, 4) ? number(seed, 0, 5, 1000) : 0;
    def.gravity_scale = number(seed, 1, 1, -100);
    def.category = 1U << pick(seed, 0, 1);
    def.mask = (uint32_t)pick(seed, 1, 3);
    def.reports = (uint32_t)pick(seed, 0, SILT_REPORT_ALL | SILT_REPORT_TOUCHES);
    def.sensor = def.type <= SILT_BODY_STATIC && one_in(seed, 8);
    def.lifetime = def.type == SILT_BODY_PROJECTILE ? number(seed, 0, 1, 1e6F) : 0;
    def.shooter = def.type == SILT_BODY_PROJECTILE ? any_body(world, seed) : 0;
    return def;
}

static silt_status create_bodies(silt_world *world, uint64_t *seed)
{
    silt_body_def defs[4];
    const int32_t count = pick(seed, 1, LENGTH(defs));
    for (int32_t i = 0; i < count; i++)
        defs[i] = body_def(world, seed);
    return silt_bodies_create(world, defs, sizeof *defs, (uint32_t)count, NULL);
}

static silt_status destroy_body(silt_world *world, uint64_t *seed)
{
    return silt_body_destroy(world, any_body(world, seed));
}

static silt_status redefine_body(silt_world *world, uint64_t *seed)
{
    const silt_body_def def = body_def(world, seed);
    return silt_body_set_def(world, any_body(world, seed), &def);
}

static silt_status move_body(silt_world *world, uint64_t *seed)
{
    const silt_body body = any_body(world, seed);
    return one_in(seed, 4) ? silt_body_wake(world, body)
                           : silt_body_set_position(world, body, place(world, seed));
}

static silt_status drive_body(silt_world *world, uint64_t *seed)
{
    silt_status (*const ways[])(silt_world *, silt_body, silt_vec, float) = {
        silt_body_set_velocity, silt_body_apply_force, silt_body_apply_impulse};
    const int32_t way = pick(seed, 0, LENGTH(ways) - 1);
    const float most = way == 0 ? 200 : 20000, limit = way == 0 ? SILT_MAX_SPEED : SILT_MAX_FORCE;
    const silt_body body = any_body(world, seed);
    const float angular = number(seed, -most, most, limit);
    return ways[way](world, body, vector(seed, most, limit), angular);
}

static silt_status remove_islands(silt_world *world, uint64_t *seed)
{
    return silt_terrain_remove_islands(world, area(world, seed, 200), 50, NULL);
}

static silt_status steer_walker(silt_world *world, uint64_t *seed)
{
    const silt_body walker = body_of_type(world, seed, SILT_BODY_WALKER);
    silt_gait gait;
    silt_gait_init(&gait, sizeof gait);
    gait.slope_limit = number(seed, 0, 80, 80);
    gait.acceleration = number(seed, 0, 2000, 1e6F);
    if (one_in(seed, 4))
        return silt_walker_set_gait(world, walker, &gait);
    return one_in(seed, 3) ? silt_walker_jump(world, walker, number(seed, 0, 200, 10000))
                           : silt_walker_walk(world, walker, number(seed, -80, 80, 10000));
}

static silt_status set_route(silt_world *world, uint64_t *seed)
{
    const silt_body body = body_of_type(world, seed, SILT_BODY_KINEMATIC);
    silt_point points[3];
    for (size_t i = 0; i < LENGTH(points); i++)
        points[i] = place(world, seed);
    const uint32_t count = (uint32_t)pick(seed, 0, LENGTH(points));
    const float speed = number(seed, 0, 200, SILT_MAX_SPEED);
    return silt_body_set_route(world, body, points, count, speed,
                               (uint32_t)pick(seed, 0, SILT_ROUTE_SHUTTLE));
}

static silt_status move_to_target(silt_world *world, uint64_t *seed)
{
    const silt_body body = body_of_type(world, seed, SILT_BODY_KINEMATIC);
    const silt_point target = place(world, seed);
    return silt_body_move_to(world, body, target, number(seed, -4, 4, 1e6F));
}

// Joints

static silt_joint any_joint(const silt_world *world, uint64_t *seed)
{
    uint32_t count;
    silt_joint_state *states = list_joints_of(world, &count);
    const silt_joint joint = count > 0 ? states[pick(seed, 0, (int32_t)count - 1)].id : 0;
    free(states);
    return joint;
}

static silt_status define_joint(silt_world *world, uint64_t *seed)
{
    silt_joint_def def;
    silt_joint_def_init(&def, sizeof def, (uint32_t)pick(seed, SILT_JOINT_ROD, SILT_JOINT_GRAB));
    def.body = any_body(world, seed);
    def.other = one_in(seed, 3) ? 0 : any_body(world, seed);
    def.anchor = place(world, seed);
    def.offset = vector(seed, 3, 4096);
    def.length = one_in(seed, 2) ? SILT_PRESENT_LENGTH : number(seed, 0, 60, 2097152);
    def.break_force = one_in(seed, 2) ? SILT_MAX_FORCE : number(seed, 0, 1e5F, 0);
    def.hertz = number(seed, 1, 9, 1000);
    def.motor_speed = number(seed, -9, 9, SILT_MAX_SPEED);
    def.limited = one_in(seed, 5);
    def.upper = number(seed, 0, 3, 0);
    def.motorized = one_in(seed, 5);
    def.needs_terrain = one_in(seed, 8);
    return one_in(seed, 4) ? silt_joint_set_def(world, any_joint(world, seed), &def)
                           : silt_joint_create(world, &def, NULL);
}

static silt_status work_joint(silt_world *world, uint64_t *seed)
{
    const silt_joint joint = any_joint(world, seed);
    if (one_in(seed, 3))
        return silt_joint_destroy(world, joint);
    return one_in(seed, 2) ? silt_joint_set_length(world, joint, number(seed, 0, 60, 0))
                           : silt_joint_set_motor(world, joint, number(seed, -9, 9, 0), 1e5F);
}

// Regions

static silt_status copy_region(silt_world *world, uint64_t *seed)
{
    static uint8_t bytes[1 << 20];
    size_t size;
    ATTEMPT(silt_region_export(world, region(world, seed), bytes, sizeof bytes, &size));
    const silt_rect target = region(world, seed);
    return silt_region_import(world, target.x, target.y, bytes, size);
}

static silt_status drop_region(silt_world *world, uint64_t *seed)
{
    const silt_rect rect = region(world, seed);
    return silt_region_drop(world, rect, one_in(seed, 4) ? material(world, seed) : SILT_AIR);
}

static silt_status set_active_regions(silt_world *world, uint64_t *seed)
{
    silt_rect regions[3];
    for (size_t i = 0; i < LENGTH(regions); i++)
        regions[i] = area(world, seed, 200);
    return silt_world_set_active_regions(world, regions,
                                         one_in(seed, 2) ? 0 : (uint32_t)pick(seed, 1, LENGTH(regions)));
}

static silt_status set_user_data(silt_world *world, uint64_t *seed)
{
    const size_t size = (size_t)pick(seed, 0, sizeof *seed);
    return silt_world_set_user_data(world, seed, size);
}

// clang-format off
#define CALL(function) {#function, function}
// clang-format on

const call CALLS[] = {
    CALL(paint_rect),
    CALL(paint_circle),
    CALL(dig),
    CALL(copy_pixels),
    CALL(define_material),
    CALL(define_reaction),
    CALL(set_gravity),
    CALL(fill),
    CALL(emit),
    CALL(drain),
    CALL(push),
    CALL(lift),
    CALL(explode),
    CALL(create_bodies),
    CALL(destroy_body),
    CALL(redefine_body),
    CALL(move_body),
    CALL(drive_body),
    CALL(copy_region),
    CALL(drop_region),
    CALL(remove_islands),
    CALL(steer_walker),
    CALL(set_route),
    CALL(define_joint),
    CALL(work_joint),
    CALL(move_to_target),
    CALL(set_active_regions),
    CALL(set_user_data),
};
const int32_t CALL_COUNT = LENGTH(CALLS);
