#include "coupling/lift.h"

#include "coupling/breaches.h"
#include "coupling/currents.h"
#include "coupling/settle.h"
#include "terrain/active.h"

enum {
    GRID_BLOCKS_PER_JOB = 8,
    TILES_PER_JOB = 4,
    BODIES_PER_JOB = 8,
    FLOW_REACH = 8,    // px: how far pixel liquid looks sideways for a place to flow to
    SPLASH_MARGIN = 6, // px that are lifted beyond a body's way
    SPLASH_STEPS = 2   // of a body's motion that its way covers
};

// What one job has found.
typedef struct findings {
    alignas(CACHE_LINE) selection liquid;
    selection supply;   // liquid that a breach will soon draw on
    selection grains;   // of powder
    uint32_t shoreline; // a bit for each of the job's grid blocks that is wet and near pixel liquid
} findings;

typedef struct lifting {
    coupling *coupling;
    bool may_lift;
    uint32_t grid_jobs; // these come first, and the jobs of tiles after them
    ARRAY(const tile *) tiles;
    const index_array *slots;
    ARRAY(findings) found; // one for each job
} lifting;

static bool may_lift(const coupling *coupling)
{
    return coupling->config->splash && coupling->particles->living < splash_limit(coupling);
}

// Half of the budget is kept for the jets.
static uint32_t supply_limit(const coupling *coupling)
{
    return splash_limit(coupling) / 2;
}

static void search_grid(const lifting *lifting, uint32_t job)
{
    const coupling *coupling = lifting->coupling;
    const particles *particles = coupling->particles;
    findings *found = &lifting->found.at[job];
    const span own = block_span(job, GRID_BLOCKS_PER_JOB, particles->pressure_cache.count);
    for (uint32_t i = own.first; i < own.end; i++) {
        const cached_pressure *block = &particles->pressure_cache.at[i];
        if (!block->wet)
            continue;
        if (sl_terrain_may_have(coupling->terrain, 1 << MASK_LIQUID,
                                box_grow(sl_block_pixels(particles, block), FLOW_REACH)))
            found->shoreline |= 1U << (i - own.first);
        if (lifting->may_lift) {
            sl_select_disturbed_liquid(coupling, block, &found->liquid);
            sl_select_eroded_grains(coupling, block, &found->grains);
        }
    }
}

static void search_grid_and_tiles(void *context, uint32_t job)
{
    const lifting *lifting = context;
    if (job < lifting->grid_jobs) {
        search_grid(lifting, job);
        return;
    }
    const coupling *coupling = lifting->coupling;
    findings *found = &lifting->found.at[job];
    selection *supply = coupling->particles->living < supply_limit(coupling) ? &found->supply : NULL;
    const span own = block_span(job - lifting->grid_jobs, TILES_PER_JOB, lifting->tiles.count);
    for (uint32_t i = own.first; i < own.end; i++)
        sl_find_breaches(coupling, lifting->tiles.at[i], &found->liquid, supply);
}

// Selects the liquid near the part of a body's outline that faces the way it moves.
static void select_before_body(const coupling *coupling, const body *body, selection *liquid)
{
    const float way = SPLASH_STEPS * vec_length(body->velocity) * coupling->config->step_seconds;
    const int32_t reach = (int32_t)min_f(body_extent(body) + way + SPLASH_MARGIN, MAX_DISTURBANCE_REACH);
    outline_edge edges[MAX_OUTLINE_EDGES];
    const footprint footprint = footprint_of(coupling->bodies, body);
    uint32_t cursor = 0; // the first ring is the outer one
    const uint32_t count = footprint_ring(&footprint, &cursor, edges);
    float skipped = (float)reach; // px of outline since the last point
    for (uint32_t i = 0; i < count; i++) {
        skipped += vec_length(edges[i].normal);
        if (2 * skipped < (float)reach || vec_dot(edges[i].normal, body->velocity) < 0)
            continue;
        skipped = 0;
        sl_select_liquid_around(liquid, position_pixel(position_add(body->at, edges[i].from)),
                                (cell){reach, reach}, coupling->particles->size);
    }
}

static void search_bodies(void *context, uint32_t job)
{
    const lifting *lifting = context;
    const span own = block_span(job, BODIES_PER_JOB, lifting->slots->count);
    for (uint32_t i = own.first; i < own.end; i++)
        select_before_body(lifting->coupling, bodies_at(lifting->coupling->bodies, lifting->slots->at[i]),
                           &lifting->found.at[job].liquid);
}

