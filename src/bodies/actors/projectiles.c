// Projectiles move after the other bodies have. Each is swept on its own against both bodies and pixels. The
// effects of their hits are then applied in the order of their events.
#include "bodies/actors/projectiles.h"

#include "bodies/query/cast.h"
#include "bodies/shapes/pose.h"
#include "bodies/solver/forces.h"
#include "bodies/solver/sleep.h"
#include "bodies/store/events.h"
#include "terrain/active.h"
#include "terrain/ray.h"
#include "terrain/read.h"
#include "terrain/sweep.h"

// In px. A body that moves further than this in a step is tested only at its final position. Otherwise one
// fast body would widen the search of every projectile.
static const float LONGEST_TRACKED_MOVE = 32;

// The longest move is scaled by this, so that the rounding of its square root cannot exclude that move.
static const float ROUNDING_FACTOR = 1.001F;

static silt_event hit_event(const bodies *bodies, const body *projectile, const body *other, vec normal)
{
    silt_event event = sl_bodies_event(bodies, SILT_EVENT_HIT, projectile, other);
    event.point = position_to_point(position_add(projectile->at, vec_scale(normal, -projectile->radius)));
    event.normal = normal;
    event.impulse = vec_length(projectile->velocity) / projectile->inverse_mass;
    event.speed =
        -vec_dot(other ? vec_sub(projectile->velocity, other->velocity) : projectile->velocity, normal);
    return event;
}

// Accelerates a projectile, and sets up the cast along its path.
static void prepare_cast(const stepper *stepper, body *projectile, body_cast *cast)
{
    const float seconds = stepper->rules.seconds;
    const vec acceleration = consume_forces(stepper, projectile).linear, before = projectile->velocity;
    projectile->velocity = vec_clamp(vec_add_scaled(before, acceleration, seconds), SILT_MAX_SPEED);
    projectile->angle = wrap_angle(projectile->angle + projectile->spin * seconds);
    projectile->moved = vec_scale(vec_add(before, projectile->velocity), seconds / 2);
    cast_init(cast, position_to_point(projectile->at),
              (silt_point){(double)projectile->moved.x, (double)projectile->moved.y}, projectile->radius,
              stepper->bodies->surfaces.at[projectile->slot].mask);
    cast->projectile = projectile;
    cast->slack = stepper->longest_move;
    cast->seconds = seconds;
}

// Returns the offset from a body's centre to a point, as it was at a fraction of the step.
static vec arm_during_step(const body *body, position point, double fraction)
{
    return vec_add_scaled(position_sub(point, body->at), body->moved, 1 - (float)fraction);
}

static silt_event shape_hit_event(const bodies *bodies, const body *projectile, const body_cast *cast)
{
    const body *target = cast->hit;
    const shape_surface surface = sl_shape_hit_surface(bodies_shape(bodies, target->slot), &cast->on_shape,
                                                       projectile->radius, projectile->velocity);
    const vec head_on = vec_unit_or(vec_scale(projectile->velocity, -1), (vec){0, -1});
    silt_event event =
        hit_event(bodies, projectile, target, cast->on_shape.inside ? head_on : surface.normal);
    const vec arm = arm_during_step(target, position_add(projectile->at, surface.offset), cast->fraction);
    event.speed = -vec_dot(vec_sub(projectile->velocity, body_velocity_at(target, arm)), event.normal);
    event.material = surface.material;
    // The point moves on with the shape to the end of the step, so that a game can dig there.
    const vec local = vec_unrotate(arm, cast->on_shape.turn);
    event.point =
        position_to_point(position_add(target->at, vec_rotate(local, vec_from_angle(target->angle))));
    return event;
}

// Moves a projectile that has been cast against the bodies, and sweeps it against the terrain. If it hits
// something, this fills in `event` and returns true.
static bool fly(const bodies *bodies, body *projectile, const body_cast *cast, silt_event *event)
{
    const terrain *terrain = bodies->terrain;
    const position start = projectile->at;
    const vec move = projectile->moved;
    projectile->moved = vec_scale(move, (float)cast->fraction);
    projectile->at = position_add(start, projectile->moved);

    const box swept =
        box_union(box_around(start, projectile->radius), box_around(projectile->at, projectile->radius));
    sweep_hit hit;
    if (sl_terrain_may_have(terrain, 1 << MASK_SOLID, swept) &&
        sl_terrain_sweep(terrain, MASK_SOLID, start, projectile->moved, projectile->radius, &hit)) {
        projectile->at = position_add(start, vec_scale(projectile->moved, hit.fraction));
        *event = hit_event(bodies, projectile, NULL, hit.normal);
        event->normal = sl_terrain_hit_normal(terrain, 1 << MASK_SOLID,
                                              &(terrain_hit){.normal = hit.normal, .pixel = hit.pixel}, move);
        event->material = terrain_surface(terrain, hit.pixel);
        return true;
    }
    if (!cast->hit)
        return false;
    if (cast->hit->flags & BODY_SHAPE) {
        *event = shape_hit_event(bodies, projectile, cast);
        return true;
    }
    const vec apart = arm_during_step(cast->hit, projectile->at, cast->fraction);
    *event = hit_event(bodies, projectile, cast->hit, vec_unit_or(apart, (vec){0, -1}));
    return true;
}

