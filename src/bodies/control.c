// Applies a game's forces, impulses and jumps to bodies.
#include "bodies/control.h"

#include "bodies/solver/sleep.h"

body *sl_wake_body(bodies *bodies, uint32_t slot)
{
    sl_bodies_wake(bodies, slot);
    sl_bodies_sort_if_stale(bodies);
    return bodies_at(bodies, slot);
}

void sl_body_apply_force(bodies *bodies, uint32_t slot, vec force, float torque)
{
    if (bodies_at(bodies, slot)->inverse_mass == 0 || (force.x == 0 && force.y == 0 && torque == 0))
        return;
    sl_wake_body(bodies, slot)->flags |= BODY_HAS_FORCES;
    cold_data *cold = &bodies->cold.at[slot];
    cold->force = vec_add(cold->force, force);
    cold->torque += torque;
}

void sl_body_apply_impulse(bodies *bodies, uint32_t slot, vec impulse, float angular_impulse)
{
    if (bodies_at(bodies, slot)->inverse_mass == 0)
        return;
    body *record = sl_wake_body(bodies, slot);
    record->velocity =
        vec_clamp(vec_add_scaled(record->velocity, impulse, record->inverse_mass), SILT_MAX_SPEED);
    record->spin = clamp_f(record->spin + angular_impulse * body_inverse_inertia(bodies, record),
                           -SILT_MAX_SPEED, SILT_MAX_SPEED);
}

void sl_walker_jump(bodies *bodies, walker *walker, float speed)
{
    if (walker->ground_kind == GROUND_NONE)
        return;
    walker->ground_kind = GROUND_NONE;
    sl_wake_body(bodies, walker->slot)->velocity.y =
        max_f(walker->ground_velocity.y - speed, -SILT_MAX_SPEED);
}
