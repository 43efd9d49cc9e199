// Listing the components for a file, and loading them from one.
#include "bodies/store/component_lists.h"

#include "base/error.h"

static const components *components_of(const void *owner)
{
    return &((const bodies *)owner)->components;
}

static uint32_t slot_count(const void *owner)
{
    return ((const bodies *)owner)->places.count;
}

uint32_t sl_count_walkers(const void *owner)
{
    return components_of(owner)->walkers.count;
}

void sl_list_walkers(const void *owner, void *records)
{
    walker *next = records;
    for (uint32_t slot = 0; slot < slot_count(owner); slot++) {
        const walker *found = TABLE_FIND(components_of(owner)->walkers, slot);
        if (found)
            *next++ = *found;
    }
}

uint32_t sl_count_detectors(const void *owner)
{
    return components_of(owner)->detectors.count;
}

void sl_list_detectors(const void *owner, void *records)
{
    detector *next = records;
    for (uint32_t slot = 0; slot < slot_count(owner); slot++) {
        const detector *found = TABLE_FIND(components_of(owner)->detectors, slot);
        if (found)
            *next++ = *found;
    }
}

uint32_t sl_count_routes(const void *owner)
{
    return components_of(owner)->routes.count;
}

void sl_list_routes(const void *owner, void *records)
{
    route *next = records;
    for (uint32_t slot = 0, points = 0; slot < slot_count(owner); slot++) {
        const route *found = TABLE_FIND(components_of(owner)->routes, slot);
        if (!found)
            continue;
        *next = *found;
        next++->first = points;
        points += found->count;
    }
}

uint32_t sl_count_route_points(const void *owner)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < components_of(owner)->routes.count; i++)
        count += components_of(owner)->routes.at[i].count;
    return count;
}

void sl_list_route_points(const void *owner, void *records)
{
    position *next = records;
    for (uint32_t slot = 0; slot < slot_count(owner); slot++) {
        const route *route = TABLE_FIND(components_of(owner)->routes, slot);
        for (uint32_t i = 0; route && i < route->count; i++)
            *next++ = components_of(owner)->route_points.at[route->first + i];
    }
}

uint32_t sl_count_overlaps(const void *owner)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < components_of(owner)->overlap_lists.count; i++)
        count += components_of(owner)->overlap_lists.at[i].count;
    return count;
}

static bool precedes(const void *a, const void *b)
{
    return overlap_precedes(a, b);
}

void sl_list_overlaps(const void *owner, void *records)
{
    const components *components = components_of(owner);
    overlap *overlaps = records;
    uint32_t count = 0;
    for (uint32_t i = 0; i < components->overlap_lists.count; i++) {
        const overlap_list list = components->overlap_lists.at[i];
        for (uint32_t item = list.first; item < list.first + list.count; item++)
            overlaps[count++] = components->overlaps.at[item];
    }
    sl_sort_in_place(overlaps, sizeof *overlaps, count, precedes);
}

uint32_t sl_count_joints(const void *owner)
{
    return components_of(owner)->joints.count;
}

void sl_list_joints(const void *owner, void *records)
{
    for (uint32_t i = 0; i < sl_count_joints(owner); i++)
        ((joint *)records)[i] = components_of(owner)->joints.at[i];
}

// Loading

static silt_status fail_order(void)
{
    return FAIL(SILT_ERROR_FORMAT, "its walkers, routes or sensors are out of order, or belong to no body");
}

static silt_status load_table(bodies *bodies, slot_table table, record_list list)
{
    if (!sl_table_reserve(table, bodies->heap, list.count, bodies->places.count))
        return FAIL_MEMORY();
    for (uint32_t i = 0, min = 0; i < list.count; i++) {
        const char *record = (const char *)list.at + i * table.records.record_size;
        uint32_t slot;
        memcpy(&slot, record, sizeof slot);
        if (slot < min || slot >= bodies->places.count)
            return fail_order();
        sl_table_insert(table, record);
        min = slot + 1;
    }
    return SILT_OK;
}

// Groups the overlaps by their visitors with a counting sort, which keeps each visitor's in order.
static silt_status load_overlaps(bodies *bodies, const overlap *overlaps, uint32_t count)
{
    components *components = &bodies->components;
    if (!TABLE_RESERVE(bodies->heap, components->overlap_lists, count, bodies->places.count) ||
        !ARRAY_RESIZE(bodies->heap, components->overlaps, count))
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = (uint32_t)overlaps[i].visitor;
        if (slot >= bodies->places.count || (i > 0 && !overlap_precedes(&overlaps[i - 1], &overlaps[i])))
            return fail_order();
        TABLE_INSERT(components->overlap_lists, &(overlap_list){.slot = slot})->count++;
    }
    for (uint32_t i = 0, end = 0; i < components->overlap_lists.count; i++) {
        end += components->overlap_lists.at[i].count;
        components->overlap_lists.at[i].first = end;
    }
    for (uint32_t i = count; i-- > 0;) {
        const uint32_t link = components->overlap_lists.indices.at[(uint32_t)overlaps[i].visitor];
        components->overlaps.at[--components->overlap_lists.at[link - 1].first] = overlaps[i];
    }
    return SILT_OK;
}

silt_status sl_load_components(bodies *bodies, const component_lists *lists)
{
    components *components = &bodies->components;
    if (!joints_reserve(components, bodies->heap, lists->joints.count) ||
        !ARRAY_RESIZE(bodies->heap, components->route_points, lists->route_points.count))
        return FAIL_MEMORY();
    components->joints.count = lists->joints.count;
    for (uint32_t i = 0; i < lists->joints.count; i++) {
        components->joints.at[i] = ((const joint *)lists->joints.at)[i];
        joint_mark_dirty(components, i);
    }
    for (uint32_t i = 0; i < lists->route_points.count; i++)
        components->route_points.at[i] = ((const position *)lists->route_points.at)[i];
    TRY(load_table(bodies, TABLE_VIEW(components->walkers), lists->walkers));
    TRY(load_table(bodies, TABLE_VIEW(components->routes), lists->routes));
    TRY(load_table(bodies, TABLE_VIEW(components->detectors), lists->detectors));
    return load_overlaps(bodies, lists->overlaps.at, lists->overlaps.count);
}
