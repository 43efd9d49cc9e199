#include "coupling/liquid_events.h"

#include "coupling/depth.h"

// A body is wet from when this share of its height is in liquid until none is, so that waves report nothing.
static const float WET_SHARE = 0.25F;

void sl_watch_liquid(coupling *coupling)
{
    bodies *bodies = coupling->bodies;
    for (uint32_t i = 0; i < bodies->components.detectors.count; i++) {
        detector *detector = &bodies->components.detectors.at[i];
        const body *body = bodies_at(bodies, detector->slot);
        if (!(body->flags & BODY_REPORTS_LIQUID))
            continue;
        const immersion_depth found = sl_measure_depth(coupling, body);
        const float depth = found.depth;
        if (detector->wet ? depth > 0 : depth < WET_SHARE * 2 * body->radius)
            continue;
        silt_event event = sl_bodies_event(
            bodies, detector->wet ? SILT_EVENT_LIQUID_LEFT : SILT_EVENT_LIQUID_ENTERED, body, NULL);
        event.material = found.material;
        event.speed = vec_length(body->velocity);
        if (ARRAY_PUSH(coupling->heap, bodies->events, event))
            detector->wet = !detector->wet;
    }
}
