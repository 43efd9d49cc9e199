// What each unit of an army does in a step.
#include "common/army.h"

#include "common/noise.h"
#include "common/projectile_hits.h"

#include <stdlib.h>

// The fraction of its velocity error that a unit corrects in one step.
static const float STEERING_GAIN = 0.15F;
// A unit within this many px/s of its wanted velocity is left alone, so that it can sleep.
static const float VELOCITY_TOLERANCE = 1;
static const float SHOT_RADIUS = 0.8F; // px: just large enough to be seen
static const float MIN_LENGTH = 1e-3F; // avoids dividing by zero
static const float OVERSHOOT = 1.25F;  // a shot that misses expires at this many times the range

// The working arrays of one update. Each has an element for every unit.
typedef struct army_update {
    const army *army;
    silt_world *world;
    uint64_t step;
    uint32_t count;
    silt_body *ids, *targets;
    silt_body_state *units;
    silt_seeker *seekers;
} army_update;

void army_init(army *army)
{
    *army = (struct army){.category = 1,
                          .enemies = 2,
                          .stops = SILT_STOP_OPAQUE,
                          .sight = 300,
                          .range = 150,
                          .reload = 60,
                          .shot_speed = 400,
                          .scatter = 0.05F,
                          .shot_color = 0xffe9a8,
                          .frailty = 0.25F};
}

// Returns a random number from 0 to 1 that depends only on the step and the body.
static float random_fraction(uint64_t step, silt_body body)
{
    return white_noise((int)(step & INT32_MAX), (int)((body ^ body >> 32) & INT32_MAX));
}

static silt_status remove_killed_units(const army_update *update)
{
    silt_status status = SILT_OK;
    silt_event hit;
    for (uint32_t next = 0; status == SILT_OK && next_projectile_hit(update->world, &next, &hit);) {
        if (random_fraction(update->step, hit.body) >= update->army->frailty ||
            !silt_body_exists(update->world, hit.other))
            continue;
        silt_body_def victim;
        status = silt_body_get_def(update->world, hit.other, &victim, sizeof victim);
        if (status == SILT_OK && victim.category & update->army->category)
            status = silt_body_destroy(update->world, hit.other);
    }
    return status;
}

static silt_status choose_targets(army_update *update, uint32_t capacity)
{
    const silt_rect everywhere = {0, 0, SILT_MAX_WORLD_SIZE, SILT_MAX_WORLD_SIZE};
    const army *army = update->army;
    silt_status status =
        silt_query_rect(update->world, everywhere, army->category, update->ids, capacity, &update->count);
    if (status == SILT_OK)
        status =
            silt_bodies_get(update->world, update->ids, update->count, update->units, sizeof *update->units);
    if (status != SILT_OK)
        return status;
    for (uint32_t i = 0; i < update->count; i++)
        update->seekers[i] =
            (silt_seeker){update->units[i].position, update->ids[i], fmaxf(army->sight, army->range), 0};
    silt_targeting targeting;
    silt_targeting_init(&targeting, sizeof targeting, army->enemies);
    targeting.stops = army->stops;
    return silt_find_targets(update->world, &targeting, update->seekers, sizeof *update->seekers,
                             update->count, update->targets);
}

static float length_of(silt_vec vector)
{
    return sqrtf(vector.x * vector.x + vector.y * vector.y);
}

static silt_vec with_length(silt_vec vector, float length)
{
    const float scale = length / fmaxf(length_of(vector), MIN_LENGTH);
    return (silt_vec){vector.x * scale, vector.y * scale};
}

static silt_status steer(silt_world *world, const silt_body_state *unit, silt_vec wanted)
{
    const silt_vec change = {wanted.x - unit->velocity.x, wanted.y - unit->velocity.y};
    if (length_of(change) < VELOCITY_TOLERANCE)
        return SILT_OK;
    return silt_body_set_velocity(
        world, unit->id,
        (silt_vec){unit->velocity.x + STEERING_GAIN * change.x, unit->velocity.y + STEERING_GAIN * change.y},
        0);
}

static silt_status shoot(const army_update *update, const silt_body_state *unit, silt_vec aim, uint64_t index)
{
    const army *army = update->army;
    const float aim_error = army->scatter * (2 * random_fraction(update->step, unit->id) - 1);
    silt_body_def shot;
    silt_body_def_init(&shot, sizeof shot);
    shot.type = SILT_BODY_PROJECTILE;
    shot.position = unit->position;
    shot.velocity =
        with_length((silt_vec){aim.x - aim_error * aim.y, aim.y + aim_error * aim.x}, army->shot_speed);
    shot.radius = SHOT_RADIUS;
    shot.gravity_scale = 0;
    shot.category = army->category;
    shot.mask = army->enemies;
    shot.shooter = unit->id;
    shot.lifetime = OVERSHOOT * army->range / army->shot_speed;
    shot.color = army->shot_color;
    shot.user_data = index;
    const silt_status status = silt_body_create(update->world, &shot, NULL);
    // A unit that is just leaving by an open edge holds its fire.
    return status == SILT_ERROR_ARGUMENT ? SILT_OK : status;
}

static silt_status command_unit(const army_update *update, uint32_t index, uint64_t *next_index)
{
    const army *army = update->army;
    const silt_body_state *unit = &update->units[index];
    const float march_speed = length_of(army->march);
    silt_vec wanted = army->march;
    silt_status status = SILT_OK;
    if (update->targets[index]) {
        silt_body_state target = {0};
        status = silt_body_get(update->world, update->targets[index], &target, sizeof target);
        const silt_vec aim = {(float)(target.position.x - unit->position.x),
                              (float)(target.position.y - unit->position.y)};
        const bool in_range = length_of(aim) <= army->range;
        // Each unit fires at its own step of the reload cycle, so that the army does not fire in volleys.
        const uint64_t firing_step = (uint64_t)((double)random_fraction(0, unit->id) * army->reload);
        wanted = with_length(aim, in_range ? 0 : march_speed);
        if (status == SILT_OK && in_range && update->step % army->reload == firing_step)
            status = shoot(update, unit, aim, (*next_index)++);
    }
    return status == SILT_OK && march_speed > 0 ? steer(update->world, unit, wanted) : status;
}

silt_status army_command(const army *army, silt_world *world, uint64_t *next_index)
{
    silt_stats stats = {0};
    silt_status status = silt_world_get_stats(world, &stats, sizeof stats);
    const size_t capacity = stats.bodies + 1;
    army_update update = {army,
                          world,
                          stats.step,
                          .ids = malloc(capacity * sizeof(silt_body)),
                          .targets = malloc(capacity * sizeof(silt_body)),
                          .units = malloc(capacity * sizeof(silt_body_state)),
                          .seekers = malloc(capacity * sizeof(silt_seeker))};
    if (!update.ids || !update.targets || !update.units || !update.seekers)
        status = SILT_ERROR_MEMORY;
    if (status == SILT_OK)
        status = remove_killed_units(&update);
    if (status == SILT_OK)
        status = choose_targets(&update, (uint32_t)capacity);
    for (uint32_t i = 0; i < update.count && status == SILT_OK; i++)
        status = command_unit(&update, i, next_index);
    free(update.ids);
    free(update.targets);
    free(update.units);
    free(update.seekers);
    return status;
}
