// Walkers.
//
// A walker is a dynamic body without friction, so joints, liquid, blasts and other bodies treat it like any
// other, and no wall can hold it up. On the terrain the solver sees a level floor under it, and so decides
// only how far it goes sideways. The walk then takes it that far over the real ground, a stride at a time,
// setting it down wherever its circle rests.
//
// A staircase of pixels has no slope of its own, so none is measured. The walker keeps count of how much
// further it has climbed than the slope limit allows for the way it has come, and that excess may reach the
// height of one step. So it crosses any roughness, and stalls on any steep face. Descents are counted alike.
#include "bodies/stepper.h"
#include "terrain/clearance.h"
#include "terrain/read.h"

enum {
    WALKERS_PER_BLOCK = 256,
    HALVINGS = 4 // of a stride that is blocked, to come close to what blocks it
};

static const float LONGEST_STRIDE = 2;   // px
static const float FOOT_SLOP = 0.25F;    // px: the solver may leave it this deep in a wall
static const float TOLERANCE = 0.01F;    // px
static const float LIFT_SPEED = 0.25F;   // px/s: rising faster, it leaves the terrain
static const float PARTING_SPEED = 10;   // px/s: the same for a body, which may jostle
static const float WALL_NORMAL_Y = 0.3F; // a surface is a wall if its normal is this near to level

// The cosine and the sine of the slope limit.
static vec slope_of(const walker *walker)
{
    return vec_from_angle(walker->slope_limit * PI / 180);
}

static bool is_walkable(const walker *walker, vec normal)
{
    return -normal.y >= slope_of(walker).x - 1e-4F;
}

static float approach(float value, float goal, float max)
{
    return value + clamp_f(goal - value, -max, max);
}

// Before the solver

static void steer_on_body(const stepper *stepper, const walker *walker, body *body)
{
    const vec tangent = vec_perp(walker->normal);
    const float speed = vec_dot(vec_sub(body->velocity, walker->ground_velocity), tangent);
    const float wanted = approach(speed, walker->speed, walker->acceleration * stepper->rules.seconds);
    body->velocity = vec_add_scaled(body->velocity, tangent, wanted - speed);
    // Its feet bear the part of its weight that would slide it off.
    cold_data *cold = &stepper->bodies->cold.at[body->slot];
    const float sliding = vec_dot(stepper->rules.gravity, tangent) * cold->gravity_scale;
    cold->force = vec_add_scaled(cold->force, tangent, -sliding / body->inverse_mass);
    body->flags |= BODY_HAS_FORCES;
}

static void steer(const stepper *stepper, walker *walker, body *body)
{
    const float seconds = stepper->rules.seconds;
    body->flags &= (uint16_t)~BODY_GROUNDED;
    if (walker->ground_kind == GROUND_TERRAIN && body->velocity.y >= -LIFT_SPEED) {
        body->flags |= BODY_GROUNDED;
        body->velocity.x = approach(body->velocity.x, walker->speed, walker->acceleration * seconds);
    } else if (walker->ground_kind == GROUND_BODY) {
        steer_on_body(stepper, walker, body);
    } else if ((walker->speed - body->velocity.x) * walker->speed > 0) {
        body->velocity.x = approach(body->velocity.x, walker->speed, walker->air_acceleration * seconds);
    }
    body->spin = body->angle = 0;
    body->still_steps = walker->speed == 0 ? body->still_steps : 0;
    walker->ground_kind = GROUND_NONE;
    walker->blocked = false;
}

static void steer_block(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const bodies *bodies = stepper->bodies;
    const span own = block_span(block, WALKERS_PER_BLOCK, bodies->components.walkers.count);
    for (walker *walker = &bodies->components.walkers.at[own.first];
         walker < bodies->components.walkers.at + own.end; walker++)
        if (bodies_set_of(bodies, walker->slot) == SET_AWAKE)
            steer(stepper, walker, bodies_at(bodies, walker->slot));
}

void sl_steer_walkers(stepper *stepper)
{
    const bodies *bodies = stepper->bodies;
    sl_jobs_run(bodies->jobs, "bodies.steer", steer_block, stepper,
                divide_up(bodies->components.walkers.count, WALKERS_PER_BLOCK));
}

