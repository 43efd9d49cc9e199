// Sweeping a circle through the terrain, and bouncing it.
#include "bodies/contacts/sweep.h"

#include "bodies/contacts/escape.h"
#include "bodies/contacts/hits.h"
#include "bodies/contacts/terrain.h"
#include "terrain/contact.h"
#include "terrain/read.h"
#include "terrain/sweep.h"

enum {
    MAX_BOUNCES = 4 // in one step, which bounds the cost in a narrow gap; the rest of the move is dropped
};

// A body runs straight into a pixel if the cosine of its angle of incidence exceeds this, about 45 degrees.
static const float HEAD_ON_COSINE = 0.7F;

// After a bounce, the rest of the move leads away from the pixel by at least this fraction of its length, so
// that rounding cannot make it hit the same pixel again.
static const float MIN_DEPARTURE = 1e-3F;

static void bounce(const stepper *stepper, body *body, const sweep_hit *hit, event_array *hits)
{
    vec normal = sl_terrain_normal(stepper->bodies->terrain, MASK_SOLID, hit->pixel, hit->normal);
    // A notch too small to show in the smooth normal still stops what runs straight into it.
    if (vec_dot(body->velocity, normal) >= 0 &&
        vec_dot(body->velocity, hit->normal) < -HEAD_ON_COSINE * vec_length(body->velocity))
        normal = hit->normal;
    const float closing = -vec_dot(body->velocity, normal);
    if (closing <= 0)
        return;
    const surface mixed = mix_surfaces(stepper->bodies, body, hit->pixel);
    if (body->flags & BODY_REPORTS_HITS)
        sl_report_hit(stepper, hits, body, NULL,
                      (impact){normal, closing, mixed.restitution,
                               terrain_surface(stepper->bodies->terrain, hit->pixel)});
    const float normal_impulse = closing * (closing > stepper->bounce_threshold ? 1 + mixed.restitution : 1);
    const vec tangent = vec_perp(normal);
    const float slip = vec_dot(body->velocity, tangent) - body->spin * body->radius;
    // These impulses are per unit of mass. Along the tangent a uniform disc has a third of its mass.
    const float tangent_impulse =
        clamp_f(-slip / 3, -mixed.friction_root * normal_impulse, mixed.friction_root * normal_impulse);
    body->velocity =
        vec_add_scaled(vec_add_scaled(body->velocity, normal, normal_impulse), tangent, tangent_impulse);
    body->spin -= 2 * tangent_impulse / body->radius;
}

vec sl_bounce_off_terrain(const stepper *stepper, body *body, const sweep_hit *hit, vec acceleration,
                          float seconds, event_array *hits)
{
    // It bounces with the velocity that it had at the hit, or gravity would add energy to every bounce.
    body->velocity = vec_add_scaled(body->velocity, acceleration, -seconds);
    bounce(stepper, body, hit, hits);
    const vec mean = vec_add_scaled(body->velocity, acceleration, seconds / 2);
    body->velocity = vec_add_scaled(body->velocity, acceleration, seconds);
    const float correction = MIN_DEPARTURE * vec_length(mean) - vec_dot(mean, hit->normal);
    return vec_add_scaled(mean, hit->normal, max_f(correction, 0));
}

void sl_move_through_terrain(const stepper *stepper, body *body, intended_move intent)
{
    if (intent.clearance < 0) {
        sl_escape_terrain(stepper, body);
        return;
    }
    vec move = intent.move;
    const float radius = swept_radius(body, intent.clearance);
    if (vec_length(move) + intent.travelled < intent.clearance - radius) {
        body->at = position_add(body->at, move);
        return;
    }

    float seconds = intent.seconds;
    for (int bounces = 0; bounces < MAX_BOUNCES; bounces++) {
        sweep_hit hit;
        if (!sl_terrain_sweep(stepper->bodies->terrain, MASK_SOLID, body->at, move, radius, &hit)) {
            body->at = position_add(body->at, move);
            return;
        }
        body->at = position_add(body->at, vec_scale(move, hit.fraction));
        seconds *= 1 - hit.fraction;
        move = vec_scale(
            sl_bounce_off_terrain(stepper, body, &hit, intent.acceleration, seconds, intent.hits), seconds);
    }
}
