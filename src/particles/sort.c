// Sorting the particles by block: a stable counting sort, in pieces. A piece lists the few blocks that its
// particles go to. Only those lists are sorted, to give each a place in the new order.
#include "particles/walls.h"

enum {
    PIECE = 512,
    FEWEST_PARTICLES = 3, // for pressure in a block; fewer cannot fill half of a cell and its surroundings
    LOOK_BACK = 12,       // destinations searched before one is listed again
    CACHED_SHAPES = 128   // a power of two
};

// Finds particles' cells. Neighbours in the order are neighbours in space, so it remembers.
typedef struct locator {
    const fluid *fluid;
    cell tile;
    uint64_t cut; // the sub-cells of that tile that have something closed in them
    cell cached[CACHED_SHAPES];
    shape shapes[CACHED_SHAPES];
} locator;

static bool find_cut_cell(locator *locator, cell pixel, cell *home)
{
    const fluid *fluid = locator->fluid;
    const int32_t place = (home->x * BLOCK + home->y) & (CACHED_SHAPES - 1);
    if (locator->cached[place].x != home->x || locator->cached[place].y != home->y) {
        locator->cached[place] = *home;
        locator->shapes[place] = sl_cell_shape(fluid, *home, NULL);
    }
    return locator->shapes[place].rows[pixel.y & (fluid->width - 1)] >> (pixel.x & (fluid->width - 1)) & 1 ||
           sl_sliver_home(fluid, pixel, home);
}

static void enter_tile(locator *locator, cell tile)
{
    const page *page = terrain_page(locator->fluid->particles->terrain, tile.x, tile.y);
    uint64_t cut = page->summary[MASK_SOLID] | page->summary[MASK_LIQUID];
    if (locator->fluid->width > SUBCELL) { // a cell is then 2x2 sub-cells
        cut |= (cut & UINT64_C(0x5555555555555555)) << 1 | (cut >> 1 & UINT64_C(0x5555555555555555));
        cut |= (cut & UINT64_C(0x00ff00ff00ff00ff)) << 8 | (cut >> 8 & UINT64_C(0x00ff00ff00ff00ff));
    }
    locator->tile = tile;
    locator->cut = cut;
}

static uint32_t list_destination(const fluid *fluid, workspace *space, uint64_t key)
{
    for (uint32_t i = space->destinations.count; i > 0 && space->destinations.count - i < LOOK_BACK; i--)
        if (space->destinations.at[i - 1].key == key)
            return i - 1;
    return ARRAY_PUSH(fluid->heap, space->destinations, (sort_entry){key, 0}) ? space->destinations.count - 1
                                                                              : UINT32_MAX;
}

static void locate_piece(void *context, uint32_t piece)
{
    const fluid *fluid = context;
    const particle_motion *motions = fluid->particles->motions.at;
    particle_payload *payloads = fluid->particles->payloads.at;
    uint16_t *destinations = fluid->destinations.at;
    workspace *space = &fluid->workspaces.at[piece];
    const span own = block_span(piece, PIECE, fluid->particles->motions.count);
    const int32_t shift = fluid->shift;
    locator locator;
    locator.fluid = fluid;
    memset(locator.cached, 0x7f, sizeof locator.cached);
    enter_tile(&locator, (cell){0, 0});
    space->destinations.count = 0;

    uint64_t last_key = UINT64_MAX;
    uint32_t destination = 0;
    for (uint32_t i = own.first; i < own.end; i++) {
        if (payloads[i].pixels == 0)
            continue;
        const cell pixel = particle_pixel(&motions[i]), tile = tile_of(pixel);
        if ((tile.x ^ locator.tile.x) | (tile.y ^ locator.tile.y))
            enter_tile(&locator, tile);
        cell home = {pixel.x >> shift, pixel.y >> shift};
        uint32_t flags = fluid->substances[payloads[i].material].liquid ? 0 : CELL_DEBRIS;
        if (locator.cut >> ((pixel.y & (TILE - SUBCELL)) + (pixel.x >> 3 & 7)) & 1) {
            cell found = home;
            flags |= find_cut_cell(&locator, pixel, &found) ? 0 : CELL_NONE;
            home = found;
        }
        payloads[i].cell = (uint8_t)(flags | (uint32_t)((home.y & 7) * BLOCK + (home.x & 7)));

        const uint64_t key = block_key((cell){home.x >> 3, home.y >> 3});
        if (key != last_key)
            destination = list_destination(fluid, space, key);
        if (destination == UINT32_MAX)
            return;
        last_key = key;
        destinations[i] = (uint16_t)destination;
        space->destinations.at[destination].value++;
    }
}

