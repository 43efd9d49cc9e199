// Collisions of a particle with terrain, bodies and pixel liquid.
#include "particles/collide.h"

#include "particles/react.h"
#include "particles/rest.h"
#include "terrain/contact.h"
#include "terrain/read.h"

#include <stdlib.h>

enum {
    WALL_GAP = PARTICLE_ONE / 4, // a particle stops this far from a wall, so rounding cannot put it inside
    MAX_SLIDE = 2                // px: after a longer move, sliding along one axis could jump a wall
};

// In px: how far particles may enter a body. The grid lets liquid through between two bodies that touch, so
// particles must pass too, or they would pile up there.
static const float BODY_INSET = 0.6F;
// The inset is at most this fraction of the radius, so that a small body still stops particles.
static const float MAX_INSET_FRACTION = 0.25F;
// In px. A particle no deeper than this in a body is left there, since rounding alone can cause that.
static const float OVERLAP_TOLERANCE = 0.25F;
// In px along the shorter axis: how far a swept path may stray from the straight line.
static const float SEGMENT_LENGTH = 2;
// The fractions of its normal and its tangential speed that debris keeps in a hit. They stop it within a few
// bounces.
static const float DEBRIS_BOUNCE = 0.25F, DEBRIS_SLIP = 0.6F;
// Per second: the drag on debris in pixel liquid, which matches that in particle liquid.
static const float DEBRIS_LIQUID_DRAG = 8;

static int32_t to_units(float px)
{
    return floor_i(px * PARTICLE_ONE + 0.5F);
}

// The pixel that a move ran into, if any.
typedef struct wall_hit {
    bool hit;
    cell pixel;
    vec normal;
} wall_hit;

// Moves along one axis, through open pixels only. Taking the axes in turn, a particle cannot pass between two
// pixels that touch at a corner.
static void sweep_axis(const terrain *terrain, particle_motion *motion, int axis, int32_t units,
                       wall_hit *contact)
{
    int32_t *coordinate = axis ? &motion->y : &motion->x;
    const int32_t start = *coordinate, goal = start + units, step = units < 0 ? -1 : 1;
    cell at = particle_pixel(motion);
    int32_t *pixel = axis ? &at.y : &at.x;
    while (*pixel != (goal + step * WALL_GAP) >> PARTICLE_SHIFT && units != 0) {
        *pixel += step;
        if (!terrain_has(terrain, MASK_SOLID, at))
            continue;
        const int32_t stop = (*pixel + (step < 0)) * PARTICLE_ONE - step * WALL_GAP;
        *coordinate = step > 0 ? max_i(stop, start) : min_i(stop, start);
        *contact = (struct wall_hit){true, at, axis ? (vec){0, (float)-step} : (vec){(float)-step, 0}};
        return;
    }
    *coordinate = goal;
}

static wall_hit sweep(const terrain *terrain, particle_motion *motion, vec move)
{
    // The move is cut into short segments, so that moving along one axis at a time stays close to the true
    // line.
    const int32_t segments = 1 + (int32_t)(min_f(fabsf(move.x), fabsf(move.y)) / SEGMENT_LENGTH);
    const int32_t dx = to_units(move.x / (float)segments), dy = to_units(move.y / (float)segments);
    wall_hit contact = {0};
    for (int32_t segment = 0; segment < segments; segment++) {
        sweep_axis(terrain, motion, 0, dx, &contact);
        sweep_axis(terrain, motion, 1, dy, &contact);
    }
    return contact;
}

static float hull_radius(const collider *body)
{
    return body->radius - min_f(BODY_INSET, body->radius * MAX_INSET_FRACTION);
}

// Bends a move so that it ends outside the bodies. Returns true if it touched one.
static bool avoid_bodies(const colliders *bodies, particle_motion *motion, planned_move *plan)
{
    const position start = particle_position(motion);
    bool touched = false;
    EACH_CANDIDATE(i, bodies, plan->candidates)
    {
        const collider *body = &bodies->at[i];
        const vec before = position_sub(start, body->at), after = vec_add(before, plan->move);
        if (vec_dot(after, after) >= square(hull_radius(body)))
            continue;
        // It leaves on the side that it came in, even if it would have passed the centre.
        const vec normal = vec_unit_or(vec_dot(before, after) < 0 ? before : after, (vec){0, -1});
        plan->move = vec_sub(vec_scale(normal, hull_radius(body)), before);
        const float closing = vec_dot(vec_sub(body->velocity, motion->velocity), normal);
        motion->velocity = vec_add_scaled(motion->velocity, normal, max_f(closing, 0));
        touched = true;
    }
    return touched;
}

// Pushes a particle that terrain or another body has kept inside a body out along whichever axis is open.
static void squeeze_out(const terrain *terrain, const collider *body, particle_motion *motion)
{
    const float radius = hull_radius(body);
    for (int axis = 0; axis < 2; axis++) {
        const vec offset = position_sub(particle_position(motion), body->at);
        if (vec_dot(offset, offset) >= square(radius - OVERLAP_TOLERANCE))
            return;
        const float along = axis ? offset.y : offset.x, across = axis ? offset.x : offset.y;
        const float boundary = sqrtf(square(radius) - square(across));
        sweep_axis(terrain, motion, axis, to_units((along < 0 ? -boundary : boundary) - along),
                   &(wall_hit){0});
    }
}

