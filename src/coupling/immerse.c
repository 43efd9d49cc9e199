// Bodies in liquid: what the particles see of them, and the buoyancy and drag that either form gives them.
#include "base/sort.h"
#include "coupling/exchange.h"

// Per second, as shares of the displaced liquid's mass.
static const float WATER_DRAG = 1.2F, VISCOUS_DRAG = 40;
static const float FORM_DRAG = 0.8F; // the drag coefficient of a disc
// The damping ratio of a float on pixel liquid, for the waves that it would make on particles.
static const float BOBBING_DAMPING = 0.3F;
// With less of its draught than this in particles, a body takes no pressure from them, since that could only
// push from one side.
static const float MOSTLY_PARTICLES = 0.85F;
static const float SPLASH_SPEED = 90; // px/s

enum {
    SPLASH_MARGIN = 6 // px lifted beyond a body's way
};

typedef struct finding {
    const coupling *coupling;
    colliders *found;
    float seconds; // of free motion to add
} finding;

static vec weight_of(const coupling *coupling, const body *body)
{
    return vec_scale(coupling->config->gravity, coupling->bodies->cold.at[body->slot].gravity_scale);
}

static bool add_obstacle(void *context, const body *body)
{
    const finding *finding = context;
    const coupling *coupling = finding->coupling;
    const bool free = body->inverse_mass > 0 && bodies_set_of(coupling->bodies, body->slot) == SET_AWAKE;
    const vec pull = vec_add_scaled(weight_of(coupling, body), coupling->bodies->cold.at[body->slot].force,
                                    body->inverse_mass);
    const collider seen = {
        body->at,
        vec_clamp(vec_add_scaled(body->velocity, pull, free ? finding->seconds : 0), SILT_MAX_SPEED),
        body->radius, free ? body->inverse_mass : 0, body->slot};
    return ARRAY_PUSH(coupling->terrain->heap, *finding->found, seen);
}

static bool slot_precedes(const void *first, const void *second)
{
    return ((const collider *)first)->slot < ((const collider *)second)->slot;
}

static void find_obstacles(finding finding, box pixels)
{
    sl_bodies_visit(finding.coupling->bodies, pixels, add_obstacle, &finding);
    // Bodies that are not yet in the grid come in no fixed order, and sums over them must.
    sl_sort_in_place(finding.found->at, sizeof(collider), finding.found->count, slot_precedes);
}

static void find_before_step(const void *context, box pixels, colliders *found)
{
    const coupling *coupling = context;
    find_obstacles((finding){coupling, found, coupling->config->step_seconds}, pixels);
}

static void find_after_step(const void *coupling, box pixels, colliders *found)
{
    find_obstacles((finding){coupling, found, 0}, pixels);
}

collider_source sl_colliders_before_step(const coupling *coupling)
{
    return (collider_source){coupling->bodies->count > 0 ? find_before_step : NULL, coupling,
                             coupling->bodies->places.count};
}

collider_source sl_colliders_after_step(const coupling *coupling)
{
    return (collider_source){coupling->bodies->count > 0 ? find_after_step : NULL, coupling,
                             coupling->bodies->places.count};
}

// Adds a force for the next step. The drag and `stiffness`, the force for each px that the body sinks, are
// taken at the step's end, so no body is too light to be stable.
static void push_body(coupling *coupling, body *body, const immersion *liquid, float stiffness)
{
    const float seconds = coupling->config->step_seconds, area = PI * square(body->radius),
                mass = 1 / body->inverse_mass;
    const vec relative = vec_sub(body->velocity, liquid->current), weight = weight_of(coupling, body);
    const float drag = liquid->density * (FORM_DRAG * body->radius * vec_length(relative) +
                                          area * (WATER_DRAG + VISCOUS_DRAG * square(liquid->viscosity))) +
                       2 * BOBBING_DAMPING * sqrtf(stiffness * mass);
    const vec unhindered =
        vec_add_scaled(vec_add_scaled(relative, weight, seconds), liquid->impulse, body->inverse_mass);
    const vec end = vec_scale(unhindered, 1 / (1 + seconds * (drag + stiffness * seconds) / mass));

    cold_data *cold = &coupling->bodies->cold.at[body->slot];
    cold->force =
        vec_add_scaled(cold->force, vec_sub(vec_scale(vec_sub(end, relative), 1 / seconds), weight), mass);
    cold->torque -= body->spin * square(body->radius) / 2 * drag / (1 + seconds * drag / mass);
    body->flags |= BODY_HAS_FORCES;
}

void sl_feel_particles(void *context, const immersion *immersion)
{
    coupling *coupling = context;
    if (bodies_at(coupling->bodies, immersion->slot)->inverse_mass == 0)
        return;
    // Nothing would wake a floating sleeper when the particles drained away.
    sl_bodies_wake(coupling->bodies, immersion->slot);
    body *body = bodies_at(coupling->bodies, immersion->slot);
    if (!(body->flags & BODY_AFLOAT))
        push_body(coupling, body, immersion, 0);
}

static void splash(coupling *coupling, const body *body)
{
    const float reach = body->radius + 2 * vec_length(body->velocity) * coupling->config->step_seconds;
    const int32_t spots = 1 + (int32_t)(body->radius / 8);
    const vec ahead = vec_unit_or(body->velocity, (vec){0, 1});
    for (int32_t i = -spots; i <= spots; i++) {
        const vec turn = vec_from_angle(PI / 2 * (float)i / (float)spots);
        const vec offset = vec_add(vec_scale(ahead, turn.x), vec_scale(vec_perp(ahead), turn.y));
        sl_splash_around(coupling, position_pixel(position_add(body->at, vec_scale(offset, body->radius))),
                         (int32_t)reach + SPLASH_MARGIN);
    }
}

void sl_feel_pixel_liquid(coupling *coupling, uint32_t slot, draught draught)
{
    body *body = bodies_at(coupling->bodies, slot);
    const float area = PI * square(body->radius);
    if (draught.area < 0.9F * area && vec_length(body->velocity) > SPLASH_SPEED &&
        body->radius >= (float)coupling->particles->size) {
        splash(coupling, body);
        draught = sl_measure_draught(coupling, body);
    }
    // One that has just fallen asleep keeps the force for when it wakes.
    if (body->inverse_mass == 0 || draught.pixel_area <= (1 - MOSTLY_PARTICLES) * draught.area)
        return;
    body->flags |= BODY_AFLOAT;
    const immersion liquid = {
        .impulse = vec_scale(coupling->config->gravity, -draught.mass * coupling->config->step_seconds),
        .density = draught.mass / area,
        .viscosity = draught.viscosity / draught.area};
    push_body(coupling, body, &liquid,
              vec_length(coupling->config->gravity) * draught.waterline * draught.mass / draught.area);
}
