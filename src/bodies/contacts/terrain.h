// Contacts between bodies and the terrain.
#pragma once

#include "bodies/solver/stepper.h"
#include "terrain/read.h"

// In px. The solver may leave a walker this deep in a wall, so its walk treats it as this much smaller.
static const float WALKER_SLOP = 0.25F;

// In px. It absorbs rounding where a walker's heights are compared with the edges of pixels.
static const float WALKER_TOLERANCE = 0.01F;

// In px/s. A walker that rises faster than this leaves the terrain. Slower speeds are the solver's noise.
static const float LIFT_SPEED = 0.25F;

// True if a walker's motion in a step takes it off the ground.
static inline bool leaves_ground(vec velocity, vec move, float seconds)
{
    return min_f(velocity.y, move.y / seconds) < -LIFT_SPEED;
}

// A wheel on sand sinks in a little and is for ever climbing out. Without this a ball would rock in its own
// dent.
#define POWDER_ROLLING_RESISTANCE 0.1F

// Combines a body's friction and restitution with those of a pixel. In the result, `friction_root` is the
// contact's friction coefficient itself.
static inline surface mix_surfaces(const bodies *bodies, const body *body, cell pixel)
{
    const silt_material *material = &bodies->terrain->materials.defs[terrain_surface(bodies->terrain, pixel)];
    surface mixed = bodies->surfaces.at[body->slot];
    mixed.friction_root *= sqrtf(material->friction);
    mixed.restitution = max_f(mixed.restitution, material->restitution);
    if (material->kind == SILT_KIND_POWDER)
        mixed.rolling_resistance = max_f(mixed.rolling_resistance, POWDER_ROLLING_RESISTANCE);
    return mixed;
}

// Returns a body's clearance, as in the stepper's `clearances`.
float sl_measure_clearance(const terrain *terrain, const body *body);

// Adds an awake body's contacts with the terrain to a band, and records the body's clearance.
void sl_find_terrain_contacts(const stepper *stepper, band *band, uint32_t index);
