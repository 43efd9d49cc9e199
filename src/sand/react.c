// The kernel for reactions and decay. A pixel that has changed in this step is left alone for the rest of it,
// so a reaction spreads one pixel a step in every direction, whatever the order of the scan.
//
// Most pixels of a fire do nothing in a step but age. So a row is first filtered without a branch, using one
// random number for each pixel. Its high half decides aging, and each byte of its low half supplies the
// leading bits of the random number for one side.
#include "sand/react.h"

#include "sand/pixels.h"

static const cell SIDES[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

static void replace(const automaton *automaton, pixel_ref at, uint32_t material)
{
    // The step number stands in for the place, so that a flame flickers.
    const cell noise = {at.x + (int32_t)(automaton->rules.key & (TILE - 1)), at.y};
    const pixel value =
        sl_product_pixel(&automaton->sand->terrain->materials, ref_pixel(at), material, noise);
    store_pixel(at.tile->cells, at.x, at.y, value);
    const uint64_t planes = pixel_planes(&automaton->behaviors, value);
    uint64_t *row = at.tile->rows[at.y].planes;
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        row[plane] = (row[plane] & ~bit(at.x)) | (planes >> plane & 1) << at.x;
    mark_moved(at.tile, at.y, bit(at.x));
}

static void note_blast(const automaton *automaton, pixel_ref at, uint32_t material, uint32_t into)
{
    const float radius = automaton->sand->terrain->materials.defs[material].blast_radius;
    if (into == material || radius <= at.tile->blast_radius)
        return;
    at.tile->blast = (cell){at.tile->tile->at.x * TILE + at.x, at.tile->tile->at.y * TILE + at.y};
    at.tile->blast_radius = radius;
    at.tile->explosive = material;
}

static bool emit(const automaton *automaton, pixel_ref from, uint32_t side, uint32_t gas)
{
    const pixel_ref at = ref_at(from.tile, from.x + SIDES[side].x, from.y + SIDES[side].y);
    if (!(row_air(at.tile, at.y) >> at.x & 1))
        return false;
    replace(automaton, at, gas);
    return true;
}

// A new flame goes along the fuel if there is room, and otherwise away from it, as smoke always does.
static void flare(const automaton *automaton, pixel_ref flame, uint32_t fuel_side, reaction_outcome outcome,
                  uint64_t random)
{
    *ref_packed_color(flame) &= PACKED_STATELESS;
    flame.tile->aged = true;
    const uint32_t along = (fuel_side + 1 + (random & 2)) % 4;
    if (outcome.emitted == SILT_AIR ||
        (!outcome.smokes && (emit(automaton, flame, along, outcome.emitted) ||
                             emit(automaton, flame, opposite_side(along), outcome.emitted))))
        return;
    (void)emit(automaton, flame, opposite_side(fuel_side), outcome.emitted);
}

// Returns true if the starter itself changed. `random` is the number that the filter used for it.
static bool react_toward(const automaton *automaton, pixel_ref starter, uint32_t side, uint64_t random)
{
    const pixel_ref other = ref_at(starter.tile, starter.x + SIDES[side].x, starter.y + SIDES[side].y);
    const uint32_t material = ref_material(starter), other_material = ref_material(other);
    const materials *materials = &automaton->sand->terrain->materials;
    const behaviors *behaviors = &automaton->behaviors;
    const reaction *reaction = &behaviors->reactions[behaviors->reaction_of[material][other_material]];
    const uint64_t barred =
        other.tile->written[other.y] | (other_material == SILT_AIR ? other.tile->barriers.cover[other.y] : 0);
    // Two of a kind may each start the same reaction, and then only the upper or left one does.
    if (barred >> other.x & 1 ||
        (other_material == material && side >= 2 && reaction->sides >> opposite_side(side) & 1) ||
        !reaction_applies(materials, reaction, ref_pixel(starter), ref_pixel(other), side))
        return false;

    starter.tile->stays_awake = true;
    // A flame would otherwise drift off before its fuel could catch.
    if (other_material != SILT_AIR && other_material != material && ref_in_plane(starter, PLANE_GAS))
        starter.tile->moved[starter.y] |= bit(starter.x);
    const uint64_t lead = random >> 8 * side << (64 - THRESHOLD_BITS), rest = hash_mix(random + side);
    if (!happens(reaction->chance, lead | rest >> THRESHOLD_BITS))
        return false;
    const reaction_outcome into =
        sl_reaction_outcome(materials, reaction, material, other_material, hash_mix(rest));
    if (into.flares) {
        flare(automaton, starter, side, into, rest);
        return false;
    }
    terrain *terrain = automaton->sand->terrain;
    const cell tile = starter.tile->tile->at;
    log_reaction(&terrain->reaction_log, terrain->heap,
                 (cell){tile.x * TILE + starter.x, tile.y * TILE + starter.y},
                 (reactant){material, into.starter}, (reactant){other_material, into.other});
    note_blast(automaton, starter, material, into.starter);
    note_blast(automaton, starter, other_material, into.other);
    if (into.other != other_material)
        replace(automaton, other, into.other);
    if (into.starter != material)
        replace(automaton, starter, into.starter);
    return into.starter != material;
}

// Flames cling to bodies, so that a shape's fuel can keep them alive as the terrain's does.
static void hold_flames(const automaton *automaton, sand_tile *tile, int32_t y)
{
    EACH_BIT (x, tile->rows[y].planes[PLANE_GAS] & tile->barriers.skin[y] & ~tile->barriers.cover[y]) {
        const behavior *behavior = &automaton->behaviors.of[material_in(tile->cells, x, y)];
        tile->moved[y] |= (uint64_t)(behavior->is_flame && behavior->aging) << x;
    }
}

// A tile's materials and those that border it, in plain rows. It goes out of date only where pixels are
// written, and those react no more.
typedef uint8_t bordered_row[1 + TILE + 1];

static void copy_row(const sand_tile *tile, int32_t y, bordered_row row)
{
    const pixel_ref first = ref_at(tile, 0, y);
    for (int32_t x = 0; x < TILE; x += SUBCELL) {
        const uint64_t word = material_word(first.tile->cells, x, first.y);
        memcpy(&row[1 + x], &word, sizeof word);
    }
    row[0] = (uint8_t)ref_material(ref_at(tile, -1, y));
    row[1 + TILE] = (uint8_t)ref_material(ref_at(tile, TILE, y));
}

typedef struct row_candidates {
    uint64_t reacting, aging;
    uint32_t sides[TILE]; // the top bit of each byte is set for a side that may react
    uint64_t randoms[TILE];
} row_candidates;

static void filter_row(const automaton *automaton, sand_tile *tile, int32_t y, bordered_row *rows,
                       row_candidates *out)
{
    const uint32_t low7 = 0x7f7f7f7f;
    const behaviors *behaviors = &automaton->behaviors;
    const uint8_t *above = rows[y] + 1, *here = rows[y + 1] + 1, *below = rows[y + 2] + 1;
    const uint64_t key = ref_random(automaton, (pixel_ref){tile, 0, y}, FOR_REACTING);
    uint64_t reacting = 0, aging = 0;
    chance any_aging = 0;
    EACH_BIT (x, tile->rows[y].planes[PLANE_REACTIVE] & ~tile->written[y]) {
        const uint8_t *threshold = behaviors->threshold[here[x]];
        const uint32_t bounds = threshold[here[x + 1]] | threshold[below[x]] << 8 |
                                threshold[here[x - 1]] << 16 | (uint32_t)threshold[above[x]] << 24;
        const uint64_t random = hash_mix(key + (uint64_t)x);
        // In each byte, the sum carries into the top bit if the random bits are below the threshold.
        const uint32_t sides = (bounds + (~(uint32_t)random & low7)) & ~low7;
        out->sides[x] = sides;
        out->randoms[x] = random;
        reacting |= (uint64_t)(sides != 0) << x;
        aging |= (uint64_t)happens(behaviors->of[here[x]].aging, random) << x;
        any_aging |= behaviors->of[here[x]].aging;
    }
    out->reacting = reacting;
    out->aging = aging;
    tile->stays_awake |= any_aging != 0;
}

static void react(const automaton *automaton, pixel_ref at, uint32_t sides, uint64_t random)
{
    // The sides are tried from a random one on, by the two bits that the filter did not use.
    const uint32_t first = (uint32_t)(random >> 7 & 1) | (uint32_t)(random >> 14 & 2);
    const uint32_t turned = (uint32_t)(((uint64_t)sides << 32 | sides) >> 8 * first);
    EACH_BIT (place, turned)
        if (react_toward(automaton, at, (first + (uint32_t)place / 8) % 4, random))
            return;
}

static void age(const automaton *automaton, sand_tile *tile, int32_t y, uint64_t pixels)
{
    uint64_t spent = 0;
    EACH_BIT (x, pixels) {
        uint32_t *packed_color = packed_color_in(tile->cells, x, y);
        const bool last =
            packed_state(*packed_color) >= automaton->behaviors.of[material_in(tile->cells, x, y)].last_age;
        *packed_color += (uint32_t)!last << PACKED_STATE_SHIFT;
        spent |= (uint64_t)last << x;
    }
    tile->aged |= pixels != spent;
    const silt_material *defs = automaton->sand->terrain->materials.defs;
    EACH_BIT (x, spent)
        replace(automaton, (pixel_ref){tile, x, y}, defs[material_in(tile->cells, x, y)].decays_into);
}

static void react_tile(const automaton *automaton, sand_tile *tile)
{
    if (!tile->reactive)
        return;
    bordered_row rows[1 + TILE + 1];
    for (int32_t y = -1; y <= TILE; y++)
        copy_row(tile, y, rows[1 + y]);
    const uint64_t directions = ref_random(automaton, (pixel_ref){tile, 1, 0}, FOR_SCANNING);
    for (int32_t y = 0; y < TILE; y++) {
        if (!tile->rows[y].planes[PLANE_REACTIVE])
            continue;
        hold_flames(automaton, tile, y);
        row_candidates candidates;
        filter_row(automaton, tile, y, rows, &candidates);
        while ((candidates.reacting &= ~tile->written[y])) {
            const int32_t x = take_next(&candidates.reacting, directions >> y & 1);
            react(automaton, (pixel_ref){tile, x, y}, candidates.sides[x], candidates.randoms[x]);
        }
        age(automaton, tile, y, candidates.aging & ~tile->written[y]);
    }
}

void KERNEL(sl_react_pair)(void *context, uint32_t block)
{
    for_each_in_pair(context, block, react_tile);
}
