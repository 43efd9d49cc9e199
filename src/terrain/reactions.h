// Which reaction applies to two materials, and what comes of it. Pixels, particles and shapes all follow
// these rules.
//
// Burning is a reaction too, which the fuel's properties define for every hot material. A pixel has no room
// to record that it burns, so the flame that sits on it does: a flame flares, which renews it and lights the
// air around it, until the fuel is consumed.
#pragma once

#include "base/random.h"
#include "terrain/materials.h"

// Reactions are numbered. 0 is none, and the world's table follows. Then each material has two for its
// burning: against a hot gas, and against anything else that is hot.
enum {
    FIRST_BURNING = 1 + SILT_MAX_REACTIONS,
    REACTION_NUMBERS = FIRST_BURNING + 2 * SILT_MAX_MATERIALS
};

// The numbers by starter and other. Only the starter's pixels are examined, so it should be the rarer. The
// entry for the opposite order is 0.
typedef uint16_t reaction_matrix[SILT_MAX_MATERIALS][SILT_MAX_MATERIALS];

// A reaction as its starter sees it.
typedef struct reaction {
    chance chance;
    chance consumes;                   // for burning: the chance that the event is more than a flare
    uint16_t starter_into, other_into; // either may be SILT_UNCHANGED
    uint8_t sides;                     // SILT_SIDE_ bits
    bool needs_destructible;           // of the other
    bool burns;                        // the other is the fuel
} reaction;

// What becomes of two pixels in a reaction that has come up.
typedef struct reaction_outcome {
    uint32_t starter, other;
    bool flares;      // the starter is as new again
    bool smokes;      // what the flare gives off is smoke, which does not spread along the fuel
    uint32_t emitted; // the gas that the flare gives off, or air
} reaction_outcome;

// Fills in the rows of the materials that exist.
void sl_match_reactions(const materials *materials, reaction_matrix numbers);

// `seconds` is the length of a step.
reaction sl_reaction(const materials *materials, uint32_t number, float seconds);

// `random` must be independent of the number that let the reaction come up.
reaction_outcome sl_reaction_outcome(const materials *materials, const reaction *reaction, uint32_t starter,
                                     uint32_t other, uint64_t random);

// A new pixel of the material `into`, made from the pixel `from`. Glowing ash keeps some of its fuel's
// colour.
pixel sl_product_pixel(const materials *materials, pixel from, uint32_t into, cell at);

enum {
    FUEL_COLOR_SHARE = 4 // A quarter of the colour of glowing ash is the fuel's.
};

// A pixel is spared if the game made it indestructible.
static inline bool may_become(const materials *materials, pixel value, uint32_t into)
{
    return value.packed_color & PACKED_DESTRUCTIBLE || into == SILT_UNCHANGED || into == value.material ||
           !(materials->defs[value.material].flags & SILT_PIXEL_DESTRUCTIBLE);
}

// `side` is the index of a SILT_SIDE_ bit, and says where the other lies.
static inline bool reaction_applies(const materials *materials, const reaction *reaction, pixel starter,
                                    pixel other, uint32_t side)
{
    return reaction->sides >> side & 1 &&
           (!reaction->needs_destructible || other.packed_color & PACKED_DESTRUCTIBLE) &&
           may_become(materials, starter, reaction->starter_into) &&
           may_become(materials, other, reaction->other_into);
}

// Returns the index of the SILT_SIDE_ bit that is nearest to a direction.
static inline uint32_t side_toward(vec direction)
{
    if (fabsf(direction.x) > fabsf(direction.y))
        return direction.x > 0 ? 0 : 2;
    return direction.y >= 0 ? 1 : 3;
}

static inline uint32_t opposite_side(uint32_t side)
{
    return side ^ 2;
}

// How a material with a lifetime grows old. Passing through several ages keeps lifetimes close to their mean.
typedef struct aging {
    chance chance;    // of growing one age older in a step
    uint8_t last_age; // a pixel decays when it ages beyond this
} aging;

aging sl_aging(const silt_material *material, float seconds);
