// The public functions of event.h.
#include "base/abi.h"
#include "world/world.h"

silt_status silt_events_get_all(const silt_world *world, silt_event *events, size_t stride, uint32_t capacity,
                                uint32_t *count)
{
    REQUIRE(world);
    const event_array *known = &world->bodies.events;
    return sl_records_out(events, stride, capacity, count, known->at, sizeof *known->at, known->count);
}

uint32_t silt_event_count(const silt_world *world)
{
    return world ? world->bodies.events.count : 0;
}

silt_status silt_event_get(const silt_world *world, uint32_t index, silt_event *event, size_t size)
{
    REQUIRE(world);
    REQUIRE(event);
    const event_array *known = &world->bodies.events;
    if (index >= known->count)
        return FAIL(SILT_ERROR_ARGUMENT, "index is %u, and the last step had %u events", index, known->count);
    sl_record_out(event, size, 0, &known->at[index], sizeof *known->at);
    return SILT_OK;
}

const char *silt_event_name(uint32_t kind)
{
    static const char *const NAMES[SILT_EVENT_KIND_COUNT] = {
        [SILT_EVENT_HIT] = "hit",
        [SILT_EVENT_SENSOR_ENTERED] = "sensor_entered",
        [SILT_EVENT_SENSOR_LEFT] = "sensor_left",
        [SILT_EVENT_WORLD_LEFT] = "world_left",
        [SILT_EVENT_EXPIRED] = "expired",
        [SILT_EVENT_JOINT_BROKEN] = "joint_broken",
        [SILT_EVENT_LIQUID_ENTERED] = "liquid_entered",
        [SILT_EVENT_LIQUID_LEFT] = "liquid_left",
    };
    return kind < SILT_EVENT_KIND_COUNT ? NAMES[kind] : NULL;
}

static bool any_body_moves(const body_set *set, uint32_t mask, uint32_t steps)
{
    for (uint32_t i = 0; i < set->bodies.count; i++) {
        const body *body = &set->bodies.at[i];
        if (!(body->flags & BODY_REMOVED) && body->category & mask && body->still_steps < steps)
            return true;
    }
    return false;
}

static bool any_particle_moves(const particles *particles, uint32_t steps)
{
    for (uint32_t i = 0; i < particles->payloads.count; i++)
        if (particles->payloads.at[i].pixels > 0 && particles->payloads.at[i].rest_steps < steps)
            return true;
    return false;
}

uint32_t silt_world_motion(const silt_world *world, uint32_t mask)
{
    if (!world)
        return 0;
    STANDARD_FLOATS;
    const uint32_t steps = sl_steps_to_sleep(world->config.step_seconds);
    return (any_body_moves(&world->bodies.sets[SET_AWAKE], mask, steps) ? SILT_MOVING_BODIES : 0) |
           (any_body_moves(&world->bodies.sets[SET_PROJECTILES], mask, steps) ? SILT_MOVING_PROJECTILES : 0) |
           (any_particle_moves(&world->particles, min_u(steps, MAX_REST_STEPS)) ? SILT_MOVING_PARTICLES : 0) |
           (world->terrain.lists[LIST_AWAKE] ? SILT_MOVING_PIXELS : 0);
}

bool silt_world_at_rest(const silt_world *world)
{
    return silt_world_motion(world, SILT_ALL_CATEGORIES) == 0;
}
