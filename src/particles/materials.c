// Deriving the particles' table of materials.
#include "particles/materials.h"

#include <string.h>

// Per second: the rate of PIC blending in any liquid. Without it, noise finer than the grid would build up.
static const float WATER_SMOOTHING = 6;
// Per second: the further blending at viscosity 1, which stands in for a viscosity solve.
static const float VISCOUS_SMOOTHING = 240;
// Per second: the drag at viscosity 1, which makes a thick liquid creep along the ground.
static const float VISCOUS_DRAG = 40;
// Per second: how quickly debris takes on the velocity of the liquid around it.
static const float DEBRIS_DRAG = 8;

static void add_reaction(material_table *table, const materials *materials, uint32_t index)
{
    const silt_reaction *reaction = &materials->reactions.at[index];
    const uint32_t a = reaction->between[0];
    for (uint32_t b = 1; b < materials->count && a != SILT_AIR; b++) {
        const bool matches_any =
            reaction->between[1] == SILT_ANY_DESTRUCTIBLE && b != a && !table->reaction_of[a][b] &&
            (materials->kinds[b] == SILT_KIND_SOLID || materials->kinds[b] == SILT_KIND_POWDER);
        if (b != reaction->between[1] && !matches_any)
            continue;
        table->reaction_of[a][b] = table->reaction_of[b][a] = (uint16_t)(index + 1);
        table->of[a].reacts = table->of[b].reacts = true;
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
        table->of[id] = (particle_material){
            .density = materials->defs[id].density,
            .smoothing = fraction_lost(liquid ? WATER_SMOOTHING + VISCOUS_SMOOTHING * thickness : DEBRIS_DRAG,
                                       seconds),
            .drag = fraction_lost(VISCOUS_DRAG * square(thickness), seconds),
            .liquid = liquid,
        };
        memset(table->reaction_of[id], 0, sizeof table->reaction_of[id]);
    }
    for (uint32_t i = 0; i < materials->reactions.count; i++)
        add_reaction(table, materials, i);
}
