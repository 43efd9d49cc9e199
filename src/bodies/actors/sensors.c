// Finding which bodies overlap which sensors, and reporting what has changed since the last step.
//
// Overlaps are kept by visitor, and a step finds them again only for the slots in the dirty list. That list
// holds every slot whose overlaps may have changed:
//   - those that were edited, and the bodies near a sensor that was;
//   - the awake bodies near a sensor, and the bodies near an awake sensor;
//   - those that had such an overlap in the last step, since they may have lost it.
// Listing more slots changes no result, so the list need not be part of the state.
#include "bodies/actors/sensors.h"

#include "bodies/query/shape_distance.h"
#include "bodies/store/box_search.h"
#include "bodies/store/records.h"

enum {
    VISITORS_PER_BLOCK = 64 // each costs a query, so this many are worth a dispatch
};

// Listing the slots

static const body *sensor_in(const bodies *bodies, uint32_t slot)
{
    const bool is_sensor = slot_set(bodies, slot) != SET_NONE && bodies_at(bodies, slot)->flags & BODY_SENSOR;
    return is_sensor ? bodies_at(bodies, slot) : NULL;
}

// New entries go to the front of the list, so this loop does not meet them. None of them is a sensor.
static void mark_visitors_of_listed_sensors(bodies *bodies)
{
    for (uint32_t slot = dirty_list_first(&bodies->dirty, DIRTY_SINCE_SENSING); slot != NO_SLOT;
         slot = dirty_list_next(&bodies->dirty, DIRTY_SINCE_SENSING, slot)) {
        const body *sensor = sensor_in(bodies, slot);
        for (set_name set = 0; sensor && set < SET_PROJECTILES; set++)
            sl_bodies_mark_visitors(bodies, set, sensor);
    }
}

// Searches from the resting sensors if they are fewer than the awake bodies, and otherwise lists all of
// those.
static void mark_awake_visitors(bodies *bodies)
{
    const body_set *awake = &bodies->sets[SET_AWAKE];
    if (bodies->sets[SET_ASLEEP].sensors + bodies->sets[SET_STATIC].sensors == 0)
        return;
    if (bodies->components.detectors.count >= awake->living) {
        for (uint32_t i = 0; i < awake->bodies.count; i++)
            dirty_list_add(&bodies->dirty, DIRTY_SINCE_SENSING, awake->bodies.at[i].slot);
        return;
    }
    for (uint32_t i = 0; i < bodies->components.detectors.count; i++) {
        const body *sensor = sensor_in(bodies, bodies->components.detectors.at[i].slot);
        if (sensor && bodies_set_of(bodies, sensor->slot) != SET_AWAKE)
            sl_bodies_mark_visitors(bodies, SET_AWAKE, sensor);
    }
}

static bool list_slots(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    mark_visitors_of_listed_sensors(bodies);
    mark_awake_visitors(bodies);
    stepper->listed.count = 0;
    for (uint32_t slot = dirty_list_first(&bodies->dirty, DIRTY_SINCE_SENSING); slot != NO_SLOT;
         slot = dirty_list_next(&bodies->dirty, DIRTY_SINCE_SENSING, slot))
        if (slot < bodies->places.count && !ARRAY_PUSH(bodies->heap, stepper->listed, slot))
            return false;
    return true;
}

static void clear_list(bodies *bodies)
{
    while (dirty_list_first(&bodies->dirty, DIRTY_SINCE_SENSING) != NO_SLOT)
        dirty_list_pop(&bodies->dirty, DIRTY_SINCE_SENSING);
}

// Finding their overlaps

typedef struct sensor_query {
    const bodies *bodies;
    const body *visitor;
    overlap_array *found;
} sensor_query;

static bool precedes(const void *a, const void *b)
{
    return overlap_precedes(a, b);
}

