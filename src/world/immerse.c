// Bodies in liquid: what the particles see of them, and the buoyancy and drag that either form gives them.
#include "world/exchange.h"

// Per second, as shares of the displaced liquid's mass. The first is what stills a bobbing float.
static const float WATER_DRAG = 1.2F, VISCOUS_DRAG = 40;
static const float FORM_DRAG = 0.8F; // the drag coefficient of a disc
// With more of it than this in pixel liquid, a body takes no pressure from particles, which could only push
// from one side.
static const float MOSTLY_PARTICLES = 0.85F;
static const float SPLASH_SPEED = 90; // px/s

enum {
    SHORE = 6, // px beside a body in which liquid is looked for
    MOST_ROWS = 64
};

typedef struct finding {
    const silt_world *world;
    obstacles *found;
    float seconds; // of free motion to add
} finding;

static vec weight_of(const silt_world *world, const body *body)
{
    return vec_scale(world->config.gravity, world->bodies.traits.at[body->slot].gravity_scale);
}

static bool add_obstacle(void *context, const body *body)
{
    const finding *finding = context;
    const silt_world *world = finding->world;
    const bool free = body->inverse_mass > 0 && bodies_set_of(&world->bodies, body->slot) == SET_AWAKE;
    const obstacle seen = {
        body->at, vec_add_scaled(body->velocity, weight_of(world, body), free ? finding->seconds : 0),
        body->radius, free ? body->inverse_mass : 0, body->slot};
    return ARRAY_PUSH(world->terrain.heap, *finding->found, seen);
}

static void find_obstacles(finding finding, box pixels)
{
    sl_bodies_visit(&finding.world->bodies, pixels, add_obstacle, &finding);
    // Bodies that are not yet in the grid come in no fixed order, and sums over them must.
    obstacle *found = finding.found->at;
    for (uint32_t i = 1; i < finding.found->count; i++)
        for (uint32_t j = i; j > 0 && found[j - 1].slot > found[j].slot; j--)
            SWAP(found[j - 1], found[j]);
}

static void find_before_step(const void *context, box pixels, obstacles *found)
{
    const silt_world *world = context;
    find_obstacles((finding){world, found, world->config.step_seconds}, pixels);
}

static void find_after_step(const void *world, box pixels, obstacles *found)
{
    find_obstacles((finding){world, found, 0}, pixels);
}

obstacle_source sl_obstacles_before_step(const silt_world *world)
{
    return (obstacle_source){world->bodies.count > 0 ? find_before_step : NULL, world,
                             world->bodies.places.count};
}

obstacle_source sl_obstacles_after_step(const silt_world *world)
{
    return (obstacle_source){world->bodies.count > 0 ? find_after_step : NULL, world,
                             world->bodies.places.count};
}

// How much of a body lies under the level of the liquid beside it.
typedef struct draught {
    float area, pixel_area; // px^2: in either form, and in pixel liquid
    float mass, viscosity;  // sums over that area
    float waterline;        // px: its width at the surface
    float depth;            // px
    uint32_t material;      // of the lowest pixel liquid
} draught;

// The material of the resting pixel liquid beside one end of a row, or air.
static uint32_t liquid_beside(const terrain *terrain, int32_t x, int32_t y, int32_t side)
{
    for (cell at = {x, y}; (at.x - x) * side < SHORE && !terrain_has(terrain, MASK_SOLID, at); at.x += side) {
        if (terrain_has(terrain, MASK_LIQUID, at)) {
            const pixel found = terrain_pixel(terrain, at);
            return look_state(found.look) <= 1 ? found.material : SILT_AIR;
        }
    }
    return SILT_AIR;
}

static draught measure_draught(const silt_world *world, const body *body)
{
    const terrain *terrain = &world->terrain;
    const cell home = position_pixel(body->at);
    const vec fraction = position_fraction(body->at);
    const int32_t stride = 1 + (int32_t)(2 * body->radius) / MOST_ROWS;
    draught draught = {0};
    float unsure =
        0; // rows under wet ones, with other bodies on both sides; they count if a lower one is wet
    float dry_above = 0;
    uint32_t material = SILT_WATER;
    for (int32_t row = floor_i(fraction.y - body->radius); (float)row < fraction.y + body->radius;
         row += stride) {
        const float top = max_f((float)row - fraction.y, -body->radius),
                    bottom = min_f((float)(row + stride) - fraction.y, body->radius);
        const float half = sqrtf(max_f(square(body->radius) - square((top + bottom) / 2), 0)),
                    area = 2 * half * (bottom - top);
        const int32_t y = home.y + row, left = home.x + floor_i(fraction.x - half),
                      right = home.x + floor_i(fraction.x + half);
        uint32_t found = liquid_beside(terrain, left, y, -1);
        found = found != SILT_AIR ? found : liquid_beside(terrain, right, y, 1);
        unsure += area;
        if (found == SILT_AIR && !((sl_particles_wet_bits(&world->particles, left - SHORE, y) |
                                    sl_particles_wet_bits(&world->particles, right + SHORE, y)) &
                                   1)) {
            unsure = draught.area > 0 ? unsure : 0;
            continue;
        }
        material = found != SILT_AIR ? found : material;
        draught.waterline = draught.area > 0 ? draught.waterline : 2 * half;
        dry_above = draught.area > 0 ? dry_above : top;
        draught.depth = bottom - dry_above;
        draught.material = found != SILT_AIR ? found : draught.material;
        draught.area += unsure;
        draught.pixel_area += found != SILT_AIR ? unsure : 0;
        draught.mass += unsure * terrain->materials.defs[material].density;
        draught.viscosity += unsure * terrain->materials.defs[material].viscosity;
        unsure = 0;
    }
    return draught;
}