uint32_t sl_level_pushes(const stepper *stepper, const body *body, push_vector *pushes, uint32_t count)
{
    if (count == 0)
        return 0;
    walker *walker = bodies_walker(stepper->bodies, body->slot);
    const push_vector level = {{0, -1}, 0, pushes[0].pixel};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count && kept < MAX_PUSHES - 1; i++) {
        const push_vector push = pushes[i];
        if (fabsf(push.normal.y) > WALL_NORMAL_Y ||
            position_sub(pixel_corner(push.pixel), body->at).y > -TOLERANCE)
            continue;
        pushes[kept++] = (push_vector){{push.normal.x < 0 ? -1 : 1, 0}, push.separation, push.pixel};
        walker->blocked |= push.normal.x * walker->speed < 0 && push.separation < FOOT_SLOP;
    }
    pushes[kept] = level;
    return kept + 1;
}

// After the solver

typedef struct walk {
    const terrain *terrain;
    walker *walker;
    body *body;
    float step, gradient; // px, and the tangent of the slope limit
    float slop;
    cell support;
} walk;

typedef enum outcome {
    STANDS,
    FALLS,
    BLOCKED
} outcome;

// True if a pixel is the edge of a ledge that is too high, seen from `side`.
static bool is_high_ledge(const walk *walk, cell pixel, int32_t side)
{
    if (walk->body->radius - position_sub(pixel_corner(pixel), walk->body->at).y <= walk->step + TOLERANCE)
        return false;
    for (int32_t down = 1; down <= (int32_t)walk->step; down++)
        if (terrain_has(walk->terrain, MASK_SOLID, (cell){pixel.x + side, pixel.y + down}))
            return false;
    return true;
}

static outcome stride(walk *walk, float across)
{
    walker *walker = walk->walker;
    body *body = walk->body;
    const float allowed = walk->gradient * fabsf(across), max = walk->step + TOLERANCE;
    const vertical_clearance room =
        sl_terrain_vertical_clearance(walk->terrain, position_add(body->at, (vec){across, walk->slop}),
                                      body->radius - walk->slop, max + allowed);
    const float climbed = max_f(walker->climbed - room.floor - allowed, 0);
    const float descended = max_f(walker->descended + room.floor - allowed, 0);
    if (room.floor < room.ceiling || climbed > max ||
        (room.floor < -TOLERANCE && across != 0 && is_high_ledge(walk, room.support, across < 0 ? 1 : -1)))
        return BLOCKED;
    if (descended > max) {
        if (room.ceiling > 0 || room.floor < 0)
            return BLOCKED;
        body->at = position_add(body->at, (vec){across, 0});
        return FALLS;
    }
    body->at = position_add(body->at, (vec){across, room.floor});
    walker->climbed = climbed;
    walker->descended = descended;
    walk->support = room.support;
    return STANDS;
}

static void stand(const walk *walk)
{
    walker *walker = walk->walker;
    walker->ground_kind = GROUND_TERRAIN;
    walker->ground = 0;
    walker->ground_velocity = (vec){0, 0};
    walker->normal = sl_terrain_normal(walk->terrain, MASK_SOLID, walk->support, (vec){0, -1});
    walker->material = (uint16_t)terrain_surface(walk->terrain, walk->support);
    walk->body->velocity.y = 0;
}

// Gives the px that are left of `across` if it walks off an edge.
static float cross_ground(walk *walk, float across)
{
    const int32_t strides = 1 + (int32_t)(fabsf(across) / min_f(LONGEST_STRIDE, walk->body->radius / 2));
    float length = across / (float)strides;
    outcome result = STANDS;
    int32_t taken = 0;
    for (; taken < strides && result == STANDS; taken++)
        result = stride(walk, length);
    if (result == BLOCKED) {
        walk->walker->blocked = true;
        walk->body->velocity.x = 0;
        for (int halving = 0; halving < HALVINGS && result != FALLS; halving++)
            result = stride(walk, length /= 2);
        result = result == BLOCKED ? stride(walk, 0) : result;
        taken = strides;
    }
    if (result == STANDS)
        stand(walk);
    return length * (float)(strides - taken);
}

