// Bodies against the terrain: contacts before the solver, and the sweep after it that has the last word.
#include "bodies/stepper.h"
#include "terrain/overlap.h"
#include "terrain/read.h"
#include "terrain/sweep.h"

enum {
    MAX_BOUNCES = 4,  // in one step; the rest of the way is given up
    ESCAPE_REACH = 64 // px: how far a body that is buried in solid looks for a way out
};

static const float ESCAPE_SPEED = 60; // px/s
// A body that touches the terrain is swept this much smaller than its clearance, so that it can roll over the
// corners of a staircase, which its contacts have smoothed away.
static const float SWEEP_SLOP = 1;
// No centre comes closer to a solid pixel than this, in px.
static const float CORE_RADIUS = 0.2F;

// Which of eight directions a normal is nearest.
static uint32_t octant(vec normal)
{
    const float edge = 0.383F; // the sine of 22.5 degrees
    return (uint32_t)((normal.x > edge) - (normal.x < -edge) + 1 +
                      3 * ((normal.y > edge) - (normal.y < -edge) + 1));
}

// The body's surface against that of a pixel.
static surface mix_surfaces(const bodies *bodies, const body *body, cell pixel)
{
    const silt_material *material = &bodies->terrain->materials.defs[terrain_surface(bodies->terrain, pixel)];
    surface mixed = bodies->surfaces.at[body->slot];
    mixed.friction_root *= sqrtf(material->friction);
    mixed.restitution = max_f(mixed.restitution, material->restitution);
    return mixed;
}

void sl_find_terrain_contacts(const stepper *stepper, band *band, uint32_t index)
{
    const bodies *bodies = stepper->bodies;
    const body_set *awake = awake_set(stepper);
    const body *body = &awake->bodies.at[index];
    const box reach = box_around(body->at, body->radius + CONTACT_MARGIN);
    if (body->flags & BODY_KINEMATIC || !sl_terrain_may_have(bodies->terrain, 1 << MASK_SOLID, reach))
        return;
    if (terrain_has(bodies->terrain, MASK_SOLID, position_pixel(body->at))) {
        stepper->clearances.at[index] = -1;
        return;
    }

    push_vector pushes[MAX_PUSHES];
    uint32_t count = sl_terrain_push_vectors(bodies->terrain, body->at, body->radius, CONTACT_MARGIN, pushes);
    if (count > 0)
        stepper->clearances.at[index] = max_f(body->radius + pushes[0].separation, 0);
    if (body->flags & BODY_GROUNDED)
        count = sl_level_pushes(stepper, body, pushes, count);
    for (uint32_t i = 0; i < count; i++) {
        // A contact is known from step to step by its direction, and its rank among those that share it.
        uint32_t partner = TERRAIN_PARTNER | octant(pushes[i].normal);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            partner += octant(pushes[earlier].normal) == octant(pushes[i].normal) ? 16 : 0;
        const cached_contact *known = recall(awake, body, partner, i);
        const surface mixed = mix_surfaces(bodies, body, pushes[i].pixel);
        band->contacts.at[band->contacts.count++] = (contact){
            .a = index,
            .b = band->ground,
            .normal = vec_scale(pushes[i].normal, -1),
            .separation = pushes[i].separation,
            .friction = mixed.friction_root,
            .restitution = mixed.restitution,
            .rolling_limit = mixed.rolling_resistance * body->radius,
            .impulses = known ? *known : (cached_contact){.partner = partner},
        };
    }
}

// Edges a body toward the open, without giving it any speed.
static void escape(const stepper *stepper, body *body)
{
    body->velocity = (vec){0, 0};
    body->spin = 0;
    cell open;
    if (!sl_terrain_nearest_open(stepper->bodies->terrain, position_pixel(body->at), ESCAPE_REACH, &open))
        return;
    const vec way = position_sub(pixel_center(open), body->at);
    const float stride = ESCAPE_SPEED * stepper->rules.seconds;
    body->at = position_add(body->at, vec_scale(way, stride / max_f(vec_length(way), stride)));
}

static void bounce(const stepper *stepper, body *body, const sweep_hit *hit, event_array *hits)
{
    vec normal = sl_terrain_normal(stepper->bodies->terrain, MASK_SOLID, hit->pixel, hit->normal);
    // A notch too small to show in the smooth normal still stops what runs straight into it.
    if (vec_dot(body->velocity, normal) >= 0 &&
        vec_dot(body->velocity, hit->normal) < -0.7F * vec_length(body->velocity))
        normal = hit->normal;
    const float closing = -vec_dot(body->velocity, normal);
    if (closing <= 0)
        return;
    const surface mixed = mix_surfaces(stepper->bodies, body, hit->pixel);
    if (body->flags & BODY_REPORTS_HITS)
        sl_report_hit(stepper, hits, body, NULL,
                      (impact){normal, closing, mixed.restitution,
                               terrain_surface(stepper->bodies->terrain, hit->pixel)});
    const float push = closing * (closing > stepper->bounce_threshold ? 1 + mixed.restitution : 1);
    const vec tangent = vec_perp(normal);
    const float slip = vec_dot(body->velocity, tangent) - body->spin * body->radius;
    const float grip = clamp_f(-slip / 3, -mixed.friction_root * push, mixed.friction_root * push);
    body->velocity = vec_add_scaled(vec_add_scaled(body->velocity, normal, push), tangent, grip);
    body->spin -= 2 * grip / body->radius;
}

void sl_move_through_terrain(const stepper *stepper, body *body, travel travel)
{
    const float clearance = travel.clearance;
    const vec acceleration = travel.acceleration;
    vec move = travel.move;
    if (clearance < 0) {
        escape(stepper, body);
        return;
    }
    const bool touching = clearance < body->radius + CONTACT_MARGIN;
    const float radius =
        touching ? max_f(clearance - min_f(SWEEP_SLOP, clearance / 2), CORE_RADIUS) : body->radius;
    if (vec_length(move) < clearance - radius) {
        body->at = position_add(body->at, move);
        return;
    }

    float seconds = stepper->rules.seconds;
    for (int bounces = 0; bounces < MAX_BOUNCES; bounces++) {
        sweep_hit hit;
        if (!sl_terrain_sweep(stepper->bodies->terrain, MASK_SOLID, body->at, move, radius, &hit)) {
            body->at = position_add(body->at, move);
            return;
        }
        body->at = position_add(body->at, vec_scale(move, hit.fraction));
        seconds *= 1 - hit.fraction;
        // It bounces with the velocity that it had at the hit, or gravity would add energy to every bounce.
        body->velocity = vec_add_scaled(body->velocity, acceleration, -seconds);
        bounce(stepper, body, &hit, travel.hits);
        move = vec_scale(vec_add_scaled(body->velocity, acceleration, seconds / 2), seconds);
        body->velocity = vec_add_scaled(body->velocity, acceleration, seconds);
        // The rest of the way leads slightly off the pixel, so that rounding cannot hit it again.
        const float clear = 1e-3F * vec_length(move) - vec_dot(move, hit.normal);
        move = vec_add_scaled(move, hit.normal, max_f(clear, 0));
    }
}
