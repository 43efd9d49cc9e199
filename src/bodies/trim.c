// Watches the load of the steps, and shrinks or frees what has become too large. The slots and the joints
// keep their memory, because their generations are what keeps a stale id from naming something new.
#include "bodies/trim.h"

#include "bodies/solver/stepper.h"

enum {
    TRIM_PERIOD = 32 // steps; a load that returns more often than this keeps its memory
};

// Returns the number of things that the last step worked on.
static uint32_t step_load(const bodies *bodies)
{
    const body_set *awake = &bodies->sets[SET_AWAKE];
    return awake->living + (awake->living > 0 ? awake->contact_cache.count : 0) +
           bodies->sets[SET_PROJECTILES].living + bodies->events.count + bodies->stepper->listed.count;
}

static void free_working_memory(bodies *bodies)
{
    sl_stepper_free(bodies->stepper, bodies->heap);
    ARRAY_FREE(bodies->heap, bodies->events);
    ARRAY_FREE(bodies->heap, bodies->spare_events);
    ARRAY_FREE(bodies->heap, bodies->event_order);
}

static void trim_sets(bodies *bodies)
{
    const body_set *asleep = &bodies->sets[SET_ASLEEP];
    for (set_name name = SET_COUNT; name-- > 0;) {
        body_set *set = &bodies->sets[name];
        if (set->living == 0)
            set->contact_cache.count = 0;
        // The awake set keeps room for every sleeper.
        const uint32_t count = set->bodies.count + (name == SET_AWAKE ? asleep->living : 0);
        const uint32_t contacts =
            set->contact_cache.count + (name == SET_AWAKE ? asleep->contact_cache.count : 0);
        if (is_oversized(set->bodies.capacity, count))
            sl_set_shrink(set, bodies->heap, count + count / 2);
        if (is_oversized(set->contact_cache.capacity, (size_t)contacts + count))
            ARRAY_SHRINK(bodies->heap, set->contact_cache, (size_t)contacts + count + 1);
    }
}

static void trim_array(heap *heap, table array)
{
    if (is_oversized(*array.capacity, *array.count))
        sl_array_shrink(heap, array.at, array.capacity, array.record_size, 2 * (size_t)*array.count + 1);
}

static void trim_components(components *components, heap *heap)
{
    if (components->routes.count == 0)
        components->route_points.count = 0;
    if (components->overlap_lists.count == 0)
        components->overlaps.count = 0;
    trim_array(heap, ARRAY_VIEW(components->walkers));
    trim_array(heap, ARRAY_VIEW(components->routes));
    trim_array(heap, ARRAY_VIEW(components->route_points));
    trim_array(heap, ARRAY_VIEW(components->detectors));
    trim_array(heap, ARRAY_VIEW(components->overlap_lists));
    trim_array(heap, ARRAY_VIEW(components->overlaps));
}

void sl_bodies_trim(bodies *bodies)
{
    load_history *load = &bodies->load;
    load->recent_peak = max_u(load->recent_peak, step_load(bodies));
    load->peak = max_u(load->peak, load->recent_peak);
    if (++load->steps < TRIM_PERIOD)
        return;
    if (is_oversized(load->peak, load->recent_peak)) {
        free_working_memory(bodies);
        load->peak = 0;
    }
    load->steps = load->recent_peak = 0;
    trim_sets(bodies);
    trim_components(&bodies->components, bodies->heap);
}
