// Steering walkers, and walking them over the terrain.
//
// A walker is a dynamic body without friction. So joints, liquid, blasts and other bodies treat it like any
// other body, and no wall can hold it up. On the terrain the solver sees a level floor under it (see
// contacts/terrain.c), and so decides only how far it goes sideways. The walk then takes it that far over the
// real ground, one stride at a time, and sets it down wherever its circle or its shape rests.
//
// A staircase of pixels has no slope of its own, so none is measured. Instead the walker tracks how much
// further it has climbed than the slope limit allows for the distance that it has walked. That excess may
// reach its step height. So it crosses rough ground, but stalls on any steep face. Descents are tracked in
// the same way.
#include "bodies/actors/walkers.h"

#include "bodies/actors/gait.h"
#include "bodies/contacts/sweep.h"
#include "bodies/contacts/terrain.h"
#include "bodies/shapes/upright.h"
#include "bodies/solver/sleep.h"
#include "terrain/clearance.h"
#include "terrain/contact.h"
#include "terrain/overlap.h"
#include "terrain/read.h"

enum {
    HALVINGS = 4 // a blocked stride is halved this often, which ends within 1/8 px of the obstacle
};

// In px. Strides are short, so that a walker follows the ground and cannot step through a thin wall.
static const float LONGEST_STRIDE = 2;

const silt_gait sl_default_gait = {.struct_size = sizeof(silt_gait),
                                   .step_height = 4,
                                   .slope_limit = 50,
                                   .acceleration = 1200,
                                   .air_acceleration = 200,
                                   .wading = 1};

void sl_walker_attach(bodies *bodies, uint32_t slot)
{
    walker fresh = {.slot = slot};
    walker_set_gait(&fresh, &sl_default_gait);
    TABLE_INSERT(bodies->components.walkers, &fresh)->ground_kind = GROUND_NONE;
}

// Before the solver

static void steer_on_body(const stepper *stepper, const walker *walker, body *body)
{
    const vec tangent = vec_perp(walker->normal);
    const float speed = vec_dot(vec_sub(body->velocity, walker->ground_velocity), tangent);
    const float wanted = approach(speed, walker->speed, walker->acceleration * stepper->rules.seconds);
    body->velocity = vec_add_scaled(body->velocity, tangent, wanted - speed);
    // Cancel the part of its weight that would make it slide off the body.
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
    if (walker->speed != 0)
        keep_awake(stepper->bodies, body);
    walker->ground_kind = GROUND_NONE;
    walker->blocked = false;
}

static void steer_block(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const bodies *bodies = stepper->bodies;
    const span own = block_span(block, WALKERS_PER_BLOCK, stepper->walkers.count);
    for (uint32_t i = own.first; i < own.end; i++)
        steer(stepper, bodies_walker(bodies, stepper->walkers.at[i]),
              bodies_at(bodies, stepper->walkers.at[i]));
}

void sl_steer_walkers(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    if (sl_bodies_list_awake(bodies, TABLE_VIEW(bodies->components.walkers), &stepper->walkers))
        sl_jobs_run(bodies->jobs, "bodies.steer", steer_block, stepper,
                    divide_up(stepper->walkers.count, WALKERS_PER_BLOCK));
}

// After the solver

typedef struct walk {
    const terrain *terrain;
    walker *walker;
    body *body;
    const shape *shape; // null for a circle
    float foot;         // px from its centre down to its lowest point
    float step;         // px: the highest step that it can take
    float gradient;     // the tangent of the slope limit
    float slop;         // px by which its circle is shrunk
    cell support;       // the pixel that it stands on
} walk;

typedef enum stride_result {
    STANDS,
    FALLS,
    BLOCKED
} stride_result;

// Returns true if a pixel is the edge of a ledge that is too high to step onto. `side` is -1 if the walker is
// on its left, and 1 if it is on its right.
static bool is_high_ledge(const walk *walk, cell pixel, int32_t side)
{
    if (walk->foot - position_sub(pixel_corner(pixel), walk->body->at).y <= walk->step + WALKER_TOLERANCE)
        return false;
    for (int32_t down = 1; down <= (int32_t)walk->step; down++)
        if (terrain_has(walk->terrain, MASK_SOLID, (cell){pixel.x + side, pixel.y + down}))
            return false;
    return true;
}

// Returns the room that a walker would have `across` px to the side.
static vertical_clearance room_beside(const walk *walk, float across, float reach)
{
    const body *body = walk->body;
    if (walk->shape)
        return sl_upright_clearance(walk->terrain, walk->shape, position_add(body->at, (vec){across, 0}),
                                    walk->slop, reach);
    return sl_terrain_vertical_clearance(walk->terrain, position_add(body->at, (vec){across, walk->slop}),
                                         body->radius - walk->slop, reach);
}