// At least one of the two is a shape.
static bool pixels_overlap(const bodies *bodies, const body *a, const body *b)
{
    const body *shaped = a->flags & BODY_SHAPE ? a : b, *other = shaped == a ? b : a;
    const pose first = pose_of(bodies, shaped);
    if (!(other->flags & BODY_SHAPE))
        return sl_shape_overlaps_circle(&first, other->at, other->radius);
    const pose second = pose_of(bodies, other);
    return sl_shapes_overlap(&first, &second);
}

static bool add_overlap(void *context, const body *sensor)
{
    const sensor_query *sensor_query = context;
    const bodies *bodies = sensor_query->bodies;
    const body *visitor = sensor_query->visitor;
    if (!(sensor->flags & BODY_SENSOR))
        return true;
    const vec offset = position_sub(visitor->at, sensor->at);
    if (!(visitor->category & bodies->surfaces.at[sensor->slot].mask) ||
        vec_dot(offset, offset) >= square(sensor->radius + visitor->radius))
        return true;
    if ((sensor->flags | visitor->flags) & BODY_SHAPE && !pixels_overlap(bodies, sensor, visitor))
        return true;
    return ARRAY_PUSH(bodies->heap, *sensor_query->found,
                      (overlap){bodies_id(bodies, sensor->slot), bodies_id(bodies, visitor->slot),
                                bodies->cold.at[sensor->slot].user_data,
                                bodies->cold.at[visitor->slot].user_data, visitor->at});
}

static void sense_block(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const bodies *bodies = stepper->bodies;
    const span own = block_span(block, VISITORS_PER_BLOCK, stepper->listed.count);
    overlap_array *found = &stepper->block_outputs.at[block].overlaps;
    for (uint32_t i = own.first; i < own.end; i++) {
        const uint32_t slot = stepper->listed.at[i], first = found->count;
        if (slot_set(bodies, slot) == SET_NONE || bodies_at(bodies, slot)->flags & BODY_INTANGIBLE)
            continue;
        const body *visitor = bodies_at(bodies, slot);
        for (set_name set = 0; set < SET_PROJECTILES; set++)
            if (bodies->sets[set].sensors > 0)
                sl_set_visit(&bodies->sets[set], 0, box_around(visitor->at, visitor->radius), add_overlap,
                             &(sensor_query){bodies, visitor, found});
        if (found->count > first + 1)
            sl_sort_in_place(found->at + first, sizeof *found->at, found->count - first, precedes);
    }
}

// Reporting and storing them

static void report_overlap(bodies *bodies, uint32_t kind, const overlap *overlap)
{
    const uint32_t visitor = bodies_slot(bodies, overlap->visitor);
    const position at = visitor == NO_SLOT ? overlap->at : bodies_at(bodies, visitor)->at;
    (void)ARRAY_PUSH(bodies->heap, bodies->events,
                     (silt_event){.kind = kind,
                                  .body = overlap->sensor,
                                  .other = overlap->visitor,
                                  .user_data = overlap->sensor_data,
                                  .other_user_data = overlap->visitor_data,
                                  .point = position_to_point(at)});
}

// Both runs are sorted, so one pass over them finds the overlaps that began and those that ended.
static void report_changes(bodies *bodies, span old, const overlap *found, span now)
{
    const overlap *before = bodies->components.overlaps.at;
    while (old.first < old.end || now.first < now.end) {
        if (now.first == now.end ||
            (old.first < old.end && overlap_precedes(&before[old.first], &found[now.first]))) {
            report_overlap(bodies, SILT_EVENT_SENSOR_LEFT, &before[old.first++]);
        } else if (old.first == old.end || overlap_precedes(&found[now.first], &before[old.first])) {
            report_overlap(bodies, SILT_EVENT_SENSOR_ENTERED, &found[now.first++]);
        } else {
            old.first++;
            now.first++;
        }
    }
}

