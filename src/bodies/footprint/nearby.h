// Finding the bodies that take up room near a box of pixels, many at a time.
//
// It finds what sl_bodies_visit does, in the same order. But it calls back once for a whole group, which
// suits the coupling layer's thousands of small searches.
#pragma once

#include "bodies/store/bodies.h"

typedef struct body_group {
    const body *const *at;
    uint32_t count;
    set_name set; // that holds them all
} body_group;

// Returns false to end the search.
typedef bool group_visitor(void *context, body_group group);

// Returns false if the visitor did. The awake bodies come first. Workers may call it.
bool sl_visit_nearby(const bodies *bodies, box pixels, group_visitor *visit, void *context);
