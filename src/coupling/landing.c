#include "coupling/landing.h"

#include "base/random.h"

#include <stdlib.h>

enum {
    COLUMN_REACH = 3, // particle sizes: how far up or down a column a spot is sought
    MAX_ROLL = 48     // hops in one step
};

typedef struct survey {
    const coupling *coupling;
    cover_reader *reader;
    landing *landing;
} survey;

static bool is_debris(const terrain *terrain, uint32_t material)
{
    const uint32_t kind = terrain->materials.kinds[material];
    return kind == SILT_KIND_SOLID || kind == SILT_KIND_POWDER;
}

bool sl_can_take(cover_reader *reader, uint32_t material, cell at)
{
    const terrain *terrain = reader->cover->bodies->terrain;
    const materials *materials = &terrain->materials;
    if (!box_holds(terrain->bounds, at))
        return false;
    const uint32_t occupant = terrain_pixel(terrain, at).material;
    const bool debris = is_debris(terrain, material);
    bool makes_way = occupant == SILT_AIR;
    if (materials->kinds[occupant] == SILT_KIND_GAS)
        makes_way = materials->kinds[material] != SILT_KIND_GAS;
    else if (materials->kinds[occupant] == SILT_KIND_LIQUID)
        makes_way = debris || materials->defs[material].density > materials->defs[occupant].density;
    return makes_way && !is_covered(reader, at, debris);
}

// True of air, gas and liquid that no body covers.
static bool is_passable(const survey *survey, cell at)
{
    const uint32_t kind = kind_at(survey->coupling->terrain, at);
    return kind != SILT_KIND_SOLID && kind != SILT_KIND_POWDER && !is_covered(survey->reader, at, false);
}

static bool can_take(const survey *survey, cell at)
{
    return sl_can_take(survey->reader, survey->landing->material, at);
}

// Adds the spot of the column through `at`, which is passable or holds the particle itself.
static void add_column(const survey *survey, cell at)
{
    const coupling *coupling = survey->coupling;
    const int32_t reach = coupling->config->gravity.y > 0 ? COLUMN_REACH * coupling->particles->size + 2 : 0;
    const int32_t start = at.y;
    while (!can_take(survey, at)) {
        at.y--;
        if (start - at.y > reach || !is_passable(survey, at))
            return;
    }
    // A gas needs nothing under it.
    bool firm = coupling->terrain->materials.kinds[survey->landing->material] == SILT_KIND_GAS;
    while (!firm && !(firm = !can_take(survey, (cell){at.x, at.y + 1})) && at.y - start < reach)
        at.y++;
    // A solid pixel that landed on a body would hang in the air once the body had gone.
    const cell under = {at.x, at.y + 1};
    if (firm && reach > 0 &&
        coupling->terrain->materials.kinds[survey->landing->material] == SILT_KIND_SOLID &&
        box_holds(coupling->terrain->bounds, under) && !terrain_has(coupling->terrain, MASK_SOLID, under) &&
        is_covered(survey->reader, under, true))
        return;
    survey->landing->spots[survey->landing->count++] = (landing_spot){at, firm};
}

static void add_columns(const survey *survey, cell at)
{
    survey->landing->count = 0;
    add_column(survey, at);
    const int32_t first = random_at(step_key(survey->coupling, RANDOM_LANDING), at.x, at.y) & 1 ? 1 : -1;
    bool open[2] = {true, true};
    for (int32_t distance = 1; distance <= survey->coupling->particles->size + 1; distance++) {
        for (int side = 0; side < 2; side++) {
            const cell next = {at.x + (side ? -first : first) * distance, at.y};
            open[side] = open[side] && is_passable(survey, next);
            if (open[side])
                add_column(survey, next);
        }
    }
}

// Returns the first spot that lies over a drop, or at least 45 degrees under the nearest one. It may be null.
static const landing_spot *way_down(const landing *landing)
{
    for (int32_t i = 0; i < landing->count; i++) {
        const cell spot = landing->spots[i].at, nearest = landing->spots[0].at;
        if (!landing->spots[i].firm || (i > 0 && spot.y - nearest.y >= abs(spot.x - nearest.x)))
            return &landing->spots[i];
    }
    return NULL;
}

// The ground beyond the outermost columns has not been looked at, and may fall away steeply.
static void drop_outer_columns(landing *landing, int32_t x, int32_t reach)
{
    while (landing->count > 1 && abs(landing->spots[landing->count - 1].at.x - x) >= reach)
        landing->count--;
}

void sl_find_landing(const coupling *coupling, cover_reader *reader, uint32_t material, cell *at,
                     landing *landing)
{
    const survey survey = {coupling, reader, landing};
    landing->material = material;
    add_columns(&survey, *at);
    if (!is_debris(coupling->terrain, material) || coupling->config->gravity.y <= 0)
        return;
    // Debris that did not roll would build towers.
    for (int32_t hop = 0; hop < MAX_ROLL; hop++) {
        const landing_spot *way = way_down(landing);
        if (!way) {
            drop_outer_columns(landing, at->x, max_i(coupling->particles->size, 2));
            return;
        }
        *at = way->at;
        add_columns(&survey, *at);
    }
    landing->count = 0;
}

landing_spot *sl_best_spot(landing *landing)
{
    landing_spot *best = &landing->spots[0];
    for (landing_spot *spot = best + 1; spot < &landing->spots[landing->count]; spot++)
        if (spot->firm && (!best->firm || spot->at.y > best->at.y))
            best = spot;
    return best;
}
