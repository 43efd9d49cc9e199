#include "terrain/reactions.h"

#include <string.h>

// If several reactions match a pair of materials, the one that is earliest in this list applies.
typedef enum rank {
    RANK_NAMED,
    RANK_ONE_TAG,
    RANK_TWO_TAGS,
    RANK_BURNING,
    RANK_DESTRUCTIBLE,
    RANK_COUNT
} rank;

static rank rank_of(const silt_reaction *given)
{
    if (given->between[1] == SILT_ANY_DESTRUCTIBLE)
        return RANK_DESTRUCTIBLE;
    return (rank)((given->between[0] == SILT_ANY_TAGGED) + (given->between[1] == SILT_ANY_TAGGED));
}

// The rarer material is taken to be the first, unless it is air, or built in when the other is the game's.
static int starter_side(const silt_reaction *given)
{
    const uint32_t first = given->between[0], second = given->between[1];
    return first == SILT_AIR || (first < SILT_BUILTIN_MATERIALS && second >= SILT_BUILTIN_MATERIALS &&
                                 second < SILT_MAX_MATERIALS);
}

static bool matches(const materials *materials, const silt_reaction *given, int side, uint32_t id)
{
    if (given->between[side] == SILT_ANY_DESTRUCTIBLE)
        return materials->kinds[id] == SILT_KIND_SOLID || materials->kinds[id] == SILT_KIND_POWDER;
    if (given->between[side] == SILT_ANY_TAGGED)
        return (materials->defs[id].tags & given->tags[side]) == given->tags[side];
    return given->between[side] == id;
}

static void claim(reaction_matrix numbers, uint32_t starter, uint32_t other, uint32_t number)
{
    if (!numbers[starter][other] && !numbers[other][starter])
        numbers[starter][other] = (uint16_t)number;
}

// A wildcard never pairs a material with itself.
static void match_reaction(const materials *materials, reaction_matrix numbers, uint32_t index)
{
    const silt_reaction *given = &materials->reactions.at[index];
    const int side = starter_side(given);
    if (rank_of(given) == RANK_NAMED) {
        claim(numbers, given->between[side], given->between[!side], 1 + index);
        return;
    }
    for (uint32_t starter = 0; starter < materials->count; starter++) {
        if (!matches(materials, given, side, starter))
            continue;
        for (uint32_t other = 0; other < materials->count; other++)
            if (other != starter && matches(materials, given, !side, other))
                claim(numbers, starter, other, 1 + index);
    }
}

static void match_burning(const materials *materials, reaction_matrix numbers)
{
    for (uint32_t hot = 0; hot < materials->count; hot++) {
        if (!(materials->defs[hot].tags & SILT_TAG_HOT))
            continue;
        for (uint32_t fuel = 0; fuel < materials->count; fuel++)
            if (fuel != hot && materials->defs[fuel].flammability > 0)
                claim(numbers, hot, fuel,
                      FIRST_BURNING + 2 * fuel + (materials->kinds[hot] != SILT_KIND_GAS));
    }
}

void sl_match_reactions(const materials *materials, reaction_matrix numbers)
{
    memset(numbers, 0, materials->count * sizeof *numbers);
    for (rank rank = RANK_NAMED; rank < RANK_COUNT; rank++) {
        if (rank == RANK_BURNING)
            match_burning(materials, numbers);
        for (uint32_t i = 0; i < materials->reactions.count; i++)
            if (rank_of(&materials->reactions.at[i]) == rank)
                match_reaction(materials, numbers, i);
    }
}

// Nothing is consumed faster than it lights.
static reaction burning(const silt_material *fuel, bool by_gas, float seconds)
{
    const float consuming = min_f(seconds / max_f(fuel->burn_time, seconds), fuel->flammability);
    const float happening = by_gas ? fuel->flammability : consuming;
    return (reaction){.chance = chance_of(happening),
                      .consumes = happening > 0 ? chance_of(consuming / happening) : 0,
                      .starter_into = SILT_UNCHANGED,
                      .other_into = SILT_AIR,
                      .sides = SILT_SIDE_ANY,
                      .burns = true};
}

reaction sl_reaction(const materials *materials, uint32_t number, float seconds)
{
    if (number >= FIRST_BURNING)
        return burning(&materials->defs[(number - FIRST_BURNING) / 2], (number - FIRST_BURNING) % 2 == 0,
                       seconds);
    const silt_reaction *given = &materials->reactions.at[number - 1];
    const int side = starter_side(given);
    const uint32_t reversed = (given->sides << 2 | given->sides >> 2) & SILT_SIDE_ANY;
    return (reaction){.chance = chance_of(given->chance),
                      .starter_into = (uint16_t)given->into[side],
                      .other_into = (uint16_t)given->into[!side],
                      .sides = (uint8_t)(side ? reversed : given->sides),
                      .needs_destructible = given->between[1] == SILT_ANY_DESTRUCTIBLE};
}

reaction_outcome sl_reaction_outcome(const materials *materials, const reaction *reaction, uint32_t starter,
                                     uint32_t other, uint64_t random)
{
    if (!reaction->burns)
        return (reaction_outcome){
            .starter = reaction->starter_into == SILT_UNCHANGED ? starter : reaction->starter_into,
            .other = reaction->other_into == SILT_UNCHANGED ? other : reaction->other_into};
    const silt_material *fuel = &materials->defs[other];
    const bool smokes = happens(chance_of(fuel->smoke_fraction), random << 32);
    if (!happens(reaction->consumes, random))
        return (reaction_outcome){starter, other, true, smokes, smokes ? fuel->smoke : fuel->flame};
    if (fuel->ash != SILT_AIR && happens(chance_of(fuel->ash_fraction), hash_mix(random)))
        return (reaction_outcome){.starter = starter, .other = fuel->ash};
    // The flame takes the place of the fuel, so that no smoke comes between it and what is left.
    const bool is_gas = materials->kinds[starter] == SILT_KIND_GAS;
    return (reaction_outcome){.starter = is_gas && smokes ? fuel->smoke : starter, .other = fuel->flame};
}

pixel sl_product_pixel(const materials *materials, pixel from, uint32_t into, cell at)
{
    const silt_material *product = &materials->defs[into];
    if (into != materials->defs[from.material].ash || product->glow == 0 || product->kind != SILT_KIND_SOLID)
        return sl_material_pixel(materials, into, at);
    const uint32_t own = swap_red_blue(product->color);
    uint32_t packed_color = product->flags << PACKED_FLAGS_SHIFT;
    for (int shift = 0; shift < 24; shift += 8) {
        const uint32_t sum =
            (from.packed_color >> shift & 0xff) + (FUEL_COLOR_SHARE - 1) * (own >> shift & 0xff);
        packed_color |= sum / FUEL_COLOR_SHARE << shift;
    }
    return (pixel){packed_color, into};
}

aging sl_aging(const silt_material *material, float seconds)
{
    if (material->lifetime == 0)
        return (aging){0};
    // Pixels that fall have only one age, because their state holds their speed.
    const float steps = material->lifetime / seconds;
    const bool falls = material->kind == SILT_KIND_POWDER || material->kind == SILT_KIND_LIQUID;
    const uint8_t last_age = falls ? 0 : (uint8_t)clamp_f(steps - 1, 0, MAX_STATE);
    return (aging){chance_of((float)(last_age + 1) / steps), last_age};
}
