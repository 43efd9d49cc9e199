#include "coupling/drag.h"

// Per second, as fractions of the displaced liquid's mass: for water, and more for a viscosity of 1.
static const float WATER_DRAG = 1.2F, VISCOUS_DRAG = 40;
static const float FORM_DRAG = 0.8F; // the drag coefficient of a disc
// The damping ratio of a float on pixel liquid, which stands for the waves that it would make on particles.
static const float BOBBING_DAMPING = 0.3F;
// The same for the part of its stiffness that comes from moving the level. The liquid has to squeeze through
// the gaps around it, and that damps the motion critically.
static const float SQUEEZE_DAMPING = 1;
// In px: a float stays put while it is this close to its draught.
static const float MENISCUS = 0.3F;

// Returns the torque of the pressure and of drag. `drag` is the force for each px/s of the body's speed.
static float find_torque(const coupling *coupling, const body *body, const immersion *liquid,
                         float_spring spring, float drag)
{
    const float seconds = coupling->config->step_seconds,
                response = body_inverse_inertia(coupling->bodies, body);
    if (body->flags & BODY_WALKER && body_has_corners(body))
        return 0;
    // The damping and the stiffness are divided by the moment of inertia.
    const float stiffness = spring.righting * response;
    const float damping =
        drag * body->inverse_mass + 2 * BOBBING_DAMPING * sqrtf(stiffness) + stiffness * seconds;
    float end = (body->spin + liquid->angular_impulse * response) / (1 + seconds * damping);
    const float grip = MENISCUS / body_extent(body) * stiffness * seconds;
    end -= fabsf(end) <= grip ? end : clamp_f(body->spin / 2, -grip, grip);
    return (end - body->spin) / (seconds * response);
}

// Drag and stiffness are taken at the velocity of the step's end, so no body is too light to be stable.
void sl_apply_immersion(const coupling *coupling, body *body, const immersion *liquid, float_spring spring)
{
    const footprint footprint = footprint_of(coupling->bodies, body);
    const float seconds = coupling->config->step_seconds, mass = 1 / body->inverse_mass;
    const vec relative = vec_sub(body->velocity, liquid->current);
    const vec weight =
        vec_scale(coupling->config->gravity, coupling->bodies->cold.at[body->slot].gravity_scale);
    const float breadth = footprint_width(&footprint, vec_perp(vec_unit_or(relative, (vec){0, 1})));
    const float drag = liquid->density *
                       (FORM_DRAG * breadth / 2 * vec_length(relative) +
                        footprint_area(&footprint) * (WATER_DRAG + VISCOUS_DRAG * square(liquid->viscosity)));
    const float waves = 2 * BOBBING_DAMPING * sqrtf(spring.stiffness * mass);
    const float squeeze = 2 * SQUEEZE_DAMPING * sqrtf(spring.stiffness * (spring.confinement - 1) * mass);
    // A flat hull makes smaller waves going ahead than going down.
    const float flatness =
        footprint_width(&footprint, (vec){0, 1}) / max_f(footprint_width(&footprint, (vec){1, 0}), 1);
    const float horizontal = drag + waves * square(min_f(flatness, 1));
    const float vertical = drag + waves + squeeze + spring.stiffness * spring.confinement * seconds;
    const vec unhindered =
        vec_add_scaled(vec_add_scaled(relative, weight, seconds), liquid->impulse, body->inverse_mass);
    vec end = {unhindered.x / (1 + seconds * horizontal / mass),
               unhindered.y / (1 + seconds * vertical / mass)};
    // The level moves in whole pixels, so a float's equilibrium may lie within a jump of the force. A little
    // dry friction lets it stop there.
    const float grip = MENISCUS * spring.stiffness * seconds / mass;
    const vec direction = vec_unit_or(relative, (vec){0, 0});
    const vec slowing =
        vec_length(end) <= grip ? end : vec_scale(direction, min_f(grip, vec_length(relative) / 2));
    end = vec_sub(end, slowing);
    bodies_add_force(coupling->bodies, body,
                     vec_scale(vec_sub(vec_scale(vec_sub(end, relative), 1 / seconds), weight), mass),
                     find_torque(coupling, body, liquid, spring, horizontal));
}
