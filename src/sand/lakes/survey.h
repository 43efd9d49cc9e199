// Finding where a lake can gain and lose pixels.
//
// A survey reads the parts of the shore in order of promise, and stops as soon as it has the best sites that
// were asked for. So its cost follows the number of pixels that will move, and not the size of the lake.
// Surveys only read the terrain, and so run on the pool.
#pragma once

#include "base/cell_map.h"
#include "base/sort.h"
#include "sand/barriers.h"
#include "sand/lakes/lakes.h"

enum {
    HEAD_ONE = 16, // one pixel of height, in the fixed point of hydraulic heads
    // Added to the height of an opening in particle liquid, so that it is filled only if there is no other.
    WET_PENALTY = 2 * SILT_MAX_WORLD_SIZE,
    LAKES_PER_BLOCK = 4
};

// A pixel that the lake could fill, which is an opening, or one of its surface that it could give up.
typedef struct site {
    cell at;
    int32_t head;  // the y at which the lake would stand there, in units of HEAD_ONE
    int32_t side;  // -1 or 1 for an opening beside the lake, and otherwise 0
    int32_t cover; // px of lighter liquid that lie over it, if the survey weighs layers
    int32_t jet;   // px that levelling lets its row grow by
    bool blocked;  // an opening that falling liquid holds for now
} site;

// Returns the barriers of a tile if they have been found already, and otherwise null.
typedef const barriers *barrier_lookup(const tile *tile);

// The working memory of one block of surveys, with the barriers that it has looked up.
typedef struct surveyor {
    alignas(CACHE_LINE) const terrain *terrain;
    barrier_source source;
    barrier_lookup *known; // or null
    cell_map tiles;
    ARRAY(barriers) barriers; // by their numbers in `tiles`
    ARRAY(site) sites, unranked;
    ARRAY(sort_entry) order, scratch;
    bool failed; // memory ran out, so some sites are missing
} surveyor;

// Forgets the sites and barriers, which do not outlast a piece of work.
void sl_surveyor_reset(surveyor *surveyor, const terrain *terrain, barrier_source source,
                       barrier_lookup *known);
void sl_surveyor_free(surveyor *surveyor, heap *heap);

typedef struct site_query {
    const lake *lake;
    uint32_t wanted;    // it may find more
    int32_t last_head;  // sites beyond this are of no use: higher openings, or a lower surface
    int32_t all_beyond; // every opening lower than this head is wanted, however many there are
    // For levelling: lighter liquid on the lake counts by its weight, ties are broken at random by `key`, and
    // openings in particle liquid are left out. Otherwise ties go to the site nearest to `near_x`.
    bool leveling;
    uint64_t key;
    int32_t near_x;
    uint32_t *work; // gains a measure of the survey's cost that depends on the pixels alone
} site_query;

// These append to the surveyor's sites, best first, and return where they are. The best opening is the
// lowest, and the best pixel of the surface is the highest.
span sl_find_openings(surveyor *surveyor, const site_query *query);
span sl_find_surface_pixels(surveyor *surveyor, const site_query *query);

// Returns the barriers of a tile, until the next call. Null means no memory.
const barriers *sl_barriers_of(surveyor *surveyor, cell tile);

typedef enum vacancy {
    VACANCY_NONE,
    VACANCY_WET, // in particle liquid
    VACANCY_DRY
} vacancy;

// Says whether a pixel is air or gas that no body covers.
vacancy sl_vacancy(surveyor *surveyor, cell at);

// Climbs from `at` through resting liquid that is lighter than `density`, and gives the first pixel that is
// not liquid and the weight of those passed. It returns false if it meets liquid that has yet to sink or
// land.
bool sl_climb_lighter_liquid(const terrain *terrain, cell at, float density, cell *top, float *weight);
