// Reactions and decay: a kernel. A pixel that has changed in this step is left alone for the rest of it, so a
// reaction spreads one pixel a step in every direction, whatever the order of the scan.
#include "sand/automaton.h"

static const cell SIDES[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

static void replace(const automaton *automaton, spot at, uint32_t material)
{
    // The step number stands in for the place, so that a flame flickers.
    const cell noise = {at.x + (int32_t)(automaton->rules.key & 63), at.y};
    const pixel value = sl_material_pixel(&automaton->sand->terrain->materials, material, noise);
    store_pixel(at.tile->cells, at.x, at.y, value);
    const uint64_t planes = pixel_planes(&automaton->behaviors, value);
    uint64_t *row = at.tile->rows[at.y].planes;
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        row[plane] = (row[plane] & ~bit(at.x)) | (planes >> plane & 1) << at.x;
    mark_moved(at.tile, at.y, bit(at.x));
}

// A pixel is spared if the game made it indestructible.
static bool may_become(const automaton *automaton, spot at, uint32_t material, uint32_t into)
{
    const uint32_t usual = automaton->sand->terrain->materials.defs[material].flags;
    return into == material || *spot_look(at) & LOOK_DESTRUCTIBLE || !(usual & SILT_PIXEL_DESTRUCTIBLE);
}

static void note_blast(const automaton *automaton, spot at, uint32_t material, uint32_t into)
{
    const float radius = automaton->sand->terrain->materials.defs[material].blast_radius;
    if (into == material || radius <= at.tile->blast_radius)
        return;
    at.tile->blast = (cell){at.tile->tile->at.x * TILE + at.x, at.tile->tile->at.y * TILE + at.y};
    at.tile->blast_radius = radius;
}

// Gives true if the starter itself changed.
static bool react_with(const automaton *automaton, spot starter, spot other, const reaction *reaction,
                       uint32_t side)
{
    const uint32_t material = spot_material(starter), other_material = spot_material(other);
    const uint64_t barred =
        other.tile->written[other.y] | (other_material == SILT_AIR ? other.tile->cover[other.y] : 0);
    // Two of a kind would each start the same reaction, so only the upper or left one does.
    if (barred >> other.x & 1 || (other_material == material && side >= 2) ||
        (reaction->needs_destructible && !(*spot_look(other) & LOOK_DESTRUCTIBLE)) ||
        !may_become(automaton, starter, material, reaction->starter_into) ||
        !may_become(automaton, other, other_material, reaction->other_into))
        return false;

    starter.tile->restless = true;
    // A flame would otherwise drift off before its fuel could catch.
    if (other_material != SILT_AIR && other_material != material && spot_in(starter, PLANE_GAS))
        starter.tile->moved[starter.y] |= bit(starter.x);
    if (!happens(reaction->chance, spot_random(automaton, starter, FOR_REACTING + side)))
        return false;
    note_blast(automaton, starter, material, reaction->starter_into);
    note_blast(automaton, starter, other_material, reaction->other_into);
    if (reaction->other_into != other_material)
        replace(automaton, other, reaction->other_into);
    if (reaction->starter_into != material)
        replace(automaton, starter, reaction->starter_into);
    return reaction->starter_into != material;
}

static void live(const automaton *automaton, spot at)
{
    const behaviors *behaviors = &automaton->behaviors;
    const uint32_t material = spot_material(at);
    const behavior *behavior = &behaviors->of[material];
    const uint64_t random = spot_random(automaton, at, FOR_AGING);
    if (behavior->starts_reactions) {
        uint16_t found[4];
        for (uint32_t side = 0; side < 4; side++)
            found[side] = behaviors->reaction_of[material][spot_material(
                spot_near(at.tile, at.x + SIDES[side].x, at.y + SIDES[side].y))];
        for (uint32_t i = 0; i < 4 && (found[0] | found[1] | found[2] | found[3]); i++) {
            const uint32_t side = (i ^ (uint32_t)random) & 3;
            const reaction *reaction = &behaviors->reactions[found[side]];
            if (reaction->chance &&
                react_with(automaton, at, spot_near(at.tile, at.x + SIDES[side].x, at.y + SIDES[side].y),
                           reaction, side))
                return;
        }
    }

    at.tile->restless |= behavior->aging != 0;
    if (!happens(behavior->aging, random))
        return;
    uint32_t *look = spot_look(at);
    if (look_state(*look) >= behavior->last_age) {
        replace(automaton, at, automaton->sand->terrain->materials.defs[material].decays_into);
    } else {
        *look = look_with_state(*look, look_state(*look) + 1);
        at.tile->aged = true;
    }
}

static void react_tile(const automaton *automaton, sand_tile *tile)
{
    if (!tile->lively)
        return;
    const uint64_t directions = spot_random(automaton, (spot){tile, 1, 0}, FOR_SCANNING);
    for (int32_t y = 0; y < TILE; y++)
        for (uint64_t lively = tile->rows[y].planes[PLANE_LIVELY]; (lively &= ~tile->written[y]);)
            live(automaton, (spot){tile, take_next(&lively, directions >> y & 1), y});
}

void KERNEL(sl_react_pair)(void *context, uint32_t block)
{
    visit_pair(context, block, react_tile);
}