// Turns each destination's count into its first place, and lists the runs.
static bool place_destinations(fluid *fluid, uint32_t pieces)
{
    fluid->order.count = fluid->runs.count = 0;
    for (uint32_t piece = 0; piece < pieces; piece++) {
        const workspace *space = &fluid->workspaces.at[piece];
        if (!ARRAY_RESERVE(fluid->heap, fluid->order, fluid->order.count + space->destinations.count))
            return false;
        for (uint32_t i = 0; i < space->destinations.count; i++)
            fluid->order.at[fluid->order.count++] =
                (sort_entry){space->destinations.at[i].key, piece * PIECE + i};
    }
    if (!ARRAY_RESERVE(fluid->heap, fluid->scratch, fluid->order.count) ||
        !ARRAY_RESERVE(fluid->heap, fluid->runs, fluid->order.count))
        return false;
    sl_sort(fluid->order.at, fluid->order.count, fluid->scratch.at);

    uint32_t placed = 0;
    for (uint32_t i = 0; i < fluid->order.count; i++) {
        const sort_entry entry = fluid->order.at[i];
        if (i == 0 || entry.key != fluid->order.at[i - 1].key)
            fluid->runs.at[fluid->runs.count++] = (run){.key = entry.key, .particles.first = placed};
        sort_entry *destination =
            &fluid->workspaces.at[entry.value / PIECE].destinations.at[entry.value % PIECE];
        const uint32_t count = destination->value;
        destination->value = placed;
        fluid->runs.at[fluid->runs.count - 1].particles.end = placed += count;
    }
    return true;
}

// The grid's blocks are idle during the sort, and lend their memory. A second pair of arrays would add a
// quarter to the liquid's.
static particle_motion *staged_motions(const fluid *fluid)
{
    return (particle_motion *)&fluid->blocks.at[1];
}

static particle_payload *staged_loads(const fluid *fluid)
{
    return (particle_payload *)&staged_motions(fluid)[fluid->particles->living];
}

static void scatter_piece(void *context, uint32_t piece)
{
    const fluid *fluid = context;
    const particle_motion *motions = fluid->particles->motions.at;
    const particle_payload *payloads = fluid->particles->payloads.at;
    particle_motion *new_motions = staged_motions(fluid);
    particle_payload *new_loads = staged_loads(fluid);
    const uint16_t *destinations = fluid->destinations.at;
    sort_entry *places = fluid->workspaces.at[piece].destinations.at;
    const span own = block_span(piece, PIECE, fluid->particles->motions.count);
    for (uint32_t i = own.first; i < own.end; i++) {
        if (payloads[i].pixels == 0)
            continue;
        const uint32_t place = places[destinations[i]].value++;
        new_motions[place] = motions[i];
        new_loads[place] = payloads[i];
    }
}

static void return_runs(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const particles *particles = fluid->particles;
    const span own = block_span(job, RUNS_PER_JOB, fluid->runs.count);
    for (run *run = &fluid->runs.at[own.first]; run < &fluid->runs.at[own.end]; run++) {
        const size_t first = run->particles.first, count = run->particles.end - first;
        memcpy(&particles->motions.at[first], &staged_motions(fluid)[first], count * sizeof(particle_motion));
        memcpy(&particles->payloads.at[first], &staged_loads(fluid)[first], count * sizeof(particle_payload));
        uint32_t liquid = 0;
        for (size_t i = first; i < first + count && liquid < FEWEST_PARTICLES; i++)
            liquid += particles->payloads.at[i].cell <= CELL_INDEX;
        run->has_pressure = liquid == FEWEST_PARTICLES;
    }
}

// While the particles are staged, arrays that are too roomy can be replaced without a copy.
static void trim_arrays(particles *own, heap *heap)
{
    const uint32_t snug = own->living + own->living / 16 + PIECE;
    if (own->motions.capacity <= snug + snug / 16)
        return;
    particles fresh = {0};
    if (ARRAY_RESERVE(heap, fresh.motions, snug) && ARRAY_RESERVE(heap, fresh.payloads, snug)) {
        SWAP(own->motions, fresh.motions);
        SWAP(own->payloads, fresh.payloads);
    }
    ARRAY_FREE(heap, fresh.motions);
    ARRAY_FREE(heap, fresh.payloads);
}

bool sl_sort_particles(fluid *fluid)
{
    particles *particles = fluid->particles;
    jobs *jobs = particles->terrain->jobs;
    const uint32_t count = particles->motions.count, pieces = divide_up(count, PIECE);
    const uint32_t per_block = sizeof(block) / (sizeof(particle_motion) + sizeof(particle_payload));
    if (!sl_reserve_blocks(fluid, divide_up(count, per_block)) ||
        !ARRAY_RESERVE(fluid->heap, fluid->destinations, count) ||
        !ARRAY_RESERVE_ZEROED(fluid->heap, fluid->workspaces, pieces))
        return false;
    sl_jobs_run(jobs, "particles.locate", locate_piece, fluid, pieces);
    if (fluid->heap->refused || !place_destinations(fluid, pieces))
        return false;
    sl_jobs_run(jobs, "particles.sort", scatter_piece, fluid, pieces);
    trim_arrays(particles, fluid->heap);
    sl_jobs_run(jobs, "particles.sort", return_runs, fluid, divide_up(fluid->runs.count, RUNS_PER_JOB));
    particles->motions.count = particles->payloads.count = particles->living;
    return true;
}
