// The components as the lists that files hold. Records are in the order of their slots, the points of routes
// follow one another without gaps, and overlaps are in the order of overlap_precedes.
#pragma once

#include "bodies/store/bodies.h"

// Each of these functions is given the bodies as `owner`, so that it can serve as a hook of a section.
uint32_t sl_count_walkers(const void *owner);
uint32_t sl_count_routes(const void *owner);
uint32_t sl_count_route_points(const void *owner);
uint32_t sl_count_detectors(const void *owner);
uint32_t sl_count_overlaps(const void *owner);
uint32_t sl_count_joints(const void *owner);
void sl_list_walkers(const void *owner, void *records);
void sl_list_routes(const void *owner, void *records);
void sl_list_route_points(const void *owner, void *records);
void sl_list_detectors(const void *owner, void *records);
void sl_list_overlaps(const void *owner, void *records);
void sl_list_joints(const void *owner, void *records);

typedef struct component_lists {
    record_list walkers, routes, route_points, detectors, overlaps, joints;
} component_lists;

// Fills the empty components of bodies whose slots are in place. It checks only what it relies on itself:
// that the records are in order, and that their slots exist.
silt_status sl_load_components(bodies *bodies, const component_lists *lists);
