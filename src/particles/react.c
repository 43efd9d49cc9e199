// Testing particles against the pixels and the particles beside them for reactions.
#include "particles/react.h"

#include "base/random.h"
#include "terrain/read.h"

// Returns the first solid or liquid pixel within a cell of a particle, or else the last pixel tried. The grid
// holds liquid a little away from what it lies against, so touching alone would miss reactions. The search
// goes down in half of the steps, and in another direction in the rest.
static cell find_nearby_pixel(const fluid *fluid, uint32_t index, cell at)
{
    static const cell DIRECTIONS[] = {{0, 1}, {0, 1}, {0, 1}, {0, -1}, {1, 0}, {-1, 0}};
    const cell heading = DIRECTIONS[hash_join(fluid->rules.key, index) % COUNT_OF(DIRECTIONS)];
    const page *page = NULL;
    for (int32_t i = 0; i < fluid->width; i++) {
        const cell next = {at.x + heading.x, at.y + heading.y};
        page = page ? page : terrain_page(fluid->particles->terrain, at.x >> TILE_SHIFT, at.y >> TILE_SHIFT);
        const int32_t row = at.y & (TILE - 1);
        if ((page->masks[MASK_LIQUID][row] | page->masks[MASK_SOLID][row]) >> (at.x & (TILE - 1)) & 1)
            break;
        const bool leaves_tile = ((at.x ^ next.x) | (at.y ^ next.y)) >> TILE_SHIFT;
        if (leaves_tile)
            page = NULL;
        at = next;
    }
    return at;
}

static void look_for_reaction(const move_worker *worker, uint32_t index, cell at)
{
    const fluid *fluid = worker->fluid;
    const uint32_t other = terrain_pixel(fluid->particles->terrain, at).material;
    if (other != SILT_AIR &&
        fluid->materials.reaction_of[fluid->particles->payloads.at[index].material][other])
        defer_command(worker, (particle_command){.kind = COMMAND_REACT_WITH_PIXEL, .index = index, .at = at});
}

void sl_find_reacting_pixels(const move_worker *worker, uint32_t index, cell at, const cell *hit)
{
    const terrain *terrain = worker->fluid->particles->terrain;
    if (terrain_has(terrain, MASK_LOOSE, at) && !terrain_has(terrain, MASK_LIQUID, at))
        look_for_reaction(worker, index, at);
    look_for_reaction(worker, index, hit ? *hit : find_nearby_pixel(worker->fluid, index, at));
}

// Returns false if all the particles are of one material that does not react with itself.
static bool is_mixed(const fluid *fluid, span particles)
{
    const particle_payload *payloads = fluid->particles->payloads.at;
    const uint32_t material = payloads[particles.first].material;
    uint32_t others = fluid->materials.reaction_of[material][material];
    for (uint32_t i = particles.first; i < particles.end; i++)
        others |= payloads[i].material ^ material;
    return others != 0;
}

bool sl_find_reacting_pairs(const move_worker *worker, span particles)
{
    const fluid *fluid = worker->fluid;
    const particle_payload *payloads = fluid->particles->payloads.at;
    if (!is_mixed(fluid, particles))
        return false;
    uint32_t last[CELLS];
    uint64_t seen = 0;
    for (uint32_t i = particles.first; i < particles.end; i++) {
        const int32_t cell = payloads[i].cell & CELL_INDEX;
        if (payloads[i].cell & CELL_NONE)
            continue;
        if (seen >> cell & 1 &&
            fluid->materials.reaction_of[payloads[i].material][payloads[last[cell]].material])
            defer_command(worker, (particle_command){
                                      .kind = COMMAND_REACT_WITH_PARTICLE, .index = i, .other = last[cell]});
        seen |= bit(cell);
        last[cell] = i;
    }
    return true;
}
