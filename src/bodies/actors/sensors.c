// Each step lists the bodies that overlap each sensor, and reports how that list differs from the last one.
#include "bodies/actors/sensors.h"

#include "bodies/query/overlap.h"
#include "bodies/query/shape_distance.h"

enum {
    DETECTORS_PER_BLOCK = 64 // each costs a query, so this many are worth a dispatch
};

typedef struct sensor_query {
    const bodies *bodies;
    const body *sensor;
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

static bool add_overlap(void *context, const body *visitor)
{
    const sensor_query *sensor_query = context;
    const bodies *bodies = sensor_query->bodies;
    const body *sensor = sensor_query->sensor;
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
    const span own = block_span(block, DETECTORS_PER_BLOCK, bodies->components.detectors.count);
    overlap_array *found = &stepper->block_outputs.at[block].overlaps;
    for (uint32_t i = own.first; i < own.end; i++) {
        const body *sensor = bodies_at(bodies, bodies->components.detectors.at[i].slot);
        if (!(sensor->flags & BODY_SENSOR))
            continue;
        const uint32_t first = found->count;
        sl_bodies_visit(bodies, box_around(sensor->at, sensor->radius), add_overlap,
                        &(sensor_query){bodies, sensor, found});
        if (found->count > first)
            sl_sort_in_place(found->at + first, sizeof *found->at, found->count - first, precedes);
    }
}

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

// Both lists are sorted, so one pass over them finds the overlaps that began and those that ended.
static void report_changes(bodies *bodies, const overlap_array *before, const overlap_array *now)
{
    uint32_t old = 0, current = 0;
    while (old < before->count && current < now->count) {
        if (overlap_precedes(&before->at[old], &now->at[current])) {
            report_overlap(bodies, SILT_EVENT_SENSOR_LEFT, &before->at[old++]);
        } else if (overlap_precedes(&now->at[current], &before->at[old])) {
            report_overlap(bodies, SILT_EVENT_SENSOR_ENTERED, &now->at[current++]);
        } else {
            old++;
            current++;
        }
    }
    for (; old < before->count; old++)
        report_overlap(bodies, SILT_EVENT_SENSOR_LEFT, &before->at[old]);
    for (; current < now->count; current++)
        report_overlap(bodies, SILT_EVENT_SENSOR_ENTERED, &now->at[current]);
}

void sl_update_sensors(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    const uint32_t blocks = divide_up(bodies->components.detectors.count, DETECTORS_PER_BLOCK);
    if (blocks + bodies->components.overlaps.count == 0 || !sl_reset_block_outputs(stepper, blocks))
        return;
    sl_jobs_run(bodies->jobs, "bodies.sense", sense_block, stepper, blocks);
    if (bodies->heap->refused)
        return; // a list that is cut short would report bodies as having left
    overlap_array *now = &stepper->spare_overlaps;
    now->count = 0;
    for (uint32_t block = 0; block < blocks; block++) {
        const overlap_array *found = &stepper->block_outputs.at[block].overlaps;
        for (uint32_t i = 0; i < found->count; i++)
            if (!ARRAY_PUSH(bodies->heap, *now, found->at[i]))
                return;
    }
    report_changes(bodies, &bodies->components.overlaps, now);
    SWAP(bodies->components.overlaps, *now);
}
