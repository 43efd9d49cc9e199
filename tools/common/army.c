// What each unit of an army does in a step.
#include "common/army.h"

#include "common/texture.h"

#include <stdlib.h>

static const float AGILITY = 0.15F; // the share of the way to its wanted velocity that a unit goes in a step
static const float SETTLED_SPEED =
    1; // px/s: a unit this near its wanted velocity is left alone, and may sleep
static const float SHOT_RADIUS = 0.8F;
static const float OVERSHOOT = 1.25F; // a shot that misses expires at this many times the range

// The lists that one command works on. Each has a place for every unit.
typedef struct muster {
    const army *army;
    silt_world *world;
    uint64_t step;
    uint32_t count;
    silt_body *ids, *targets;
    silt_body_state *units;
    silt_seeker *seekers;
} muster;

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

// From 0 to 1.
static float luck(uint64_t step, silt_body body)
{
    return grain((int)(step & INT32_MAX), (int)((body ^ body >> 32) & INT32_MAX));
}

// Of the bodies that report hits, only a projectile is gone by the time its hit is read.
bool next_shot_hit(const silt_world *world, uint32_t *next, silt_event *hit)
{
    while (*next < silt_event_count(world))
        if (silt_event_get(world, (*next)++, hit, sizeof *hit) == SILT_OK && hit->kind == SILT_EVENT_HIT &&
            !silt_body_exists(world, hit->body))
            return true;
    return false;
}

static silt_status take_losses(const muster *muster)
{
    silt_status status = SILT_OK;
    silt_event hit;
    for (uint32_t next = 0; status == SILT_OK && next_shot_hit(muster->world, &next, &hit);) {
        if (luck(muster->step, hit.body) >= muster->army->frailty ||
            !silt_body_exists(muster->world, hit.other))
            continue;
        silt_body_def victim;
        status = silt_body_get_def(muster->world, hit.other, &victim, sizeof victim);
        if (status == SILT_OK && victim.category & muster->army->category)
            status = silt_body_destroy(muster->world, hit.other);
    }
    return status;
}

static silt_status choose_targets(muster *muster, uint32_t capacity)
{
    const silt_rect everywhere = {0, 0, SILT_MAX_WORLD_SIZE, SILT_MAX_WORLD_SIZE};
    const army *army = muster->army;
    silt_status status =
        silt_query_rect(muster->world, everywhere, army->category, muster->ids, capacity, &muster->count);
    if (status == SILT_OK)
        status =
            silt_bodies_get(muster->world, muster->ids, muster->count, muster->units, sizeof *muster->units);
    if (status != SILT_OK)
        return status;
    for (uint32_t i = 0; i < muster->count; i++)
        muster->seekers[i] =
            (silt_seeker){muster->units[i].position, muster->ids[i], fmaxf(army->sight, army->range), 0};
    silt_targeting targeting;
    silt_targeting_init(&targeting, sizeof targeting, army->enemies);
    targeting.stops = army->stops;
    return silt_find_targets(muster->world, &targeting, muster->seekers, sizeof *muster->seekers,
                             muster->count, muster->targets);
}

static float length_of(silt_vec vector)
{
    return sqrtf(vector.x * vector.x + vector.y * vector.y);
}

static silt_vec with_length(silt_vec vector, float length)
{
    const float scale = length / fmaxf(length_of(vector), 1e-3F);
    return (silt_vec){vector.x * scale, vector.y * scale};
}

static silt_status steer(silt_world *world, const silt_body_state *unit, silt_vec wanted)
{
    const silt_vec change = {wanted.x - unit->velocity.x, wanted.y - unit->velocity.y};
    if (length_of(change) < SETTLED_SPEED)
        return SILT_OK;
    return silt_body_set_velocity(
        world, unit->id,
        (silt_vec){unit->velocity.x + AGILITY * change.x, unit->velocity.y + AGILITY * change.y}, 0);
}

static silt_status shoot(const muster *muster, const silt_body_state *unit, silt_vec aim, uint64_t index)
{
    const army *army = muster->army;
    const float miss = army->scatter * (2 * luck(muster->step, unit->id) - 1);
    silt_body_def shot;
    silt_body_def_init(&shot, sizeof shot);
    shot.type = SILT_BODY_PROJECTILE;
    shot.position = unit->position;
    shot.velocity = with_length((silt_vec){aim.x - miss * aim.y, aim.y + miss * aim.x}, army->shot_speed);
    shot.radius = SHOT_RADIUS;
    shot.gravity_scale = 0;
    shot.category = army->category;
    shot.mask = army->enemies;
    shot.shooter = unit->id;
    shot.lifetime = OVERSHOOT * army->range / army->shot_speed;
    shot.color = army->shot_color;
    shot.user_data = index;
    const silt_status status = silt_body_create(muster->world, &shot, NULL);
    // A unit that is just leaving by an open edge holds its fire.
    return status == SILT_ERROR_ARGUMENT ? SILT_OK : status;
}

static silt_status command_unit(const muster *muster, uint32_t place, uint64_t *next_index)
{
    const army *army = muster->army;
    const silt_body_state *unit = &muster->units[place];
    const float pace = length_of(army->march);
    silt_vec wanted = army->march;
    silt_status status = SILT_OK;
    if (muster->targets[place]) {
        silt_body_state target = {0};
        status = silt_body_get(muster->world, muster->targets[place], &target, sizeof target);
        const silt_vec aim = {(float)(target.position.x - unit->position.x),
                              (float)(target.position.y - unit->position.y)};
        const bool in_range = length_of(aim) <= army->range;
        const uint64_t turn = (uint64_t)((double)luck(0, unit->id) * army->reload);
        wanted = with_length(aim, in_range ? 0 : pace);
        if (status == SILT_OK && in_range && muster->step % army->reload == turn)
            status = shoot(muster, unit, aim, (*next_index)++);
    }
    return status == SILT_OK && pace > 0 ? steer(muster->world, unit, wanted) : status;
}

silt_status army_command(const army *army, silt_world *world, uint64_t *next_index)
{
    silt_stats stats = {0};
    silt_status status = silt_world_get_stats(world, &stats, sizeof stats);
    const size_t room = stats.bodies + 1;
    muster muster = {army,
                     world,
                     stats.step,
                     .ids = malloc(room * sizeof(silt_body)),
                     .targets = malloc(room * sizeof(silt_body)),
                     .units = malloc(room * sizeof(silt_body_state)),
                     .seekers = malloc(room * sizeof(silt_seeker))};
    if (!muster.ids || !muster.targets || !muster.units || !muster.seekers)
        status = SILT_ERROR_MEMORY;
    if (status == SILT_OK)
        status = take_losses(&muster);
    if (status == SILT_OK)
        status = choose_targets(&muster, (uint32_t)room);
    for (uint32_t i = 0; i < muster.count && status == SILT_OK; i++)
        status = command_unit(&muster, i, next_index);
    free(muster.ids);
    free(muster.targets);
    free(muster.units);
    free(muster.seekers);
    return status;
}
