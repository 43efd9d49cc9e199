// Deriving the cellular step's tables from the materials and reactions.
#include "sand/behavior.h"

#include <string.h>

// The chance in each tick that a denser pixel sinks through water. It is below 1 so that sinking is slower
// than falling.
static const float SINK_CHANCE = 0.6F;
// The chance in each tick that a pixel is squeezed out of a cliff. If it were higher, a tower would fly apart
// before it began to fall.
static const float SQUEEZE_CHANCE = 0.6F;
// The mobility of the thickest liquid, as a fraction of water's. It is above 0 so that every liquid levels in
// the end.
static const float MIN_MOBILITY = 0.001F;

static behavior derive_behavior(const silt_material *material, float step_seconds)
{
    const uint32_t kind = material->kind;
    const float mobility = max_f(square(1 - material->viscosity), MIN_MOBILITY);
    const vec heap = vec_from_angle(material->heap_angle * PI / 180);
    behavior behavior = {
        .density = material->density,
        .mobility = mobility,
        .flow = chance_of(mobility * MAX_SPREAD),
        .squeeze_out = chance_of(mobility * SQUEEZE_CHANCE),
        .sink = chance_of(SINK_CHANCE * sqrtf(mobility)),
        .repose_run = kind == SILT_KIND_POWDER ? (uint16_t)(REPOSE_ONE * heap.x / heap.y) : 0,
        .spread = (uint8_t)max_f(mobility * MAX_SPREAD, 1),
        .planes =
            (uint8_t)((kind != SILT_KIND_AIR) << PLANE_FILLED | (kind > SILT_KIND_SOLID) << PLANE_LOOSE |
                      (kind == SILT_KIND_LIQUID) << PLANE_LIQUID | (kind == SILT_KIND_GAS) << PLANE_GAS |
                      (material->lifetime > 0) << PLANE_REACTIVE),
    };
    if (material->lifetime > 0) {
        // Passing through several ages keeps lifetimes close to their mean. Pixels that fall have only one
        // age, because their state holds their speed.
        const float steps = material->lifetime / step_seconds;
        const bool falls = kind == SILT_KIND_POWDER || kind == SILT_KIND_LIQUID;
        behavior.last_age = falls ? 0 : (uint8_t)clamp_f(steps - 1, 0, MAX_STATE);
        behavior.aging = chance_of((float)(behavior.last_age + 1) / steps);
    }
    return behavior;
}

// Only the starter's pixels are examined, so it should be the rarer material. That is taken to be the first,
// unless it is air, or built in when the other is not.
static int starter_side(const silt_reaction *reaction)
{
    const uint32_t first = reaction->between[0], second = reaction->between[1];
    return first == SILT_AIR || (first < SILT_BUILTIN_MATERIALS && second >= SILT_BUILTIN_MATERIALS &&
                                 second != SILT_ANY_DESTRUCTIBLE);
}

// Returns the threshold of the quick test for a pair of materials. Some pairs always pass it, because even
// when they do not react they must keep their tile awake, or hold a flame beside its fuel.
static uint8_t threshold_of(const behavior *starter, uint32_t other, chance chance)
{
    const bool always = !starter->aging || (starter->planes >> PLANE_GAS & 1 && other != SILT_AIR);
    return (uint8_t)(always && chance ? 1U << THRESHOLD_BITS
                                      : divide_up(chance, 1U << (31 - THRESHOLD_BITS)));
}

static void add_reaction(behaviors *behaviors, const materials *materials, uint32_t index)
{
    const silt_reaction *given = &materials->reactions.at[index];
    const int side = starter_side(given);
    const uint32_t starter = given->between[side], other = given->between[!side];
    behaviors->reactions[index + 1] = (reaction){chance_of(given->chance), (uint8_t)given->into[side],
                                                 (uint8_t)given->into[!side], other == SILT_ANY_DESTRUCTIBLE};
    if (given->chance > 0) {
        behaviors->of[starter].starts_reactions = true;
        behaviors->of[starter].planes |= 1 << PLANE_REACTIVE;
    }
    for (uint32_t id = 0; id < materials->count; id++) {
        const bool matches_any =
            other == SILT_ANY_DESTRUCTIBLE && id != starter &&
            (materials->kinds[id] == SILT_KIND_SOLID || materials->kinds[id] == SILT_KIND_POWDER);
        if (id == other ||
            (matches_any && !behaviors->reaction_of[starter][id] && !behaviors->reaction_of[id][starter])) {
            behaviors->reaction_of[starter][id] = (uint16_t)(index + 1);
            behaviors->threshold[starter][id] =
                threshold_of(&behaviors->of[starter], id, chance_of(given->chance));
        }
    }
}

void sl_behaviors_update(behaviors *behaviors, const materials *materials, float step_seconds)
{
    if (behaviors->revision == materials->revision)
        return;
    behaviors->revision = materials->revision;
    behaviors->reactions[0] = (reaction){0};
    for (uint32_t id = 0; id < materials->count; id++) {
        behaviors->of[id] = derive_behavior(&materials->defs[id], step_seconds);
        memset(behaviors->reaction_of[id], 0, sizeof behaviors->reaction_of[id]);
        memset(behaviors->threshold[id], 0, sizeof behaviors->threshold[id]);
    }
    // A reaction between two named materials comes before one with anything destructible.
    for (int general = 0; general < 2; general++)
        for (uint32_t i = 0; i < materials->reactions.count; i++)
            if ((materials->reactions.at[i].between[1] == SILT_ANY_DESTRUCTIBLE) == general)
                add_reaction(behaviors, materials, i);
}
