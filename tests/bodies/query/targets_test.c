// Choosing targets.
#include "support/twin.h"

enum {
    SEEKERS = 260
};

// One batch, and the health that brute force has left to each body.
typedef struct batch {
    silt_targeting rules;
    silt_seeker seekers[SEEKERS];
    silt_health healths[TWIN_BODIES];
    silt_body targets[SEEKERS];
} batch;

static void fill_batch(twin *twin, batch *batch)
{
    silt_targeting_init(&batch->rules, sizeof batch->rules, 1);
    batch->rules.masks[2] = 6;
    for (int i = 0; i < SEEKERS; i++) {
        const int32_t self = pick(&twin->random, 0, (int32_t)twin->count - 1);
        // Half of them stand in one crowd.
        batch->seekers[i] = (silt_seeker){.position = i % 4 == 0 ? twin->defs[self].position
                                                                 : twin_point(twin, i % 2 ? -150 : 60),
                                          .self = twin->ids[self],
                                          .range = (float)uniform(&twin->random, 0, i % 5 ? 60 : 900),
                                          .damage = (float)pick(&twin->random, 0, 3)};
    }
    for (uint32_t i = 0; i < twin->count; i++)
        batch->healths[i] = (silt_health){twin->ids[i], (float)pick(&twin->random, 0, 4), 0};
}

static bool is_hidden(const twin *twin, const batch *batch, silt_point from, silt_point to)
{
    silt_ray ray;
    silt_ray_init(&ray, sizeof ray, from, to);
    ray.stops = batch->rules.stops;
    ray.mask = 0;
    silt_hit hit = {0};
    (void)silt_cast(twin->world, &ray, &hit, sizeof hit);
    return hit.what != SILT_HIT_NOTHING;
}

// Returns the index of a body, or -1.
static int32_t choose(const twin *twin, const batch *batch, const silt_seeker *seeker, uint32_t mask)
{
    int32_t best = -1;
    double least = seeker->range;
    for (uint32_t i = 0; i < twin->count; i++) {
        const double away = distance(seeker->position, twin->defs[i].position);
        const bool doomed = i < batch->rules.health_count && batch->healths[i].health <= 0;
        if (away <= least && twin_sees(twin, i, mask) && twin->ids[i] != seeker->self && !doomed &&
            !is_hidden(twin, batch, seeker->position, twin->defs[i].position))
            best = (int32_t)i, least = away;
    }
    return best;
}

// Positions are compared to 1/256 px, so any target within that distance of the best one is accepted.
static int32_t accept(const twin *twin, const silt_seeker *seeker, int32_t best, silt_body target)
{
    uint32_t index = 0;
    while (index < twin->count && twin->ids[index] != target)
        index++;
    cr_assert_lt(index, twin->count, "a seeker found nothing");
    NEAR(distance(seeker->position, twin->defs[index].position),
         distance(seeker->position, twin->defs[best].position), 0.01);
    return (int32_t)index;
}

static void compare_with_twin(const twin *twin, batch *batch)
{
    OK(silt_find_targets(twin->world, &batch->rules, batch->seekers, sizeof *batch->seekers, SEEKERS,
                         batch->targets));
    bool settled[SEEKERS] = {0};
    for (int priority = 0; priority < 3; priority++) {
        for (int i = 0; i < SEEKERS; i++) {
            const int32_t best =
                settled[i] ? -1 : choose(twin, batch, &batch->seekers[i], batch->rules.masks[priority]);
            if (best >= 0)
                batch->healths[accept(twin, &batch->seekers[i], best, batch->targets[i])].health -=
                    batch->seekers[i].damage;
            settled[i] |= best >= 0;
        }
    }
    for (int i = 0; i < SEEKERS; i++)
        cr_assert_eq(batch->targets[i] != 0, settled[i]);
}

Test(targets, batches_choose_as_brute_force_does_by_priority_sight_and_health)
{
    for (uint64_t seed = 0; seed < TWIN_SEEDS; seed++) {
        twin *twin = twin_create(seed);
        const uint64_t hash = silt_world_hash(twin->world);
        for (uint32_t variant = 0; variant < 6; variant++) {
            batch batch;
            fill_batch(twin, &batch);
            batch.rules.stops = variant % 3;
            batch.rules.healths = batch.healths;
            batch.rules.health_count = variant < 3 ? 0 : twin->count - 20;
            compare_with_twin(twin, &batch);
        }
        cr_assert_eq(silt_world_hash(twin->world), hash);
        twin_destroy(twin);
    }
}

Test(targets, seekers_behind_long_walls_find_what_shows_through_the_gaps)
{
    for (uint64_t seed = 0; seed < TWIN_SEEDS; seed++) {
        twin *twin = twin_create(seed);
        for (int32_t at = 40; at < TWIN_SIZE; at += 60) {
            paint(twin->world, SILT_STONE, twin->rect.x + at, twin->rect.y, 1 + at % 7, TWIN_SIZE);
            paint(twin->world, SILT_STONE, twin->rect.x, twin->rect.y + at, TWIN_SIZE, 1);
        }
        sprinkle(twin->world, SILT_AIR, twin->rect, 0.05F);
        batch batch;
        fill_batch(twin, &batch);
        for (int i = 0; i < SEEKERS; i++)
            batch.seekers[i].range = 400;
        batch.rules.stops = SILT_STOP_OPAQUE;
        batch.rules.healths = batch.healths;
        batch.rules.health_count = twin->count;
        compare_with_twin(twin, &batch);
        twin_destroy(twin);
    }
}

Test(targets, a_single_query_agrees_with_the_batch)
{
    for (uint64_t seed = 0; seed < TWIN_SEEDS; seed++) {
        twin *twin = twin_create(seed);
        batch batch;
        fill_batch(twin, &batch);
        batch.rules.masks[2] = 0;
        compare_with_twin(twin, &batch);
        for (int i = 0; i < SEEKERS; i++) {
            const silt_seeker *seeker = &batch.seekers[i];
            silt_body nearest;
            OK(silt_query_nearest(twin->world, seeker->position, seeker->range, 1, seeker->self, &nearest));
            cr_assert_eq(nearest, batch.targets[i]);
        }
        twin_destroy(twin);
    }
}

Test(targets, a_thousand_seekers_at_one_point_share_a_thousand_targets_at_another)
{
    enum {
        CROWD = 1000
    };
    static silt_seeker seekers[CROWD + 1];
    static silt_health healths[CROWD];
    static silt_body targets[CROWD + 1];
    silt_world *world = new_world(200, 200);
    for (int i = 0; i <= CROWD; i++)
        seekers[i] = (silt_seeker){.position = {20, 100}, .range = 80, .damage = 5};
    for (int i = 0; i < CROWD; i++)
        healths[i] = (silt_health){add(world, ball(100, 100, 2)), 5, 0};
    silt_targeting rules;
    silt_targeting_init(&rules, sizeof rules, 1);
    rules.healths = healths;
    rules.health_count = CROWD;
    OK(silt_find_targets(world, &rules, seekers, sizeof *seekers, CROWD + 1, targets));
    for (int i = 0; i < CROWD; i++)
        cr_assert_eq(targets[i], healths[i].body);
    cr_assert_eq(targets[CROWD], 0);
    silt_world_destroy(world);
}
