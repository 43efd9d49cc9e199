#include "bodies/solver/lingering.h"

#include "bodies/solver/sleep.h"
#include "terrain/read.h"

// In px: how far a lingering body's centre or rim may get from where it began to linger.
static const float LINGERING_REACH = 1.25F;
// In px/s. A faster body is swinging, and may only seem to be in the same place at each look.
static const float MAX_LINGERING_SPEED = 40;
// In px/s. A circle that chatters against something works its way round, no faster than this. To the matter
// around it that makes no difference.
static const float MAX_RATCHET_SPEED = 20;

// For how long a body in matter lingers before it dozes, and before it sleeps.
static const float SECONDS_TO_DOZE = 1.5F, SECONDS_IN_MATTER = 2;
// A body that touches no loose pixel is given longer, since it may be creeping down a slope or ending a slow
// swing. To stay within reach for this long, it must accelerate less than a still body does.
static const float SECONDS_ELSEWHERE = 8;

static bool is_within_reach(const lingering *lingering, const body *body, bool in_matter)
{
    const cell at = grid_point(body->at);
    const vec offset = {(float)((int64_t)at.x - lingering->origin.x),
                        (float)((int64_t)at.y - lingering->origin.y)};
    return vec_length(offset) * GRID_UNIT <= LINGERING_REACH &&
           ((in_matter && !(body->flags & BODY_SHAPE) &&
             fabsf(body->spin) * body->radius <= MAX_RATCHET_SPEED) ||
            fabsf(wrap_angle(body->angle - lingering->angle)) * body->radius <= LINGERING_REACH);
}

static float seconds_lingered(const bodies *bodies, const lingering *lingering)
{
    return (float)(lingering->looks - 1) * STEPS_BETWEEN_SLEEPS * bodies->config->step_seconds;
}

bool sl_has_lingered(const stepper *stepper, const body *body)
{
    const bodies *bodies = stepper->bodies;
    const step_rules *rules = &stepper->rules;
    if (body->flags & (BODY_KINEMATIC | BODY_REMOVED) ||
        vec_length(body->moved) > MAX_LINGERING_SPEED * rules->seconds)
        return false;
    const bool in_matter =
        sl_terrain_may_have(bodies->terrain, 1 << MASK_LOOSE, box_around(body->at, body->radius + 1));
    lingering *lingering = &bodies->cold.at[body->slot].lingering;
    const uint16_t look = (uint16_t)(rules->step / STEPS_BETWEEN_SLEEPS);
    if (lingering->looks == 0 || (uint16_t)(lingering->last_look + 1) != look ||
        !is_within_reach(lingering, body, in_matter))
        *lingering = (struct lingering){.origin = grid_point(body->at), .angle = body->angle};
    lingering->looks += lingering->looks < UINT16_MAX;
    lingering->last_look = look;
    return seconds_lingered(bodies, lingering) >= (in_matter ? SECONDS_IN_MATTER : SECONDS_ELSEWHERE);
}

bool sl_is_dozing(const bodies *bodies, const body *body, uint64_t step)
{
    const lingering *lingering = &bodies->cold.at[body->slot].lingering;
    const uint16_t looks_ago = (uint16_t)(step / STEPS_BETWEEN_SLEEPS - lingering->last_look);
    return looks_ago <= 1 && seconds_lingered(bodies, lingering) >= SECONDS_TO_DOZE &&
           vec_length(body->velocity) <= MAX_LINGERING_SPEED;
}