// Replaces a slot's overlaps with the run `now` of `found`.
static void replace_overlaps(bodies *bodies, uint32_t slot, const overlap *found, span now)
{
    components *components = &bodies->components;
    const uint32_t count = now.end - now.first;
    const overlap_list *old = TABLE_FIND(components->overlap_lists, slot);
    if (!old && count == 0)
        return;
    report_changes(bodies, old ? (span){old->first, old->first + old->count} : (span){0, 0}, found, now);
    bodies_mark_record_dirty(bodies, slot);
    if (count == 0) {
        TABLE_REMOVE(components->overlap_lists, slot);
        return;
    }
    overlap_list *list = TABLE_INSERT(components->overlap_lists, &(overlap_list){.slot = slot});
    if (count > list->count) {
        list->first = components->overlaps.count;
        components->overlaps.count += count;
    }
    list->count = count;
    memcpy(&components->overlaps.at[list->first], &found[now.first], count * sizeof *found);
}

// Returns true if a slot must stay in the list: it is an awake sensor, or one side of an overlap is awake.
static bool stays_listed(const bodies *bodies, uint32_t slot, const overlap *found, span now)
{
    if (slot_set(bodies, slot) == SET_AWAKE)
        return now.first < now.end || sensor_in(bodies, slot);
    for (uint32_t i = now.first; i < now.end; i++)
        if (bodies_set_of(bodies, (uint32_t)found[i].sensor) == SET_AWAKE)
            return true;
    return false;
}

static void store_block(stepper *stepper, uint32_t block)
{
    bodies *bodies = stepper->bodies;
    const span own = block_span(block, VISITORS_PER_BLOCK, stepper->listed.count);
    const overlap_array *found = &stepper->block_outputs.at[block].overlaps;
    span now = {0, 0};
    for (uint32_t i = own.first; i < own.end; i++, now.first = now.end) {
        const uint32_t slot = stepper->listed.at[i];
        while (now.end < found->count && (uint32_t)found->at[now.end].visitor == slot)
            now.end++;
        replace_overlaps(bodies, slot, found->at, now);
        if (stays_listed(bodies, slot, found->at, now))
            dirty_list_add(&bodies->dirty, DIRTY_SINCE_SENSING, slot);
    }
}

static bool make_room(const stepper *stepper, uint32_t blocks)
{
    bodies *bodies = stepper->bodies;
    components *components = &bodies->components;
    size_t found = 0;
    for (uint32_t block = 0; block < blocks; block++)
        found += stepper->block_outputs.at[block].overlaps.count;
    const uint32_t lists = found < stepper->listed.count ? (uint32_t)found : stepper->listed.count;
    return TABLE_RESERVE(bodies->heap, components->overlap_lists, lists, bodies->places.count) &&
           sl_table_reserve_pool(TABLE_VIEW(components->overlap_lists), ARRAY_VIEW(components->overlaps),
                                 bodies->heap, found);
}

// The step's events are later sorted by kind and sensor, which keeps this order among the rest.
static bool visitor_precedes(const void *a, const void *b)
{
    return ((const silt_event *)a)->other < ((const silt_event *)b)->other;
}

void sl_update_sensors(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    uint32_t sensors = 0;
    for (set_name set = 0; set < SET_PROJECTILES; set++)
        sensors += bodies->sets[set].sensors;
    if (sensors + bodies->components.overlap_lists.count == 0) {
        clear_list(bodies);
        stepper->listed.count = 0;
        return;
    }
    if (!list_slots(stepper))
        return;
    const uint32_t blocks = divide_up(stepper->listed.count, VISITORS_PER_BLOCK);
    if (!sl_reset_block_outputs(stepper, blocks))
        return;
    sl_jobs_run(bodies->jobs, "bodies.sense", sense_block, stepper, blocks);
    if (bodies->heap->refused || !make_room(stepper, blocks))
        return; // overlaps that are cut short would report bodies as having left

    clear_list(bodies);
    const uint32_t first_event = bodies->events.count;
    for (uint32_t block = 0; block < blocks; block++)
        store_block(stepper, block);
    if (bodies->events.count > first_event)
        sl_sort_in_place(&bodies->events.at[first_event], sizeof(silt_event),
                         bodies->events.count - first_event, visitor_precedes);
}