// Two steep faces that form a V bear it too.
static bool can_land(const walk *walk)
{
    const body *body = walk->body;
    if (!sl_terrain_may_have(walk->terrain, 1 << MASK_SOLID,
                             box_around(body->at, body->radius + CONTACT_MARGIN)) ||
        terrain_has(walk->terrain, MASK_SOLID, position_pixel(body->at)))
        return false;
    push_vector pushes[MAX_PUSHES];
    const uint32_t count =
        sl_terrain_push_vectors(walk->terrain, body->at, body->radius, CONTACT_MARGIN, pushes);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = i; j < count; j++) {
            const vec normal = vec_unit_or(vec_add(pushes[i].normal, pushes[j].normal), (vec){0, 1});
            if (is_walkable(walk->walker, normal) && vec_dot(body->velocity, normal) <= LIFT_SPEED)
                return true;
        }
    }
    return false;
}

void sl_move_walker(const stepper *stepper, body *body, travel travel)
{
    walker *walker = bodies_walker(stepper->bodies, body->slot);
    const vec slope = slope_of(walker);
    walk walk = {.terrain = stepper->bodies->terrain,
                 .walker = walker,
                 .body = body,
                 .step = min_f(walker->step_height, body->radius),
                 .gradient = slope.y / slope.x,
                 .slop = min_f(FOOT_SLOP, body->radius / 4)};
    const float seconds = stepper->rules.seconds;
    if (body->flags & BODY_GROUNDED && min_f(body->velocity.y, travel.move.y / seconds) >= -LIFT_SPEED &&
        travel.clearance >= 0) {
        // A push that its feet can stop within a step does not move it at all.
        const float grip = walker->acceleration * seconds;
        if (walker->speed == 0 && fabsf(body->velocity.x) <= grip &&
            fabsf(travel.move.x) <= grip * seconds / 2)
            body->velocity.x = travel.move.x = 0;
        travel.move = (vec){cross_ground(&walk, travel.move.x), 0};
        travel.clearance = 0;
        if (travel.move.x != 0)
            sl_move_through_terrain(stepper, body, travel);
        return;
    }
    const float sideways = body->velocity.x;
    sl_move_through_terrain(stepper, body, travel);
    walker->climbed = walker->descended = 0;
    if (can_land(&walk) && stride(&walk, 0) == STANDS) {
        stand(&walk);
        body->velocity.x = sideways; // or a slope would turn its fall into a skid
    }
}

// Standing on bodies

typedef struct foothold {
    const bodies *bodies;
    walker *walker;
    const body *body;
} foothold;

static bool try_foothold(void *context, const body *other)
{
    const foothold *hold = context;
    const bodies *bodies = hold->bodies;
    const body *body = hold->body;
    walker *walker = hold->walker;
    const vec offset = position_sub(body->at, other->at), normal = vec_unit_or(offset, (vec){0, 1});
    if (vec_length(offset) - body->radius - other->radius > CONTACT_MARGIN || !is_walkable(walker, normal) ||
        !bodies_collide(bodies, body, other) ||
        vec_dot(vec_sub(body->velocity, other->velocity), normal) > PARTING_SPEED)
        return true;
    const silt_body id = bodies_id(bodies, other->slot);
    if (walker->ground_kind == GROUND_BODY &&
        (normal.y > walker->normal.y || (normal.y == walker->normal.y && id > walker->ground)))
        return true;
    const float rim = other->flags & BODY_KINEMATIC ? other->spin * other->radius : 0;
    walker->ground_kind = GROUND_BODY;
    walker->ground = id;
    walker->normal = normal;
    walker->material = SILT_AIR;
    walker->ground_velocity =
        vec_clamp(vec_add_scaled(other->velocity, vec_perp(normal), rim), SILT_MAX_SPEED);
    return true;
}

static void find_footholds(void *context, uint32_t block)
{
    const bodies *bodies = context;
    const span own = block_span(block, WALKERS_PER_BLOCK, bodies->components.walkers.count);
    for (walker *walker = &bodies->components.walkers.at[own.first];
         walker < bodies->components.walkers.at + own.end; walker++) {
        if (walker->ground_kind != GROUND_NONE)
            continue;
        const body *body = bodies_at(bodies, walker->slot);
        sl_bodies_visit(bodies, box_around(body->at, body->radius + CONTACT_MARGIN), try_foothold,
                        &(foothold){bodies, walker, body});
    }
}

void sl_find_footholds(bodies *bodies)
{
    sl_jobs_run(bodies->jobs, "bodies.footholds", find_footholds, bodies,
                divide_up(bodies->components.walkers.count, WALKERS_PER_BLOCK));
}
