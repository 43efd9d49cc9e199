// Finding the shapes whose pixels may react in this step, so that the others cost next to nothing.
//
// Every reaction has a starter, which is the rarer of its two materials. So a shape can react only if it is
// new or has a starter of its own, if a starter is awake near it, or if it could react in the last step.
#pragma once

#include "coupling/destruction/damage.h"

// An entry holds a slot in its high half. The low half is a particle that is near that shape, or this.
#define NO_PARTICLE UINT32_MAX

// Lists those shapes and particles, sorted. A shape may be listed more than once. False means no memory.
bool sl_list_exposures(const coupling *coupling, slot_list *exposures);

// Returns the materials that decay, or start a reaction.
material_set sl_reactive_materials(const coupling *coupling);

// In px: how far from its centre a particle touches a shape.
static inline int32_t particle_reach(const particles *particles)
{
    return particles->size + 1;
}