static void rebound(const terrain *terrain, particle_motion *motion, const wall_hit *contact, bool liquid)
{
    const vec normal = sl_terrain_normal(terrain, MASK_SOLID, contact->pixel, contact->normal);
    const float closing = max_f(-vec_dot(motion->velocity, normal), 0);
    motion->velocity = vec_add_scaled(motion->velocity, normal, closing);
    if (!liquid)
        motion->velocity =
            vec_add_scaled(vec_scale(motion->velocity, DEBRIS_SLIP), normal, closing * DEBRIS_BOUNCE);
}

static bool is_open(const terrain *terrain, cell at)
{
    return !terrain_has(terrain, MASK_LIQUID, at) && !terrain_has(terrain, MASK_SOLID, at);
}

// Moves a particle of bulk liquid back out of pixel liquid, on which it is only resting or leaning. Returns
// false if there is no way out, and it must then become pixels.
static bool leave_pixel_liquid(const fluid *fluid, particle_motion *motion, const particle_motion *before)
{
    const terrain *terrain = fluid->particles->terrain;
    const cell was = particle_pixel(before), now = particle_pixel(motion);
    const bool moved_little = abs(now.x - was.x) + abs(now.y - was.y) <= MAX_SLIDE;
    const bool keep_x = moved_little && is_open(terrain, (cell){now.x, was.y});
    const bool keep_y = !keep_x && moved_little && is_open(terrain, (cell){was.x, now.y});
    if (keep_x || keep_y || is_open(terrain, was)) {
        if (!keep_x) {
            motion->x = before->x;
            motion->velocity.x = 0;
        }
        if (!keep_y) {
            motion->y = before->y;
            motion->velocity.y = 0;
        }
        return true;
    }
    // The surface has risen over it, as the particles beside it became pixels.
    for (cell at = {was.x, was.y - 1};
         at.y >= max_i(was.y - fluid->width, 0) && !terrain_has(terrain, MASK_SOLID, at); at.y--) {
        if (!terrain_has(terrain, MASK_LIQUID, at)) {
            motion->x = before->x;
            motion->y = at.y * PARTICLE_ONE + PARTICLE_ONE / 2;
            return true;
        }
    }
    return false;
}

// Stops a particle and asks for it to become pixels. If there is no space for them, it waits where it is.
static void force_settle(const move_worker *worker, uint32_t index)
{
    particles *particles = worker->fluid->particles;
    particles->motions.at[index].velocity = (vec){0, 0};
    particles->payloads.at[index].rest_steps = count_rest_step(particles->payloads.at[index].rest_steps);
    defer_command(worker, (particle_command){.kind = COMMAND_SETTLE, .index = index});
}

// Returns true in the gap between a body and pixel liquid, where a particle would circle for ever.
static bool is_in_crack(const terrain *terrain, cell at, uint32_t candidates)
{
    uint64_t liquid = 0;
    for (int32_t y = at.y - 1; y <= at.y + 1 && candidates; y++)
        liquid |= terrain_bits(terrain, MASK_LIQUID, at.x - 1, y);
    return liquid & bit_span(0, 3);
}

void sl_move_with_collisions(const move_worker *worker, uint32_t index, planned_move plan)
{
    const fluid *fluid = worker->fluid;
    const terrain *terrain = fluid->particles->terrain;
    particle_motion *motion = &fluid->particles->motions.at[index];
    particle_payload *payload = &fluid->particles->payloads.at[index];
    const particle_material *material = &fluid->materials.of[payload->material];
    if (terrain_has(terrain, MASK_SOLID, particle_pixel(motion))) {
        force_settle(worker, index);
        return;
    }

    const particle_motion before = *motion;
    const bool on_body = avoid_bodies(&worker->space->colliders, motion, &plan);
    const wall_hit contact = sweep(terrain, motion, plan.move);
    EACH_CANDIDATE(i, &worker->space->colliders, on_body ? plan.candidates : 0)
    squeeze_out(terrain, &worker->space->colliders.at[i], motion);
    if (contact.hit)
        rebound(terrain, motion, &contact, material->liquid);
    const cell at = particle_pixel(motion);
    if (!box_holds(terrain->bounds, at)) {
        payload->pixels = 0;
        worker->space->lost++;
        return;
    }
    if (material->reacts)
        sl_find_reacting_pixels(worker, index, at, contact.hit ? &contact.pixel : NULL);

    if (material->liquid && fluid->settle && is_in_crack(terrain, at, plan.candidates)) {
        force_settle(worker, index);
        return;
    }
    if (terrain_has(terrain, MASK_LIQUID, at)) {
        if (!material->liquid) {
            motion->velocity =
                vec_scale(motion->velocity, 1 / (1 + DEBRIS_LIQUID_DRAG * fluid->rules.seconds));
        } else if (!plan.in_bulk || !leave_pixel_liquid(fluid, motion, &before)) {
            force_settle(worker, index);
            return;
        }
    }
    const vec moved = position_sub(particle_position(motion), particle_position(&before));
    payload->rest_steps =
        vec_length(moved) < REST_SPEED * fluid->rules.seconds ? count_rest_step(payload->rest_steps) : 0;
    const bool may_settle = fluid->settle && (payload->rest_steps > 0 || contact.hit);
    if (may_settle && sl_should_settle(worker, index, contact.hit, plan.candidates))
        defer_command(worker, (particle_command){.kind = COMMAND_SETTLE, .index = index});
}
