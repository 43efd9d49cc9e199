// A frozen body is a sleeper that keeps its velocity, so it costs a step nothing and whatever would wake a
// sleeper wakes it. It is then frozen again before it can move, unless an active body has come to it. It is
// told from other sleepers by having been still for no steps at all.
//
// Bodies that are near each other or joined freeze and thaw together. Otherwise a pile across a border would
// lose its support, and a vehicle would be held back by its last wheel.
#include "bodies/freezing.h"

#include "bodies/solver/sleep.h"
#include "bodies/store/box_search.h"
#include "terrain/active.h"

// In px. Two bodies are near if the gap between them is less than this plus their motion in a step. That
// motion counts only up to the second, which bounds the search.
static const float NEAR_GAP = 2, MAX_TRAVEL = 8;

static bool is_in_region(const bodies *bodies, const body *body)
{
    return terrain_is_active(bodies->terrain, box_around(body->at, body->radius));
}

bool sl_body_is_frozen(const bodies *bodies, const body *body)
{
    if (!terrain_has_active_regions(bodies->terrain))
        return false;
    if (body->flags & BODY_PROJECTILE)
        return !is_in_region(bodies, body);
    return body->still_steps == 0 && bodies_set_of(bodies, body->slot) == SET_ASLEEP;
}

// Freezing

typedef enum verdict {
    STAYS_AWAKE,
    UNDECIDED,
    IN_GROUP
} verdict;

// A flood through the bodies outside the regions, which ends early if it meets one that stays awake.
typedef struct flood {
    bodies *bodies;
    byte_array verdicts;   // by index in the awake set
    ARRAY(uint64_t) group; // slots
    const body *from;
    bool held, failed;
} flood;

static void reach(flood *flood, uint32_t slot)
{
    uint8_t *verdict = &flood->verdicts.at[bodies_index_of(flood->bodies, slot)];
    flood->held |= *verdict == STAYS_AWAKE;
    if (*verdict != UNDECIDED)
        return;
    *verdict = IN_GROUP;
    flood->failed |= !ARRAY_PUSH(flood->bodies->heap, flood->group, slot);
}

static float extent_of(const bodies *bodies, const body *body)
{
    return body->radius + min_f(vec_length(body->velocity) * bodies->config->step_seconds, MAX_TRAVEL);
}

static bool reach_if_near(void *context, const body *other)
{
    flood *flood = context;
    const bodies *bodies = flood->bodies;
    const float extents = extent_of(bodies, flood->from) + extent_of(bodies, other);
    if (vec_length(position_sub(other->at, flood->from->at)) < extents + NEAR_GAP &&
        bodies_collide(bodies, flood->from, other))
        reach(flood, other->slot);
    return !flood->held;
}

static void spread_from(flood *flood, uint32_t slot)
{
    const bodies *bodies = flood->bodies;
    const body *body = flood->from = bodies_at(bodies, slot);
    for (uint32_t link = bodies->cold.at[slot].joints; link != 0;) {
        const joint *joint = &bodies->components.joints.at[link - 1];
        const int end = joint->ends[0] != slot;
        const uint32_t other = joint->ends[!end];
        if (other != NO_SLOT && bodies_set_of(bodies, other) == SET_AWAKE)
            reach(flood, other);
        link = joint->next[end];
    }
    if (!(body->flags & BODY_SENSOR))
        sl_set_visit(&bodies->sets[SET_AWAKE], BODY_SENSOR,
                     box_around(body->at, extent_of(bodies, body) + MAX_TRAVEL + NEAR_GAP + 1), reach_if_near,
                     flood);
}

// The group becomes one ring of sleepers, in the order of its slots. False means no memory.
static bool freeze_group(flood *flood)
{
    bodies *bodies = flood->bodies;
    const uint64_t *slots = flood->group.at;
    const uint32_t count = flood->group.count;
    uint32_t cached_contacts = 0;
    for (uint32_t i = 0; i < count; i++)
        cached_contacts += bodies_at(bodies, (uint32_t)slots[i])->cached_count;
    if (!sl_reserve_sleepers(bodies, count, cached_contacts))
        return false;
    sl_sort_numbers(flood->group.at, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = (uint32_t)slots[i];
        body *body = bodies_at(bodies, slot);
        body->moved = (vec){0, 0};
        body->still_steps = 0;
        // A force is for one step, which this body misses. Forces must not add up until it thaws.
        cold_data *cold = &bodies->cold.at[slot];
        cold->force = (vec){0, 0};
        cold->torque = 0;
        cold->next = (uint32_t)slots[(i + 1) % count];
        sl_bodies_transfer(bodies, slot, SET_ASLEEP);
    }
    return true;
}

static void decide_group(flood *flood, uint32_t slot)
{
    flood->group.count = 0;
    flood->held = false;
    reach(flood, slot);
    for (uint32_t i = 0; i < flood->group.count && !flood->held; i++)
        spread_from(flood, (uint32_t)flood->group.at[i]);
    for (uint32_t i = 0; i < flood->group.count && flood->held; i++)
        flood->verdicts.at[bodies_index_of(flood->bodies, (uint32_t)flood->group.at[i])] = STAYS_AWAKE;
    flood->failed = flood->failed || (!flood->held && !freeze_group(flood));
}

bool sl_freeze_bodies(bodies *bodies)
{
    const body_set *awake = &bodies->sets[SET_AWAKE];
    const uint32_t count = awake->bodies.count;
    if (!terrain_has_active_regions(bodies->terrain) || count == 0)
        return true;
    flood flood = {.bodies = bodies};
    if (!ARRAY_RESIZE(bodies->heap, flood.verdicts, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const body *body = &awake->bodies.at[i];
        flood.verdicts.at[i] =
            body->flags & BODY_REMOVED || is_in_region(bodies, body) ? STAYS_AWAKE : UNDECIDED;
    }
    for (uint32_t i = 0; i < count && !flood.failed; i++)
        if (flood.verdicts.at[i] == UNDECIDED)
            decide_group(&flood, awake->bodies.at[i].slot);
    ARRAY_FREE(bodies->heap, flood.verdicts);
    ARRAY_FREE(bodies->heap, flood.group);
    sl_bodies_sort_if_stale(bodies);
    return !flood.failed;
}

// Thawing

static bool thaw_body(void *context, const body *body)
{
    if (body->still_steps == 0 && is_in_region(context, body))
        sl_bodies_wake(context, body->slot);
    return true;
}

void sl_thaw_bodies(bodies *bodies)
{
    const region_array *regions = &bodies->terrain->active_regions;
    const box world = tiles_of(bodies->terrain->bounds);
    for (uint32_t i = 0; i < max_u(regions->count, 1) && bodies->sets[SET_ASLEEP].living > 0; i++) {
        const box tiles = regions->count > 0 ? regions->at[i] : world;
        const box pixels = {tiles.x0 * TILE, tiles.y0 * TILE, tiles.x1 * TILE, tiles.y1 * TILE};
        // A region at the edge of the world also has the bodies beyond it.
        const int32_t margin = box_contains(box_grow(world, -1), tiles) ? 0 : GRID_OUTSIDE + 1;
        sl_set_visit(&bodies->sets[SET_ASLEEP], 0, box_grow(pixels, margin), thaw_body, bodies);
    }
    sl_bodies_sort_if_stale(bodies);
}
