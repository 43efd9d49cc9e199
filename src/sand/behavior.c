// Deriving the cellular step's tables from the materials and reactions.
#include "sand/behavior.h"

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
    const aging aging = sl_aging(material, step_seconds);
    behavior.aging = aging.chance;
    behavior.last_age = aging.last_age;
    behavior.is_flame = kind == SILT_KIND_GAS && material->tags & SILT_TAG_HOT;
    behavior.buoyancy = kind == SILT_KIND_GAS ? material->buoyancy : 1;
    behavior.fall_speed = kind == SILT_KIND_POWDER ? material->fall_speed : 0;
    if (behavior.fall_speed > 0 || behavior.is_flame)
        behavior.planes |= 1 << PLANE_REACTIVE;
    return behavior;
}

static void note_reactions(behaviors *behaviors, uint32_t starter, uint32_t count)
{
    behavior *own = &behaviors->of[starter];
    for (uint32_t other = 0; other < count; other++)
        own->starts_reactions |= reaction_between(behaviors, starter, other)->chance > 0;
    own->planes |= (uint8_t)(own->starts_reactions << PLANE_REACTIVE);
}

void sl_behaviors_update(behaviors *behaviors, const materials *materials, float step_seconds)
{
    if (behaviors->revision == materials->revision)
        return;
    behaviors->revision = materials->revision;
    sl_match_reactions(materials, behaviors->reaction_of);
    behaviors->reactions[0] = (reaction){0};
    for (uint32_t number = 1; number <= materials->reactions.count; number++)
        behaviors->reactions[number] = sl_reaction(materials, number, step_seconds);
    for (uint32_t number = FIRST_BURNING; number < FIRST_BURNING + 2 * materials->count; number++)
        behaviors->reactions[number] = sl_reaction(materials, number, step_seconds);
    behaviors->has_light_powder = behaviors->has_heavy_gas = false;
    behaviors->longest_slide = 1;
    for (uint32_t id = 0; id < materials->count; id++) {
        behaviors->of[id] = derive_behavior(&materials->defs[id], step_seconds);
        note_reactions(behaviors, id, materials->count);
        behaviors->has_light_powder |= behaviors->of[id].fall_speed > 0;
        behaviors->has_heavy_gas |= behaviors->of[id].buoyancy < 1;
        behaviors->longest_slide =
            max_i(behaviors->longest_slide, (int32_t)divide_up(behaviors->of[id].repose_run, REPOSE_ONE));
    }
}
