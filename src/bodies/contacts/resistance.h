// Resistances: contacts with something that gives way.
//
// Powder that a body ploughs through is no obstacle to the sweep, but it still pushes back. The solver treats
// that as a contact whose force is capped. So a body stops exactly when the powder can stop it, whatever
// pushes or pulls it through joints and other bodies.
#pragma once

#include "bodies/solver/stepper.h"

// Gives an awake dynamic body a resistance for the coming step. It may have only one. False means no memory.
bool sl_add_resistance(bodies *bodies, body *body, resistance resistance);

// The step calls the first before it finds contacts, and the second when it is done with them.
void sl_sort_resistances(bodies *bodies);
void sl_clear_resistances(bodies *bodies);

// The body must have BODY_RESISTED.
const resistance *sl_resistance_of(const bodies *bodies, const body *body);

// Appends the contact of a circle that has BODY_RESISTED. The band must have room for it.
void sl_add_resistance_contact(const stepper *stepper, band *band, uint32_t index);

// What the terrain did to a body in the last step.
typedef struct terrain_load {
    vec force;     // with which the body pressed on solid pixels, to the nearest of eight directions
    bool yielding; // it had a resistance
} terrain_load;

terrain_load sl_terrain_load(const bodies *bodies, const body *body, const step_rules *rules);
