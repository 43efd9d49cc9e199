// Counts a body or a particle as moving until it has been still for as long as a body needs to fall asleep.
#include "world/motion.h"

#include "bodies/freezing.h"

static bool any_body_moves(const bodies *bodies, set_name name, uint32_t mask, uint32_t steps)
{
    const body_set *set = &bodies->sets[name];
    for (uint32_t i = 0; i < set->bodies.count; i++) {
        const body *body = &set->bodies.at[i];
        if (!(body->flags & BODY_REMOVED) && body->category & mask && body->still_steps < steps &&
            !sl_body_is_frozen(bodies, body))
            return true;
    }
    return false;
}

static bool any_particle_moves(const particles *particles, uint32_t steps)
{
    for (uint32_t i = 0; i < particles->payloads.count; i++)
        if (particles->payloads.at[i].pixels > 0 && particles->payloads.at[i].rest_steps < steps)
            return true;
    return false;
}

uint32_t sl_world_motion(const silt_world *world, uint32_t mask)
{
    const uint32_t steps = sl_steps_to_sleep(world->config.step_seconds);
    return (any_body_moves(&world->bodies, SET_AWAKE, mask, steps) ? SILT_MOVING_BODIES : 0) |
           (any_body_moves(&world->bodies, SET_PROJECTILES, mask, steps) ? SILT_MOVING_PROJECTILES : 0) |
           (any_particle_moves(&world->particles, min_u(steps, MAX_REST_STEPS)) ? SILT_MOVING_PARTICLES : 0) |
           (world->terrain.lists[LIST_AWAKE] || world->coupling.destruction.fuses.count > 0
                ? SILT_MOVING_PIXELS
                : 0);
}
