// Deriving the particles' table of materials.
#include "particles/materials.h"

// Per second: the rate of PIC blending in any liquid. Without it, noise finer than the grid would build up.
static const float WATER_SMOOTHING = 6;
// Per second: the further blending at viscosity 1, which stands in for a viscosity solve.
static const float VISCOUS_SMOOTHING = 240;
// Per second: the drag at viscosity 1, which makes a thick liquid creep along the ground.
static const float VISCOUS_DRAG = 40;
// Per second: how quickly debris takes on the velocity of the liquid around it.
static const float DEBRIS_DRAG = 8;

// Particles look for reactions from either side, and never react with the air.
static void mirror_reactions(material_table *table, uint32_t count)
{
    for (uint32_t a = SILT_AIR + 1; a < count; a++) {
        for (uint32_t b = SILT_AIR + 1; b < count; b++) {
            const uint16_t number = table->reaction_of[a][b];
            if (!number || number & REACTION_REVERSED)
                continue;
            if (a != b)
                table->reaction_of[b][a] = number | REACTION_REVERSED;
            table->of[a].reacts = table->of[b].reacts = true;
            material_set_add(&table->partners[a], b);
            material_set_add(&table->partners[b], a);
        }
    }
}

void sl_material_table_update(material_table *table, const materials *materials, float seconds)
{
    if (table->revision == materials->revision)
        return;
    table->revision = materials->revision;
    for (uint32_t id = 0; id < materials->count; id++) {
        const bool liquid = materials->kinds[id] == SILT_KIND_LIQUID;
        const float thickness = square(materials->defs[id].viscosity);
        table->partners[id] = (material_set){0};
        table->of[id] = (particle_material){
            .density = materials->defs[id].density,
            .smoothing = fraction_lost(liquid ? WATER_SMOOTHING + VISCOUS_SMOOTHING * thickness : DEBRIS_DRAG,
                                       seconds),
            .drag = fraction_lost(VISCOUS_DRAG * square(thickness), seconds),
            .liquid = liquid,
            .airborne = materials->kinds[id] == SILT_KIND_GAS ||
                        (materials->kinds[id] == SILT_KIND_POWDER && materials->defs[id].fall_speed > 0),
        };
    }
    sl_match_reactions(materials, table->reaction_of);
    mirror_reactions(table, materials->count);
}
