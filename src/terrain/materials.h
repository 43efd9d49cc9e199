// A world's tables of materials and reactions.
#pragma once

#include "base/array.h"
#include "terrain/masks.h"

typedef struct materials {
    uint32_t count;
    uint32_t revision; // changes with every definition, so that derived tables can tell when to rebuild
    uint8_t kinds[SILT_MAX_MATERIALS];
    silt_material defs[SILT_MAX_MATERIALS];
    ARRAY(silt_reaction) reactions;
} materials;

silt_material sl_material_defaults(uint32_t kind);
extern const silt_reaction sl_default_reaction;

// Compares two names, ignoring ASCII case.
bool sl_names_match(const char *a, const char *b);

silt_status sl_materials_define(materials *materials, const silt_material *material, uint32_t *id);
silt_status sl_materials_define_reaction(materials *materials, heap *heap, const silt_reaction *reaction);
bool sl_materials_find(const materials *materials, const char *name, uint32_t *id);
silt_status sl_materials_check_id(const materials *materials, const char *name, uint32_t id);

// Returns the index of the reaction between the same two sides, or the number of reactions if there is none.
uint32_t sl_materials_find_reaction(const materials *materials, const silt_reaction *reaction);

// A new pixel of a material. Its colour noise repeats with every tile, so that painted tiles can share a
// page.
pixel sl_material_pixel(const materials *materials, uint32_t id, cell at);
