// The materials and reactions, in the form that the particles' step reads.
#pragma once

#include "terrain/material_set.h"
#include "terrain/reactions.h"

#include <stdalign.h>

// The properties of one material, which kernels load as one vector.
typedef struct __attribute__((may_alias)) particle_material {
    alignas(16) float density;
    float smoothing; // the fraction of a particle's velocity that the grid's velocity replaces in a step
    float drag;      // the fraction of its velocity that it loses in a step, unless it is in free fall
    bool liquid;
    bool reacts;
    bool airborne; // a gas or a light powder
} particle_material;

enum {
    REACTION_REVERSED = 0x8000 // added to the number of a reaction whose starter is the second material
};

typedef struct material_table {
    uint32_t revision; // of the materials that it was derived from
    particle_material of[SILT_MAX_MATERIALS];
    reaction_matrix reaction_of;               // in both orders
    material_set partners[SILT_MAX_MATERIALS]; // those that each material has a reaction with
} material_table;

// Converts a rate of decay per second into the fraction that is lost in one implicit step.
static inline float fraction_lost(float rate, float seconds)
{
    return rate * seconds / (1 + rate * seconds);
}

// Derives the table again if the materials have changed. `seconds` is the length of a step.
void sl_material_table_update(material_table *table, const materials *materials, float seconds);
