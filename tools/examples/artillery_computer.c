// The computer swings or walks for a while, predicts shots by casting circles along their arcs, and then
// holds the keys for the best one.
#include "artillery_computer.h"

#include "example.h"

#include <math.h>

enum {
    CLIMBING_STEPS = 50,
    SWING_STEPS = 85,
    WALKING_STEPS = 30,
    AIMING_STEP = 200, // by this step of its turn it has stopped moving
    ARC_SEGMENTS = 60,
    // The shots that it tries. They are few enough that a person can beat it.
    ELEVATIONS = 8,
    MIN_CHARGE = 20,
    CHARGE_INTERVAL = 5
};

static const double SEGMENT_SECONDS = 0.06;    // short enough that a straight cast follows the arc
static const float ELEVATION_INTERVAL = 0.16F; // radians
static const double NEAR_MISS = 20; // px; a shot that lands this far off scores half as much as a direct hit

static silt_point predict_landing(const match *match, const soldier *shooter, uint32_t charge)
{
    const silt_vec aim = soldier_aim(shooter);
    const double stride = (double)MAX_SHOT_SPEED * charge / FULL_CHARGE * SEGMENT_SECONDS;
    const double drop = (double)GRAVITY * SEGMENT_SECONDS * SEGMENT_SECONDS;
    silt_hit hit = {.center = soldier_position(match, shooter)};
    for (int segment = 0; segment < ARC_SEGMENTS && hit.what == SILT_HIT_NOTHING; segment++) {
        const silt_point to = {hit.center.x + (double)aim.x * stride,
                               hit.center.y + (double)aim.y * stride + drop * (segment + 0.5)};
        silt_ray ray;
        silt_ray_init(&ray, sizeof ray, hit.center, to);
        ray.radius = SHOT_RADIUS;
        ray.stops = SILT_STOP_SOLID;
        ray.ignore = shooter->body;
        must(silt_cast(match->world, &ray, &hit, sizeof hit));
    }
    return hit.center;
}

// A shot scores for landing near enemies, and loses for landing near the shooter's own team.
static double score_of(const match *match, silt_point landing)
{
    double score = 0;
    for (uint32_t i = 0; i < SOLDIERS; i++) {
        if (!match->soldiers[i].body)
            continue;
        const silt_point at = soldier_position(match, &match->soldiers[i]);
        const int sign = i % 2 == match->active % 2 ? -1 : 1;
        score += sign / (NEAR_MISS * NEAR_MISS + pow(at.x - landing.x, 2) + pow(at.y - landing.y, 2));
    }
    return score;
}

static plan choose_shot(const match *match)
{
    plan best = {0};
    double best_score = -INFINITY;
    soldier trial = match->soldiers[match->active];
    for (int angle = 0; angle < 2 * ELEVATIONS; angle++) {
        const int elevation_index = angle / 2;
        trial.facing = angle % 2 ? 1 : -1;
        trial.elevation = ELEVATION_INTERVAL * (float)elevation_index;
        for (uint32_t charge = MIN_CHARGE; charge <= FULL_CHARGE; charge += CHARGE_INTERVAL) {
            const double score = score_of(match, predict_landing(match, &trial, charge));
            if (score > best_score) {
                best_score = score;
                best = (plan){match->turn + 1, trial.facing, trial.elevation, charge};
            }
        }
    }
    return best;
}

static uint32_t key_toward(float facing)
{
    return facing > 0 ? KEY_RIGHT : KEY_LEFT;
}

// It swings on its rope in its first turn. In later turns it only walks a few steps.
static uint32_t move(const match *match, const soldier *soldier)
{
    silt_point anchor;
    if (match->rope && match->phase_steps < CLIMBING_STEPS)
        return KEY_UP;
    if (match->rope)
        return match->phase_steps < SWING_STEPS ? 0 : KEY_R;
    if (match->phase_steps == 0 && match->turn < 2 && match_find_rope_anchor(match, soldier, &anchor))
        return KEY_R;
    return match->phase_steps < WALKING_STEPS ? key_toward(match->turn % 3 ? -1 : 1) : 0;
}

uint32_t computer_keys(const match *match, plan *plan)
{
    const soldier *soldier = &match->soldiers[match->active];
    if (match->phase != PHASE_MOVING)
        return 0;
    if (match->phase_steps < AIMING_STEP)
        return move(match, soldier);
    if (plan->turn != match->turn + 1)
        *plan = choose_shot(match);
    if (match->grenade != (match->turn % 3 == 1))
        return KEY_TAB & ~match->keys;
    if (soldier->facing != plan->facing)
        return key_toward(plan->facing);
    if (fabsf(soldier->elevation - plan->elevation) > 0.6F * AIM_RATE)
        return soldier->elevation < plan->elevation ? KEY_UP : KEY_DOWN;
    return match->charge < plan->charge ? KEY_SPACE : 0;
}
