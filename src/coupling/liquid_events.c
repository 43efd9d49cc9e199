// Reporting the bodies that enter or leave liquid.
//
// A body that moves looks for liquid in every step. One that rests does so only for LIQUID_CHECKS steps after
// something has changed near it. That count is part of the state, and the dirty list holds at least the
// bodies whose count is above 0.
#include "coupling/liquid_events.h"

#include "bodies/store/box_search.h"
#include "bodies/store/events.h"
#include "bodies/store/records.h"
#include "coupling/depth.h"

// A body is wet from when this fraction of its height is in liquid until none is, so that waves report
// nothing.
static const float WET_FRACTION = 0.25F;

enum {
    LOOKING_DISTANCE = 4 // px: sl_measure_depth looks no further beyond a body's rim
};

static bool alert_reporter(void *context, const body *body)
{
    bodies *bodies = context;
    if (body->flags & BODY_REPORTS_LIQUID) {
        TABLE_FIND(bodies->components.detectors, body->slot)->checks_left = LIQUID_CHECKS;
        bodies_mark_record_dirty(bodies, body->slot);
        dirty_list_add(&bodies->dirty, DIRTY_SINCE_LIQUID_CHECK, body->slot);
    }
    return true;
}

void sl_alert_reporters(bodies *bodies, box pixels)
{
    for (set_name set = SET_ASLEEP; set <= SET_STATIC && bodies->components.detectors.count > 0; set++)
        if (bodies->sets[set].living > 0)
            sl_set_visit(&bodies->sets[set], 0, box_grow(pixels, LOOKING_DISTANCE), alert_reporter, bodies);
}

static void alert_near_particles(const coupling *coupling)
{
    const particles *particles = coupling->particles;
    const int32_t size = BLOCK * 2 * particles->size;
    for (uint32_t i = 0; i < particles->pressure_cache.count; i++) {
        const cell at = key_block(particles->pressure_cache.at[i].key);
        if (particles->pressure_cache.at[i].wet != 0)
            sl_alert_reporters(coupling->bodies,
                               (box){at.x * size, at.y * size, (at.x + 1) * size, (at.y + 1) * size});
    }
}

static void look_for_liquid(const coupling *coupling, const body *body, detector *detector)
{
    const immersion_depth found = sl_measure_depth(coupling, body);
    const footprint footprint = footprint_of(coupling->bodies, body);
    if (detector->wet ? found.depth > 0
                      : found.depth < WET_FRACTION * footprint_width(&footprint, (vec){0, 1}))
        return;
    silt_event event = sl_bodies_event(
        coupling->bodies, detector->wet ? SILT_EVENT_LIQUID_LEFT : SILT_EVENT_LIQUID_ENTERED, body, NULL);
    event.material = found.material;
    event.speed = vec_length(body->velocity);
    if (ARRAY_PUSH(coupling->heap, coupling->bodies->events, event))
        detector->wet = !detector->wet;
}

// Returns true if the slot must be checked in the next step too.
static bool check_slot(const coupling *coupling, uint32_t slot)
{
    bodies *bodies = coupling->bodies;
    detector *detector = TABLE_FIND(bodies->components.detectors, slot);
    if (!detector || !(bodies_at(bodies, slot)->flags & BODY_REPORTS_LIQUID))
        return false;
    if (!slot_is_resting(bodies, slot)) {
        detector->checks_left = LIQUID_CHECKS;
    } else if (detector->checks_left > 0) {
        detector->checks_left--;
        bodies_mark_record_dirty(bodies, slot);
    } else {
        return false;
    }
    look_for_liquid(coupling, bodies_at(bodies, slot), detector);
    return detector->checks_left > 0;
}

void sl_watch_liquid(coupling *coupling)
{
    dirty_list *dirty = &coupling->bodies->dirty;
    if (coupling->bodies->components.detectors.count > 0)
        alert_near_particles(coupling);
    for (uint32_t slot = dirty_list_detach(dirty, DIRTY_SINCE_LIQUID_CHECK), next; slot != NO_SLOT;
         slot = next) {
        next = dirty_list_release(dirty, DIRTY_SINCE_LIQUID_CHECK, slot);
        if (check_slot(coupling, slot))
            dirty_list_add(dirty, DIRTY_SINCE_LIQUID_CHECK, slot);
    }
}