// Particle liquid holds pixel liquid back, and it comes and goes without any pixel changing. Stuck
// particles go nowhere, and must let the tiles sleep.
static void wake_shoreline(const lifting *lifting)
{
    const particles *particles = lifting->coupling->particles;
    if (sl_all_are_stuck(particles))
        return;
    for (uint32_t job = 0; job < lifting->grid_jobs; job++) {
        const cached_pressure *blocks = &particles->pressure_cache.at[(size_t)job * GRID_BLOCKS_PER_JOB];
        EACH_BIT (i, lifting->found.at[job].shoreline)
            sl_terrain_wake(lifting->coupling->terrain, box_grow(sl_block_pixels(particles, &blocks[i]), 1));
    }
}

static void absorb(selection *into, selection *from)
{
    sl_selection_merge(into, from);
    sl_selection_free(from);
}

static void keep_only_liquid(selection *selection)
{
    for (uint32_t i = 0; i < selection->patches.count; i++) {
        const cell tile = selection->tiles.cells.at[i];
        const uint64_t *liquid = terrain_page(selection->terrain, tile.x, tile.y)->masks[MASK_LIQUID];
        for (int32_t y = 0; y < TILE; y++)
            selection->patches.at[i].rows[y] &= liquid[y];
    }
}

static void keep_only_active(selection *selection)
{
    for (uint32_t i = 0; i < selection->patches.count; i++)
        if (!tile_is_active(selection->terrain, selection->tiles.cells.at[i]))
            memset(selection->patches.at[i].rows, 0, sizeof selection->patches.at[i].rows);
}

static bool lift_findings(const lifting *lifting)
{
    coupling *coupling = lifting->coupling;
    findings *all = &lifting->found.at[0];
    for (uint32_t job = 1; job < lifting->found.count; job++) {
        absorb(&all->liquid, &lifting->found.at[job].liquid);
        absorb(&all->supply, &lifting->found.at[job].supply);
        absorb(&all->grains, &lifting->found.at[job].grains);
    }
    const int32_t size = coupling->particles->size;
    const uint32_t limit = splash_limit(coupling);
    const packing erosion = {.limit = limit, .velocity = sl_eroded_grain_velocity, .context = coupling};
    sl_select_liquid_above(&all->liquid);
    sl_select_liquid_above(&all->supply);
    keep_only_active(&all->liquid);
    keep_only_active(&all->supply);
    keep_only_active(&all->grains);
    bool whole = sl_lift_selection(coupling, &all->liquid, (packing){.limit = limit}, size, LOWEST_FIRST);
    keep_only_liquid(&all->supply);
    whole &= sl_lift_selection(coupling, &all->supply, (packing){.limit = supply_limit(coupling)}, size,
                               HIGHEST_FIRST);
    whole &= sl_lift_selection(coupling, &all->grains, erosion, 1, LOWEST_FIRST);
    return whole;
}

static bool search_and_lift(lifting *lifting, job_function *search, uint32_t jobs)
{
    coupling *coupling = lifting->coupling;
    if (jobs == 0)
        return true;
    if (!ARRAY_RESIZE(coupling->heap, lifting->found, jobs))
        return false;
    const selection empty = {.terrain = coupling->terrain};
    for (uint32_t job = 0; job < jobs; job++)
        lifting->found.at[job] = (findings){.liquid = empty, .supply = empty, .grains = empty};
    sl_jobs_run(coupling->jobs, "coupling.lift", search, lifting, jobs);
    wake_shoreline(lifting);
    const bool whole = lift_findings(lifting);
    ARRAY_FREE(coupling->heap, lifting->found);
    return whole;
}

static bool list_awake_liquid(lifting *lifting)
{
    const coupling *coupling = lifting->coupling;
    if (!lifting->may_lift || coupling->config->gravity.y <= 0)
        return true;
    for (const tile *tile = coupling->terrain->lists[LIST_AWAKE]; tile; tile = tile->next[LIST_AWAKE])
        if (tile->page->summary[MASK_LIQUID] && !ARRAY_PUSH(coupling->heap, lifting->tiles, tile))
            return false;
    return true;
}

bool sl_lift_disturbed_pixels(coupling *coupling)
{
    lifting lifting = {.coupling = coupling,
                       .may_lift = may_lift(coupling),
                       .grid_jobs =
                           divide_up(coupling->particles->pressure_cache.count, GRID_BLOCKS_PER_JOB)};
    const bool whole = list_awake_liquid(&lifting) &&
                       search_and_lift(&lifting, search_grid_and_tiles,
                                       lifting.grid_jobs + divide_up(lifting.tiles.count, TILES_PER_JOB));
    ARRAY_FREE(coupling->heap, lifting.tiles);
    return whole;
}

bool sl_lift_before_bodies(coupling *coupling, const index_array *slots)
{
    lifting lifting = {.coupling = coupling, .slots = slots};
    return !may_lift(coupling) ||
           search_and_lift(&lifting, search_bodies, divide_up(slots->count, BODIES_PER_JOB));
}
