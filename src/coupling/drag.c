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

// Drag and stiffness are taken at the velocity of the step's end, so no body is too light to be stable.
void sl_apply_immersion(const coupling *coupling, body *body, const immersion *liquid, float_spring spring)
{
    const float seconds = coupling->config->step_seconds, mass = 1 / body->inverse_mass;
    const vec relative = vec_sub(body->velocity, liquid->current);
    const vec weight =
        vec_scale(coupling->config->gravity, coupling->bodies->cold.at[body->slot].gravity_scale);
    const float drag =
        liquid->density * (FORM_DRAG * body_extent(body) * vec_length(relative) +
                           body_area(body) * (WATER_DRAG + VISCOUS_DRAG * square(liquid->viscosity))) +
        2 * BOBBING_DAMPING * sqrtf(spring.stiffness * mass);
    const float squeeze = 2 * SQUEEZE_DAMPING * sqrtf(spring.stiffness * (spring.confinement - 1) * mass);
    const float vertical = drag + squeeze + spring.stiffness * spring.confinement * seconds;
    const vec unhindered =
        vec_add_scaled(vec_add_scaled(relative, weight, seconds), liquid->impulse, body->inverse_mass);
    vec end = {unhindered.x / (1 + seconds * drag / mass), unhindered.y / (1 + seconds * vertical / mass)};
    // The level moves in whole pixels, so a float's equilibrium may lie within a jump of the force. A little
    // dry friction lets it stop there.
    const float grip = MENISCUS * spring.stiffness * seconds / mass;
    const vec slowing = vec_length(end) <= grip ? end
                                                : vec_scale(vec_unit_or(relative, (vec){0, 0}),
                                                            min_f(grip, vec_length(relative) / 2));
    end = vec_sub(end, slowing);
    bodies_add_force(coupling->bodies, body,
                     vec_scale(vec_sub(vec_scale(vec_sub(end, relative), 1 / seconds), weight), mass),
                     -body->spin * square(body_extent(body)) / 2 * drag / (1 + seconds * drag / mass));
}