static bool expires(const stepper *stepper, const body *projectile)
{
    float *left = &stepper->bodies->cold.at[projectile->slot].lifetime;
    if (*left == 0)
        return false;
    // It expires in the step that is nearest to its lifetime, however the sum of the steps has rounded.
    const float seconds = stepper->rules.seconds;
    if (*left < 1.5F * seconds)
        return true;
    *left -= seconds;
    return false;
}

static void fly_block(void *context, uint32_t block)
{
    const stepper *stepper = context;
    bodies *bodies = stepper->bodies;
    const body_set *flying = &bodies->sets[SET_PROJECTILES];
    const span own = block_span(block, MAX_CASTS, stepper->flying);
    body *projectiles = &flying->bodies.at[own.first];
    const uint32_t count = own.end - own.first;
    // Projectiles are not sorted, so their data by slot is scattered in memory.
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&bodies->cold.at[projectiles[i].slot].lifetime);
        __builtin_prefetch(&bodies->cold.at[projectiles[i].slot].gravity_scale);
        __builtin_prefetch(&bodies->surfaces.at[projectiles[i].slot]);
    }
    body_cast casts[MAX_CASTS];
    for (uint32_t i = 0; i < count; i++)
        prepare_cast(stepper, &projectiles[i], &casts[i]);
    cast_bodies(bodies, casts, count);

    event_array *spent = &stepper->block_outputs.at[block].events;
    for (body *projectile = projectiles; projectile < projectiles + count; projectile++) {
        const position start = projectile->at;
        silt_event event;
        if (!fly(bodies, projectile, &casts[projectile - projectiles], &event)) {
            const bool left = is_out_of_bounds(bodies->terrain, projectile);
            if (!left && !expires(stepper, projectile))
                continue;
            event =
                sl_bodies_event(bodies, left ? SILT_EVENT_WORLD_LEFT : SILT_EVENT_EXPIRED, projectile, NULL);
        }
        projectile->at = start; // so that it tries again in the next step if there is no memory to list it
        (void)ARRAY_PUSH(bodies->heap, *spent, event);
    }
}

// Gives a projectile's momentum to the body that it hit, if any, and reports the end of its flight.
static void end_flight(bodies *bodies, const silt_event *event)
{
    const body projectile = *bodies_at(bodies, (uint32_t)event->body);
    const uint32_t target = (uint32_t)event->other;
    if (event->other && bodies_at(bodies, target)->inverse_mass > 0) {
        sl_bodies_wake(bodies, target);
        body *struck = bodies_at(bodies, target);
        struck->velocity = vec_clamp(vec_add_scaled(struck->velocity, projectile.velocity,
                                                    struck->inverse_mass / projectile.inverse_mass),
                                     SILT_MAX_SPEED);
        if (struck->flags & BODY_SHAPE) {
            const vec arm = position_sub(position_from_point(event->point), struck->at);
            const float moment = vec_cross(arm, projectile.velocity) / projectile.inverse_mass;
            struck->spin = clamp_f(struck->spin + moment * body_inverse_inertia(bodies, struck),
                                   -SILT_MAX_SPEED, SILT_MAX_SPEED);
        }
    }
    if (event->kind == SILT_EVENT_HIT || projectile.flags & BODY_REPORTS_END)
        (void)ARRAY_PUSH(bodies->heap, bodies->events, *event);
}

// Moves the frozen projectiles behind the others, and returns the number of those.
static uint32_t put_frozen_last(bodies *bodies)
{
    body *projectiles = bodies->sets[SET_PROJECTILES].bodies.at;
    uint32_t end = bodies->sets[SET_PROJECTILES].bodies.count;
    for (uint32_t i = end; terrain_has_active_regions(bodies->terrain) && i-- > 0;) {
        if (terrain_is_active(bodies->terrain, box_around(projectiles[i].at, projectiles[i].radius)))
            continue;
        projectiles[i].moved = (vec){0, 0};
        clear_forces(bodies->stepper, &projectiles[i]);
        end--;
        SWAP(bodies->places.at[projectiles[i].slot], bodies->places.at[projectiles[end].slot]);
        SWAP(projectiles[i], projectiles[end]);
    }
    return end;
}

void sl_fly_projectiles(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    stepper->flying = put_frozen_last(bodies);
    const uint32_t blocks = divide_up(stepper->flying, MAX_CASTS);
    stepper->spent_projectiles.count = 0;
    if (blocks == 0 || !sl_reset_block_outputs(stepper, blocks))
        return;
    float longest = 0;
    const body_set *awake = awake_set(stepper);
    for (uint32_t i = 0; i < awake->bodies.count; i++) {
        const float squared = vec_dot(awake->bodies.at[i].moved, awake->bodies.at[i].moved);
        longest = squared <= square(LONGEST_TRACKED_MOVE) ? max_f(longest, squared) : longest;
    }
    stepper->longest_move = sqrtf(longest) * ROUNDING_FACTOR;
    sl_jobs_run(bodies->jobs, "bodies.fly", fly_block, stepper, blocks);

    event_array *spent = &stepper->spent_projectiles;
    for (uint32_t i = 0; i < blocks; i++)
        sl_append_events(bodies->heap, spent, &stepper->block_outputs.at[i].events);
    sl_sort_events(bodies, spent);
    for (uint32_t i = 0; i < spent->count; i++)
        end_flight(bodies, &spent->at[i]);
    sl_bodies_sort_if_stale(bodies); // the hits may have woken many bodies
}