float sl_measure_depth(const silt_world *world, const body *body, uint32_t *material)
{
    const bool near =
        world->particles.memories.count > 0 ||
        sl_terrain_may_have(&world->terrain, 1 << MASK_LIQUID, box_around(body->at, body->radius + SHORE));
    const draught found = near ? measure_draught(world, body) : (draught){0};
    *material = found.material;
    return found.depth;
}

static bool floats_on_pixels(const draught *draught)
{
    return draught->pixel_area > (1 - MOSTLY_PARTICLES) * draught->area;
}

// Adds a force for the next step. The drag and `stiffness`, the force for each px that the body sinks, are
// taken at the step's end, so no body is too light to be stable.
static void push_body(silt_world *world, body *body, const immersion *liquid, float stiffness)
{
    const float seconds = world->config.step_seconds, area = PI * square(body->radius),
                mass = 1 / body->inverse_mass;
    const vec relative = vec_sub(body->velocity, liquid->current), weight = weight_of(world, body);
    const float drag = liquid->density * (FORM_DRAG * body->radius * vec_length(relative) +
                                          area * (WATER_DRAG + VISCOUS_DRAG * square(liquid->viscosity)));
    const vec unhindered =
        vec_add_scaled(vec_add_scaled(relative, weight, seconds), liquid->impulse, body->inverse_mass);
    const vec end = vec_scale(unhindered, 1 / (1 + seconds * (drag + stiffness * seconds) / mass));

    traits *traits = &world->bodies.traits.at[body->slot];
    traits->force =
        vec_add_scaled(traits->force, vec_sub(vec_scale(vec_sub(end, relative), 1 / seconds), weight), mass);
    traits->torque -= body->spin * square(body->radius) / 2 * drag / (1 + seconds * drag / mass);
    body->flags |= BODY_DRIVEN;
}

void sl_feel_particles(void *context, const immersion *immersion)
{
    silt_world *world = context;
    if (bodies_at(&world->bodies, immersion->slot)->inverse_mass == 0)
        return;
    // Nothing would wake a floating sleeper when the particles drained away.
    sl_bodies_wake(&world->bodies, immersion->slot);
    body *body = bodies_at(&world->bodies, immersion->slot);
    if (sl_terrain_may_have(&world->terrain, 1 << MASK_LIQUID, box_around(body->at, body->radius + SHORE))) {
        const draught draught = measure_draught(world, body);
        if (floats_on_pixels(&draught))
            return;
    }
    push_body(world, body, immersion, 0);
}

static void splash(silt_world *world, const body *body)
{
    const float reach = body->radius + 2 * vec_length(body->velocity) * world->config.step_seconds;
    const int32_t spots = 1 + (int32_t)(body->radius / 8);
    const vec ahead = vec_unit_or(body->velocity, (vec){0, 1});
    for (int32_t i = -spots; i <= spots; i++) {
        const vec turn = vec_from_angle(PI / 2 * (float)i / (float)spots);
        const vec offset = vec_add(vec_scale(ahead, turn.x), vec_scale(vec_perp(ahead), turn.y));
        sl_splash_around(world, position_pixel(position_add(body->at, vec_scale(offset, body->radius))),
                         (int32_t)reach + SHORE);
    }
}

void sl_feel_pixel_liquid(silt_world *world, uint32_t slot)
{
    body *body = bodies_at(&world->bodies, slot);
    if (!sl_terrain_may_have(&world->terrain, 1 << MASK_LIQUID, box_around(body->at, body->radius + 1)))
        return;
    draught draught = measure_draught(world, body);
    const float area = PI * square(body->radius);
    if (draught.pixel_area > 0 && draught.area < 0.9F * area && vec_length(body->velocity) > SPLASH_SPEED &&
        body->radius >= (float)world->particles.size) {
        splash(world, body);
        draught = measure_draught(world, body);
    }
    if (body->inverse_mass == 0 || bodies_set_of(&world->bodies, slot) != SET_AWAKE ||
        !floats_on_pixels(&draught))
        return;
    const immersion liquid = {
        .impulse = vec_scale(world->config.gravity, -draught.mass * world->config.step_seconds),
        .density = draught.mass / area,
        .viscosity = draught.viscosity / draught.area};
    push_body(world, body, &liquid,
              vec_length(world->config.gravity) * draught.waterline * draught.mass / draught.area);
}
