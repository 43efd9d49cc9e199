#include "support/twin.h"

#include <stdlib.h>

double distance(silt_point a, silt_point b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

silt_point position_of(const silt_world *world, silt_body body)
{
    return state_of(world, body).position;
}

silt_body_def of_type(uint32_t type, double x, double y, float radius)
{
    silt_body_def def = ball(x, y, radius);
    def.type = type;
    return def;
}

silt_body_def shot_from(double x, double y, float vx, float vy)
{
    silt_body_def def = of_type(SILT_BODY_PROJECTILE, x, y, 1);
    def.velocity = (silt_vec){vx, vy};
    return def;
}

silt_joint_def joint_of(uint32_t kind, silt_body body, silt_body other)
{
    silt_joint_def def;
    silt_joint_def_init(&def, sizeof def, kind);
    def.body = body;
    def.other = other;
    return def;
}

silt_joint join(silt_world *world, silt_joint_def def)
{
    silt_joint joint = 0;
    OK(silt_joint_create(world, &def, &joint));
    return joint;
}

silt_joint hang(silt_world *world, uint32_t kind, silt_body body, double x, double y)
{
    silt_joint_def def = joint_of(kind, body, 0);
    def.anchor = (silt_point){x, y};
    return join(world, def);
}

event_log run_logging(silt_world *world, int steps, uint32_t kind)
{
    event_log log = {0};
    for (int step = 0; step < steps; step++) {
        run(world, 1);
        for (uint32_t i = 0; i < silt_event_count(world); i++) {
            cr_assert_lt(log.count, LENGTH(log.events));
            OK(silt_event_get(world, i, &log.events[log.count], sizeof *log.events));
            log.count += log.events[log.count].kind == kind;
        }
    }
    return log;
}

silt_point twin_point(twin *twin, double margin)
{
    const double x = twin->rect.x + uniform(&twin->random, -margin, TWIN_SIZE + margin);
    return (silt_point){x, twin->rect.y + uniform(&twin->random, -margin, TWIN_SIZE + margin)};
}

static void add_random_bodies(twin *twin, int count, bool with_projectiles)
{
    for (int i = 0; i < count; i++) {
        const silt_point at = twin_point(twin, 0);
        const int32_t sort = pick(&twin->random, 0, 19);
        const double largest = pick(&twin->random, 0, 99) == 0 ? 40 : 4;
        silt_body_def def = ball(at.x, at.y, (float)uniform(&twin->random, 0.5, largest));
        def.type = sort < 4                        ? SILT_BODY_STATIC
                   : sort == 4 && with_projectiles ? SILT_BODY_PROJECTILE
                                                   : SILT_BODY_DYNAMIC;
        def.sensor = sort == 0;
        def.category = 1U << pick(&twin->random, 0, 3);
        def.mask = 0;
        def.spin = sort > 12 ? 5 : 0; // which keeps it awake
        add(twin->world, def);
    }
}

static void copy_contents(twin *twin)
{
    silt_body_state states[TWIN_BODIES];
    uint32_t count;
    OK(silt_bodies_get_all(twin->world, states, sizeof *states, TWIN_BODIES, &count));
    for (uint32_t i = 0; i < count; i++) {
        if (i % 9 == 0) {
            OK(silt_body_destroy(twin->world, states[i].id));
            continue;
        }
        twin->ids[twin->count] = states[i].id;
        OK(silt_body_get_def(twin->world, states[i].id, &twin->defs[twin->count++], sizeof *twin->defs));
    }
    twin->pixels = calloc((size_t)TWIN_SIZE * TWIN_SIZE, sizeof *twin->pixels);
    OK(silt_terrain_read(twin->world, twin->rect, twin->pixels, TWIN_SIZE * sizeof *twin->pixels));
}

twin *twin_create(uint64_t seed)
{
    twin *twin = calloc(1, sizeof *twin);
    const int32_t size = seed % 2 ? SILT_MAX_WORLD_SIZE : TWIN_SIZE;
    silt_world_config config = cells_config(size, size);
    config.edges = SILT_EDGES_OPEN;
    config.gravity.y = 0;
    twin->world = world_from(&config, 1 + (uint32_t)seed % 3);
    twin->random = seed;
    twin->rect = (silt_rect){size - TWIN_SIZE, size - TWIN_SIZE, TWIN_SIZE, TWIN_SIZE};
    add_random_bodies(twin, TWIN_BODIES - 50, false);
    run(twin->world, 50);
    for (int i = 0; i < 12; i++) {
        const uint32_t materials[] = {SILT_DIRT, SILT_GLASS, SILT_WATER};
        const silt_point at = twin_point(twin, -25);
        paint_disc(twin->world, materials[i % 3], at.x, at.y, (float)uniform(&twin->random, 2, 22));
    }
    sprinkle(twin->world, SILT_STONE, twin->rect, 0.0005F);
    add_random_bodies(twin, 50, true);
    copy_contents(twin);
    return twin;
}

void twin_destroy(twin *twin)
{
    silt_world_destroy(twin->world);
    free(twin->pixels);
    free(twin);
}

bool twin_sees(const twin *twin, uint32_t index, uint32_t mask)
{
    return twin->defs[index].category & mask && twin->defs[index].type != SILT_BODY_PROJECTILE;
}

bool twin_stops(const twin *twin, int32_t x, int32_t y, uint32_t stops)
{
    const uint32_t material = twin->pixels[y * TWIN_SIZE + x].material;
    if (material == SILT_WATER)
        return stops & SILT_STOP_LIQUID;
    return material != SILT_AIR &&
           stops & (SILT_STOP_SOLID | (material == SILT_GLASS ? 0 : SILT_STOP_OPAQUE));
}

// Returns the distance from a point of a ray to a pixel, which is negative inside the pixel.
static double gap_at(const silt_ray *ray, silt_point middle, double share)
{
    const double x = fabs(ray->from.x + (ray->to.x - ray->from.x) * share - middle.x) - 0.5;
    const double y = fabs(ray->from.y + (ray->to.y - ray->from.y) * share - middle.y) - 0.5;
    return (x > 0 && y > 0 ? hypot(x, y) : fmax(x, y)) - (double)ray->radius;
}

// The gap is convex along the ray, so a ternary search finds its minimum, and bisection finds where it first
// closes.
static double touch_pixel(const silt_ray *ray, silt_point middle)
{
    double early = 0, late = 1;
    for (int i = 0; i < 60; i++) {
        const double third = (late - early) / 3;
        if (gap_at(ray, middle, early + third) < gap_at(ray, middle, late - third))
            late -= third;
        else
            early += third;
    }
    if (gap_at(ray, middle, late) >= 0)
        return 2;
    early = 0;
    for (int i = 0; i < 40; i++)
        *(gap_at(ray, middle, (early + late) / 2) < 0 ? &late : &early) = (early + late) / 2;
    return early;
}

double twin_cast_pixels(const twin *twin, const silt_ray *ray)
{
    const silt_point move = {ray->to.x - ray->from.x, ray->to.y - ray->from.y};
    const double length = distance(ray->from, ray->to), reach = (double)ray->radius + 1;
    double first = 2;
    for (int32_t i = 0; i < TWIN_SIZE * TWIN_SIZE; i++) {
        const int32_t x = i % TWIN_SIZE, y = i / TWIN_SIZE;
        if (twin->pixels[i].material == SILT_AIR || !twin_stops(twin, x, y, ray->stops))
            continue;
        const silt_point middle = {twin->rect.x + x + 0.5, twin->rect.y + y + 0.5};
        const silt_point to = {middle.x - ray->from.x, middle.y - ray->from.y};
        if (fabs(to.x * move.y - to.y * move.x) <= reach * length &&
            to.x * move.x + to.y * move.y <= (first * length + reach) * length)
            first = fmin(first, touch_pixel(ray, middle));
    }
    return first;
}