// Tries to move a walker `across` px sideways and to set it down on the ground there.
static stride_result take_stride(walk *walk, float across)
{
    walker *walker = walk->walker;
    body *body = walk->body;
    const float allowed = walk->gradient * fabsf(across), max = walk->step + WALKER_TOLERANCE;
    const vertical_clearance room = room_beside(walk, across, max + allowed);
    const float climbed = max_f(walker->climbed - room.floor - allowed, 0);
    const float descended = max_f(walker->descended + room.floor - allowed, 0);
    if (room.floor < room.ceiling || climbed > max ||
        (room.floor < -WALKER_TOLERANCE && across != 0 &&
         is_high_ledge(walk, room.support, across < 0 ? 1 : -1)))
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

// Walks `across` px sideways. If the walker goes over an edge, this returns the distance that remains.
static float cross_ground(walk *walk, float across)
{
    const int32_t strides = 1 + (int32_t)(fabsf(across) / min_f(LONGEST_STRIDE, walk->body->radius / 2));
    float length = across / (float)strides;
    stride_result result = STANDS;
    int32_t taken = 0;
    for (; taken < strides && result == STANDS; taken++)
        result = take_stride(walk, length);
    if (result == BLOCKED) {
        walk->walker->blocked = true;
        walk->body->velocity.x = 0;
        for (int halving = 0; halving < HALVINGS && result != FALLS; halving++) {
            length /= 2;
            result = take_stride(walk, length);
        }
        if (result == BLOCKED)
            result = take_stride(walk, 0);
        taken = strides;
    }
    if (result == STANDS)
        stand(walk);
    return length * (float)(strides - taken);
}

// A shape stands on the corner of a pixel, so a level tread bears it even at the brink of a steep face.
static bool can_shape_land(const walk *walk)
{
    const vertical_clearance room = room_beside(walk, 0, CONTACT_MARGIN);
    if (room.floor > CONTACT_MARGIN || walk->body->velocity.y < -LIFT_SPEED)
        return false;
    const cell at = room.support;
    for (int32_t side = -1; side <= 1; side += 2)
        if (terrain_has(walk->terrain, MASK_SOLID, (cell){at.x + side, at.y}) &&
            !terrain_has(walk->terrain, MASK_SOLID, (cell){at.x + side, at.y - 1}))
            return true;
    return is_walkable(walk->walker, sl_terrain_normal(walk->terrain, MASK_SOLID, at, (vec){0, -1}));
}

// Returns true if an airborne walker touches ground that it can stand on. Two steep faces that form a V count
// as such ground.
static bool can_land(const walk *walk)
{
    if (walk->shape)
        return can_shape_land(walk);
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

void sl_move_walker(const stepper *stepper, body *body, intended_move intent)
{
    walker *walker = bodies_walker(stepper->bodies, body->slot);
    const vec slope = slope_of(walker);
    const float foot = sl_walker_foot(stepper->bodies, body);
    walk walk = {.terrain = stepper->bodies->terrain,
                 .walker = walker,
                 .body = body,
                 .shape = bodies_shape(stepper->bodies, body->slot),
                 .foot = foot,
                 .step = min_f(walker->step_height, foot),
                 .gradient = slope.y / slope.x,
                 .slop = min_f(WALKER_SLOP, body->radius / 4)};
    const float seconds = stepper->rules.seconds;
    if (body->flags & BODY_GROUNDED && !leaves_ground(body->velocity, intent.move, seconds) &&
        intent.clearance >= 0) {
        // A push that its feet can stop within a step does not move it at all.
        const float max_braking = walker->acceleration * seconds;
        if (walker->speed == 0 && fabsf(body->velocity.x) <= max_braking &&
            fabsf(intent.move.x) <= max_braking * seconds / 2)
            body->velocity.x = intent.move.x = 0;
        intent.move = (vec){cross_ground(&walk, intent.move.x), 0};
        intent.clearance = 0;
        if (intent.move.x != 0 && !walk.shape)
            sl_move_through_terrain(stepper, body, intent);
        return;
    }
    const float sideways = body->velocity.x;
    if (walk.shape)
        body->at = position_add(body->at, intent.move); // it has been swept already
    else
        sl_move_through_terrain(stepper, body, intent);
    walker->climbed = walker->descended = 0;
    if (can_land(&walk) && take_stride(&walk, 0) == STANDS) {
        stand(&walk);
        body->velocity.x = sideways; // otherwise a slope would turn its fall into a skid
    }
}
