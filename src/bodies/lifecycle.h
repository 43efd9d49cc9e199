// Creating, redefining and destroying bodies.
#pragma once

#include "bodies/store/bodies.h"

// Counts the room that is needed to create or redefine some bodies.
typedef struct body_needs {
    uint32_t records[SET_COUNT];
    uint32_t walkers, detectors;
    uint32_t shapes; // how many of the new bodies have one; needs_add does not count these
} body_needs;

static inline void needs_add(body_needs *needs, const silt_body_def *def)
{
    needs->records[set_for_type(def->type)]++;
    needs->walkers += def->type == SILT_BODY_WALKER;
    needs->detectors += def->sensor || def->reports & (SILT_REPORT_LIQUID | SILT_REPORT_TOUCHES);
}

// Reserves that room. Returns false if memory runs out.
bool sl_bodies_make_room(bodies *bodies, const body_needs *needs);

// The arguments of these must be valid. They cannot fail once room has been made.
uint32_t sl_bodies_create(bodies *bodies, const silt_body_def *def);
void sl_bodies_redefine(bodies *bodies, uint32_t slot, const silt_body_def *def);
void sl_bodies_destroy(bodies *bodies, uint32_t slot);

// Creates a body with its own reference to a shape, or a circle if that is null. The definition gives the
// centre of mass and the mean density. Redefining the body keeps its shape.
uint32_t sl_bodies_create_shape(bodies *bodies, const silt_body_def *def, shape *shape);

// Returns a definition that would create the body as it is now.
silt_body_def sl_bodies_describe(const bodies *bodies, uint32_t slot);
