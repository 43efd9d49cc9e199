// Testing whether a particle is slow enough to settle, and has something to lie on.
#include "particles/rest.h"

#include "base/random.h"
#include "terrain/read.h"

enum {
    WEDGED_STEPS =
        256 // the mean wait of a still particle without support, long enough to spare one in flight
};

// In px/s. A particle is at rest while it moves less far than this speed would take it. Its velocity is no
// guide, because a drop that is stuck in a crevice keeps a false one for ever.
static const float REST_SPEED = 14;
// In px/s: the same for lone drops, and in stagnant liquid, where it is above the jitter of crushed
// particles.
static const float DROP_REST_SPEED = 60, STAGNANT_REST_SPEED = 180;
// The time over which a block's drift is averaged. It smooths out jitter, and follows waves.
static const float DRIFT_SECONDS = 0.2F;
// A second of current cancels this many seconds of calm, so a wave prevents stagnation and a twitch does not.
static const float STIRRING_WEIGHT = 8;
// How long a particle must be at rest before it settles. It outlasts the pause at the top of a wave.
static const float REST_SECONDS = 0.3F;
// In px/s. Debris that is slower than this after a hit settles, since it would hardly bounce.
static const float DEBRIS_LANDING_SPEED = 60;

void sl_time_calm(const fluid *fluid, cached_pressure *block, vec mean_move)
{
    const float seconds = fluid->rules.seconds;
    const vec velocity = vec_clamp(vec_scale(mean_move, 1 / seconds), MAX_PARTICLE_SPEED);
    block->drift =
        vec_add_scaled(block->drift, vec_sub(velocity, block->drift), seconds / (DRIFT_SECONDS + seconds));
    const float change = vec_length(block->drift) < REST_SPEED && !block->fast ? 1 : -STIRRING_WEIGHT;
    block->calm_seconds = clamp_f(block->calm_seconds + change * seconds, 0, 2 * STAGNANT_SECONDS);
}

float sl_rest_move(const fluid *fluid, const cached_pressure *block)
{
    // Without gravity a particle settles anywhere, so it must really have stopped.
    if (!fluid->settle || fluid->rules.gravity.y <= 0 || (block && !is_stagnant(block)))
        return REST_SPEED * fluid->rules.seconds;
    return (block ? STAGNANT_REST_SPEED : DROP_REST_SPEED) * fluid->rules.seconds;
}

int32_t sl_steps_to_settle(const fluid *fluid)
{
    return -floor_i(-min_f(REST_SECONDS / fluid->rules.seconds, MAX_REST_STEPS));
}

static bool is_supported(const fluid *fluid, cell at, bool liquid)
{
    const terrain *terrain = fluid->particles->terrain;
    for (int32_t depth = 1; depth <= (liquid ? fluid->width : 1); depth++) {
        const cell under = {at.x, at.y + depth};
        if (terrain_has(terrain, MASK_SOLID, under) || (liquid && terrain_has(terrain, MASK_LIQUID, under)))
            return true;
    }
    return false;
}

static bool lies_on_body(const move_worker *worker, const particle_motion *motion, uint32_t candidates)
{
    const float drop = (float)worker->fluid->particles->size;
    EACH_CANDIDATE (i, &worker->space->colliders, candidates) {
        const collider *body = &worker->space->colliders.at[i];
        const vec under = vec_add(position_sub(particle_position(motion), body->at), (vec){0, drop});
        if (under.y < drop && body->geometry->distance(body, under) < drop &&
            vec_length(body->velocity) < REST_SPEED)
            return true;
    }
    return false;
}

static bool lies_on_pebble(const move_worker *worker, const particle_motion *motion)
{
    const pebbles *pebbles = &worker->space->pebbles;
    const float drop = (float)worker->fluid->particles->size;
    const vec at = position_sub(particle_position(motion), pixel_corner(pebbles->origin));
    for (const pebble *pebble = pebbles->list.at; pebble < ARRAY_END(pebbles->list); pebble++) {
        const vec under = vec_add(vec_sub(at, pebble->center), (vec){0, drop});
        if (vec_dot(under, under) < square(pebble->radius + drop) && under.y < drop &&
            vec_length(pebble->velocity) < REST_SPEED)
            return true;
    }
    return false;
}

// Debris settles once a hit leaves it slow, and any particle settles once it has been at rest for a while.
// Both need something to lie on.
bool sl_should_settle(const move_worker *worker, uint32_t index, bool hit, uint32_t candidates)
{
    const fluid *fluid = worker->fluid;
    const particle_motion *motion = &fluid->particles->motions.at[index];
    const particle_payload *payload = &fluid->particles->payloads.at[index];
    const bool liquid = fluid->materials.of[payload->material].liquid;
    const bool rested = payload->rest_steps >= worker->steps_to_settle;
    const bool stopped = !liquid && hit && vec_length(motion->velocity) < DEBRIS_LANDING_SPEED;
    // A particle that has long been still without any support may be wedged between things.
    const bool wedged =
        payload->rest_steps >= MAX_REST_STEPS && hash_join(fluid->rules.key, index) % WEDGED_STEPS == 0;
    return (rested || stopped) &&
           (fluid->rules.gravity.y <= 0 || is_supported(fluid, particle_pixel(motion), liquid) ||
            lies_on_body(worker, motion, candidates) || lies_on_pebble(worker, motion) || wedged);
}
