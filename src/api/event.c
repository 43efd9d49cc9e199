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

static silt_status check_index(const event_array *recorded, uint32_t index)
{
    if (index >= recorded->count)
        return FAIL(SILT_ERROR_ARGUMENT, "index is %u, and the last step had %u events", index,
                    recorded->count);
    return SILT_OK;
}

silt_status silt_event_get(const silt_world *world, uint32_t index, silt_event *event, size_t size)
{
    REQUIRE(world);
    REQUIRE(event);
    const event_array *recorded = &world->bodies.events;
    TRY(check_index(recorded, index));
    sl_record_out(event, size, 0, &recorded->at[index], sizeof *recorded->at);
    return SILT_OK;
}

silt_status silt_event_get_blast_hits(const silt_world *world, uint32_t index, silt_blast_hit *hits,
                                      size_t stride, uint32_t capacity, uint32_t *count)
{
    REQUIRE(world);
    const event_array *recorded = &world->bodies.events;
    TRY(check_index(recorded, index));
    const silt_event *event = &recorded->at[index];
    if (event->kind != SILT_EVENT_BLAST)
        return FAIL(SILT_ERROR_ARGUMENT, "the event at index %u is of the kind %s, and not a blast", index,
                    silt_event_name(event->kind));
    const silt_blast_hit *found =
        event->reached > 0 ? sl_blast_log_hits(&world->coupling.blast_log, recorded, index) : NULL;
    return sl_records_out(hits, stride, capacity, count, found, sizeof *found, event->reached);
}

silt_status silt_reactions_set_recording(silt_world *world, bool recording)
{
    REQUIRE(world);
    world->terrain.reaction_log.recording = recording;
    if (!recording)
        sl_reaction_log_free(&world->terrain.reaction_log, &world->heap);
    return SILT_OK;
}

silt_status silt_reactions_tally(const silt_world *world, silt_rect rect, silt_reaction_tally *tallies,
                                 size_t stride, uint32_t capacity, uint32_t *count)
{
    ENTER(world);
    REQUIRE(count);
    TRY(sl_check_rect(rect));
    const reaction_log *log = &world->terrain.reaction_log;
    silt_reaction_tally tally;
    *count = 0;
    for (uint32_t cursor = 0; sl_reaction_log_next(log, box_from_rect(rect), &cursor, &tally);)
        ++*count;
    TRY(sl_check_buffer(tallies, stride, capacity, *count));
    for (uint32_t cursor = 0, i = 0; sl_reaction_log_next(log, box_from_rect(rect), &cursor, &tally); i++)
        sl_record_out(tallies, stride, i, &tally, sizeof tally);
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
        [SILT_EVENT_BLAST] = "blast",
        [SILT_EVENT_TOUCH_BEGAN] = "touch_began",
        [SILT_EVENT_TOUCH_ENDED] = "touch_ended",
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
