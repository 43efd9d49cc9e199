// The computer's player. It swings or walks for a while, tries shots in its head by casting circles along
// their arcs, and then holds the keys for the best.
#include "artillery.h"
#include "example.h"

#include <math.h>

enum {
    CLIMBING_STEPS = 50,
    SWING_STEPS = 85,
    WALKING_STEPS = 30,
    AIMING_STEP = 200, // by when it has come to a stand
    ARC_PIECES = 60
};

static const double PIECE_SECONDS = 0.06;

static silt_point landing_place(const match *match, const soldier *shooter, uint32_t charge)
{
    const silt_vec aim = soldier_aim(shooter);
    const double stride = (double)FASTEST_SHOT * charge / FULL_CHARGE * PIECE_SECONDS;
    const double drop = (double)GRAVITY * PIECE_SECONDS * PIECE_SECONDS;
    silt_hit hit = {.center = soldier_place(match, shooter)};
    for (int piece = 0; piece < ARC_PIECES && hit.what == SILT_HIT_NOTHING; piece++) {
        const silt_point to = {hit.center.x + (double)aim.x * stride,
                               hit.center.y + (double)aim.y * stride + drop * (piece + 0.5)};
        silt_ray ray;
        silt_ray_init(&ray, sizeof ray, hit.center, to);
        ray.radius = SHOT_RADIUS;
        ray.stops = SILT_STOP_SOLID;
        ray.ignore = shooter->body;
        must(silt_cast(match->world, &ray, &hit, sizeof hit));
    }
    return hit.center;
}

static double worth_of(const match *match, silt_point landing)
{
    double worth = 0;
    for (uint32_t i = 0; i < SOLDIERS; i++) {
        if (!match->soldiers[i].body)
            continue;
        const silt_point at = soldier_place(match, &match->soldiers[i]);
        worth += (i % 2 == match->active % 2 ? -1 : 1) /
                 (400 + pow(at.x - landing.x, 2) + pow(at.y - landing.y, 2));
    }
    return worth;
}

// It tries few enough shots to be beaten.
static plan choose_shot(const match *match)
{
    plan best = {0};
    double most = -INFINITY;
    soldier trial = match->soldiers[match->active];
    for (int angle = 0; angle < 16; angle++) {
        const int rank = angle / 2;
        trial.facing = angle % 2 ? 1 : -1;
        trial.elevation = 0.16F * (float)rank;
        for (uint32_t charge = 20; charge <= FULL_CHARGE; charge += 5) {
            const double worth = worth_of(match, landing_place(match, &trial, charge));
            if (worth > most)
                most = worth, best = (plan){match->turn + 1, trial.facing, trial.elevation, charge};
        }
    }
    return best;
}

static uint32_t key_toward(float facing)
{
    return facing > 0 ? KEY_RIGHT : KEY_LEFT;
}

// It shows off its rope in its first turn, and later only shuffles to and fro.
static uint32_t move(const match *match, const soldier *soldier)
{
    silt_point hold;
    if (match->rope)
        return match->phase_steps < CLIMBING_STEPS ? KEY_UP : match->phase_steps < SWING_STEPS ? 0 : KEY_R;
    if (match->phase_steps == 0 && match->turn < 2 && match_find_hold(match, soldier, &hold))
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
