// The public functions of event.h.
#include "api/arguments.h"
#include "world/motion.h"

silt_status silt_events_get_all(const silt_world *world, silt_event *events, size_t stride, uint32_t capacity,
                                uint32_t *count)
{
    REQUIRE(world);
    const event_array *recorded = &world->bodies.events;
    return sl_records_out(events, stride, capacity, count, recorded->at, sizeof *recorded->at,
                          recorded->count);
}

uint32_t silt_event_count(const silt_world *world)
{
    return world ? world->bodies.events.count : 0;
}

silt_status silt_event_get(const silt_world *world, uint32_t index, silt_event *event, size_t size)
{
    REQUIRE(world);
    REQUIRE(event);
    const event_array *recorded = &world->bodies.events;
    if (index >= recorded->count)
        return FAIL(SILT_ERROR_ARGUMENT, "index is %u, and the last step had %u events", index,
                    recorded->count);
    sl_record_out(event, size, 0, &recorded->at[index], sizeof *recorded->at);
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
        [SILT_EVENT_SPLIT] = "split",
        [SILT_EVENT_DESTROYED] = "destroyed",
        [SILT_EVENT_DETACHED] = "detached",
        [SILT_EVENT_REJOINED] = "rejoined",
        [SILT_EVENT_PIECE_STUCK] = "piece_stuck",
    };
    return kind < SILT_EVENT_KIND_COUNT ? NAMES[kind] : NULL;
}

uint32_t silt_world_motion(const silt_world *world, uint32_t mask)
{
    if (!world)
        return 0;
    STANDARD_FLOATS;
    return sl_world_motion(world, mask);
}

bool silt_world_at_rest(const silt_world *world)
{
    return silt_world_motion(world, SILT_ALL_CATEGORIES) == 0;
}
