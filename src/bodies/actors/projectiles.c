// Projectiles. They fly once the other bodies have moved, each on its own, and are swept against both bodies
// and pixels. What their hits do is then applied in the order of their slots.
#include "bodies/query/cast.h"
#include "bodies/stepper.h"
#include "terrain/sweep.h"

// A body that moves further than this in a step, in px, is met where it ends. Otherwise one fast body would
// widen the search of every shot.
static const float LONGEST_DODGE = 32;

static silt_event hit_event(const bodies *bodies, const body *shot, const body *other, vec normal)
{
    silt_event event = sl_bodies_event(bodies, SILT_EVENT_HIT, shot, other);
    event.point = position_to_point(position_add(shot->at, vec_scale(normal, -shot->radius)));
    event.normal = normal;
    event.impulse = vec_length(shot->velocity) / shot->inverse_mass;
    event.speed = -vec_dot(other ? vec_sub(shot->velocity, other->velocity) : shot->velocity, normal);
    return event;
}

// Accelerates a shot, and readies the cast along its way.
static void launch(const stepper *stepper, body *shot, body_cast *cast)
{
    const float seconds = stepper->rules.seconds;
    const vec acceleration = take_drive(stepper, shot).acceleration, before = shot->velocity;
    shot->velocity = vec_clamp(vec_add_scaled(before, acceleration, seconds), SILT_MAX_SPEED);
    shot->angle = wrap_angle(shot->angle + shot->spin * seconds);
    shot->moved = vec_scale(vec_add(before, shot->velocity), seconds / 2);
    cast_init(cast, position_to_point(shot->at), (silt_point){(double)shot->moved.x, (double)shot->moved.y},
              shot->radius, stepper->bodies->surfaces.at[shot->slot].mask);
    cast->shot = shot;
    cast->slack = stepper->longest_move;
}

// Moves a shot that has been cast against the bodies, and gives true with the event if it hits something.
static bool fly(const bodies *bodies, body *shot, const body_cast *cast, silt_event *event)
{
    const terrain *terrain = bodies->terrain;
    const position start = shot->at;
    const vec move = shot->moved;
    shot->moved = vec_scale(move, (float)cast->fraction);
    shot->at = position_add(start, shot->moved);

    const box swept = box_union(box_around(start, shot->radius), box_around(shot->at, shot->radius));
    sweep_hit hit;
    if (sl_terrain_may_have(terrain, 1 << MASK_SOLID, swept) &&
        sl_terrain_sweep(terrain, MASK_SOLID, start, shot->moved, shot->radius, &hit)) {
        shot->at = position_add(start, vec_scale(shot->moved, hit.fraction));
        *event = hit_event(bodies, shot, NULL, hit.normal);
        event->normal = sl_terrain_hit_normal(terrain, 1 << MASK_SOLID,
                                              &(terrain_hit){.normal = hit.normal, .pixel = hit.pixel}, move);
        event->material = terrain_surface(terrain, hit.pixel);
        return true;
    }
    if (!cast->hit)
        return false;
    const vec apart =
        vec_add_scaled(position_sub(shot->at, cast->hit->at), cast->hit->moved, 1 - (float)cast->fraction);
    *event = hit_event(bodies, shot, cast->hit, vec_unit_or(apart, (vec){0, -1}));
    return true;
}

static bool expires(const stepper *stepper, const body *shot)
{
    float *left = &stepper->bodies->cold.at[shot->slot].lifetime;
    if (*left == 0)
        return false;
    // It ends at the nearest step, whichever way the sum of the steps has rounded.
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
    const span own = block_span(block, MAX_CASTS, flying->bodies.count);
    body *shots = &flying->bodies.at[own.first];
    const uint32_t count = own.end - own.first;
    // Shots come in no order, so what they keep by slot is far apart.
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&bodies->cold.at[shots[i].slot].lifetime);
        __builtin_prefetch(&bodies->cold.at[shots[i].slot].gravity_scale);
        __builtin_prefetch(&bodies->surfaces.at[shots[i].slot]);
    }
    body_cast casts[MAX_CASTS];
    for (uint32_t i = 0; i < count; i++)
        launch(stepper, &shots[i], &casts[i]);
    cast_bodies(bodies, casts, count);

    event_array *endings = &stepper->outboxes.at[block].events;
    for (body *shot = shots; shot < shots + count; shot++) {
        const position start = shot->at;
        silt_event event;
        if (!fly(bodies, shot, &casts[shot - shots], &event)) {
            const bool left = has_left(bodies->terrain, shot);
            if (!left && !expires(stepper, shot))
                continue;
            event = sl_bodies_event(bodies, left ? SILT_EVENT_WORLD_LEFT : SILT_EVENT_EXPIRED, shot, NULL);
        }
        shot->at = start; // so that it tries again, if it cannot be listed
        (void)ARRAY_PUSH(bodies->heap, *endings, event);
    }
}

static void end_flight(bodies *bodies, const silt_event *event)
{
    const body shot = *bodies_at(bodies, (uint32_t)event->body);
    const uint32_t target = (uint32_t)event->other;
    if (event->other && bodies_at(bodies, target)->inverse_mass > 0) {
        sl_bodies_wake(bodies, target);
        body *struck = bodies_at(bodies, target);
        struck->velocity = vec_clamp(
            vec_add_scaled(struck->velocity, shot.velocity, struck->inverse_mass / shot.inverse_mass),
            SILT_MAX_SPEED);
    }
    if (event->kind == SILT_EVENT_HIT || shot.flags & BODY_REPORTS_END)
        (void)ARRAY_PUSH(bodies->heap, bodies->events, *event);
    sl_bodies_destroy(bodies, shot.slot);
}

void sl_fly_projectiles(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    const uint32_t blocks = divide_up(bodies->sets[SET_PROJECTILES].bodies.count, MAX_CASTS);
    if (blocks == 0 || !sl_open_outboxes(stepper, blocks))
        return;
    float longest = 0;
    const body_set *awake = awake_set(stepper);
    for (uint32_t i = 0; i < awake->bodies.count; i++) {
        const float squared = vec_dot(awake->bodies.at[i].moved, awake->bodies.at[i].moved);
        longest = squared <= square(LONGEST_DODGE) ? max_f(longest, squared) : longest;
    }
    stepper->longest_move = sqrtf(longest) * 1.001F;
    sl_jobs_run(bodies->jobs, "bodies.fly", fly_block, stepper, blocks);

    event_array *endings = &stepper->endings;
    endings->count = 0;
    for (uint32_t i = 0; i < blocks; i++)
        sl_append_events(bodies->heap, endings, &stepper->outboxes.at[i].events);
    sl_sort_events(stepper, endings);
    for (uint32_t i = 0; i < endings->count; i++)
        end_flight(bodies, &endings->at[i]);
    sl_bodies_sort_if_stale(bodies); // the sleepers that were hit
}
