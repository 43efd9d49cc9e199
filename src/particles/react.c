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

// A search for the materials that some particles react with.
typedef struct partner_search {
    material_set partners;
    uint8_t inert[2]; // the last two materials that were seen and are no partners
} partner_search;

// Returns the highest material in a sub-cell that is at most `max` and not known to be inert, or else air.
static uint8_t highest_unknown(const partner_search *search, const uint8_t materials[SUBCELL * SUBCELL],
                               uint8_t max)
{
    const uint8_t first = search->inert[0], second = search->inert[1];
    uint8_t highest = SILT_AIR;
    for (int i = 0; i < SUBCELL * SUBCELL; i++) {
        const uint8_t own = materials[i], unknown = own & -((own != first) & (own != second) & (own <= max));
        highest = unknown > highest ? unknown : highest;
    }
    return highest;
}

static bool has_partner(partner_search *search, const uint8_t materials[SUBCELL * SUBCELL])
{
    for (uint8_t material = UINT8_MAX;
         (material = highest_unknown(search, materials, material)) != SILT_AIR;) {
        if (material_set_has(&search->partners, material))
            return true;
        search->inert[1] = search->inert[0];
        search->inert[0] = material;
    }
    return false;
}

// Finds the materials that any particle of a run reacts with. Returns false if there are none.
static bool find_partners(const fluid *fluid, const particle_run *run, material_set *partners)
{
    const particle_payload *payloads = fluid->particles->payloads.at;
    const uint32_t end = run->material == SILT_AIR ? run->particles.end : run->particles.first + 1;
    material_set all = {0};
    bool any = false;
    for (uint32_t i = run->particles.first; i < end; i++) {
        any |= fluid->materials.of[payloads[i].material].reacts;
        material_set_unite(&all, &fluid->materials.partners[payloads[i].material]);
    }
    *partners = all;
    return any;
}

bool sl_may_react_in(const fluid *fluid, const particle_run *run, box pixels)
{
    partner_search search = {.inert = {SILT_AIR, SILT_AIR}};
    if (!find_partners(fluid, run, &search.partners))
        return false;
    const terrain *terrain = fluid->particles->terrain;
    uint64_t partner_bits = 0;
    for (size_t word = 0; word < COUNT_OF(search.partners.words); word++)
        partner_bits |= search.partners.words[word];
    const box tiles = tiles_of(pixels);
    for (int32_t y = tiles.y0; y < tiles.y1; y++) {
        for (int32_t x = tiles.x0; x < tiles.x1; x++) {
            const page *page = terrain_page(terrain, x, y);
            const uint64_t occupied = page->summary[MASK_SOLID] | page->summary[MASK_LOOSE];
            // Listing all the materials of a page pays only if steps are not writing to it.
            const bool busy = page->needed_until >= terrain->pages.step;
            if (!occupied || (!busy && !(sl_page_materials(page) & partner_bits)))
                continue;
            subcell unpacked;
            EACH_BIT (index, occupied & subcells_touching(box_in_tile(pixels, (cell){x, y})))
                if (has_partner(&search, page_subcell(page, index, &unpacked)->material))
                    return true;
        }
    }
    return false;
}

void sl_find_reacting_pairs(const move_worker *worker, const particle_run *run)
{
    const fluid *fluid = worker->fluid;
    const particle_payload *payloads = fluid->particles->payloads.at;
    const span particles = run->particles;
    if (run->material != SILT_AIR && !fluid->materials.reaction_of[run->material][run->material])
        return;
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
}
