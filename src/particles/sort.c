// A stable counting sort of the particles, in parallel batches. Each batch lists the few blocks that its
// particles go to. Only those lists are sorted, which gives each entry its offset in the new order.
#include "particles/sort.h"

#include "particles/pressure_cache.h"
#include "particles/walls.h"

enum {
    SORT_BATCH = 512,       // particles in a job: few enough that they go to only a few blocks
    MIN_PARTICLES = 3,      // for a block to have pressure, since fewer cannot make any cell liquid
    CROWDED_PARTICLES = 10, // a block with this many always has it, which holds a thin stream together
    LOOK_BACK = 12,         // the destinations that are searched; listing one twice is harmless
    CACHED_REGIONS = 128    // enough for the cells of two blocks; it must be a power of two
};

// Finds the cells of particles. It caches the last tile and recent cut cells, because consecutive particles
// are close together.
typedef struct locator {
    const fluid *fluid;
    cell tile;
    uint64_t cut; // the sub-cells of that tile that have something closed in them
    cell cached[CACHED_REGIONS];
    cell_region regions[CACHED_REGIONS];
} locator;

// Corrects `home` for a pixel in a cell that terrain cuts. Returns false if the pixel belongs to no cell.
static bool find_cut_cell(locator *locator, cell pixel, cell *home)
{
    const fluid *fluid = locator->fluid;
    const int32_t place = (home->x * BLOCK + home->y) & (CACHED_REGIONS - 1);
    if (locator->cached[place].x != home->x || locator->cached[place].y != home->y) {
        locator->cached[place] = *home;
        locator->regions[place] = sl_main_region(fluid, *home, NULL);
    }
    const uint32_t row = locator->regions[place].rows[pixel.y & (fluid->width - 1)];
    const bool in_main_region = row >> (pixel.x & (fluid->width - 1)) & 1;
    return in_main_region || sl_sliver_home(fluid, pixel, home);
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

// Returns the index of a block in a batch's destinations, adding it if need be, or UINT32_MAX if memory runs
// out.
static uint32_t list_destination(const fluid *fluid, workspace *space, uint64_t key)
{
    for (uint32_t i = space->destinations.count; i > 0 && space->destinations.count - i < LOOK_BACK; i--)
        if (space->destinations.at[i - 1].key == key)
            return i - 1;
    return ARRAY_PUSH(fluid->heap, space->destinations, (sort_entry){key, 0}) ? space->destinations.count - 1
                                                                              : UINT32_MAX;
}

static bool is_cut(uint64_t cut, cell pixel)
{
    return cut >> ((pixel.y & (TILE - SUBCELL)) + (pixel.x & (TILE - 1)) / SUBCELL) & 1;
}

static uint8_t cell_index(cell home)
{
    return (uint8_t)((home.y & (BLOCK - 1)) * BLOCK + (home.x & (BLOCK - 1)));
}

// Sets the cells of the particles from `first` on, for as long as they are like the one before: of its
// material, in its block and its tile, and in no sub-cell that is `cut`. Most are. Returns the index at which
// it stopped.
static uint32_t locate_followers(const fluid *fluid, uint64_t cut, uint32_t first, uint32_t end)
{
    const particle_motion *motions = fluid->particles->motions.at;
    particle_payload *payloads = fluid->particles->payloads.at;
    uint16_t *destinations = fluid->destinations.at;
    const particle_motion leader = motions[first - 1];
    const uint8_t material = payloads[first - 1].material, flags = payloads[first - 1].cell & CELL_DEBRIS;
    const uint16_t destination = destinations[first - 1];
    const int32_t shift = PARTICLE_SHIFT + fluid->shift,
                  area_shift = min_i(shift + BLOCK_SHIFT, PARTICLE_SHIFT + TILE_SHIFT);
    uint32_t i = first;
    for (; i < end && payloads[i].material == material && payloads[i].pixels > 0; i++) {
        const int32_t x = motions[i].x, y = motions[i].y;
        if (((x ^ leader.x) | (y ^ leader.y)) >> area_shift ||
            (cut && is_cut(cut, particle_pixel(&motions[i]))))
            break;
        payloads[i].cell = flags | cell_index((cell){x >> shift, y >> shift});
        destinations[i] = destination;
    }
    return i;
}

static void locate_batch(void *context, uint32_t batch)
{
    const fluid *fluid = context;
    const particle_motion *motions = fluid->particles->motions.at;
    particle_payload *payloads = fluid->particles->payloads.at;
    uint16_t *destinations = fluid->destinations.at;
    workspace *space = &fluid->workspaces.at[batch];
    const span own = block_span(batch, SORT_BATCH, fluid->particles->motions.count);
    const int32_t shift = fluid->shift;
    locator locator;
    locator.fluid = fluid;
    memset(locator.cached, 0x7f, sizeof locator.cached); // no cell has these coordinates
    enter_tile(&locator, (cell){0, 0});
    space->destinations.count = 0;
    space->refused = false;

    uint64_t last_key = UINT64_MAX;
    uint32_t destination = 0;
    for (uint32_t i = own.first; i < own.end; i++) {
        if (payloads[i].pixels == 0)
            continue;
        const cell pixel = particle_pixel(&motions[i]), tile = tile_of(pixel);
        if ((tile.x ^ locator.tile.x) | (tile.y ^ locator.tile.y))
            enter_tile(&locator, tile);
        cell home = {pixel.x >> shift, pixel.y >> shift};
        uint32_t flags = fluid->materials.of[payloads[i].material].liquid ? 0 : CELL_DEBRIS;
        const bool cut = is_cut(locator.cut, pixel);
        if (cut) {
            cell found = home;
            flags |= find_cut_cell(&locator, pixel, &found) ? 0 : CELL_NONE;
            home = found;
        }
        payloads[i].cell = (uint8_t)(flags | cell_index(home));

        const uint64_t key = block_key((cell){home.x >> BLOCK_SHIFT, home.y >> BLOCK_SHIFT});
        if (key != last_key)
            destination = list_destination(fluid, space, key);
        if (destination == UINT32_MAX) {
            space->refused = true;
            return;
        }
        last_key = key;
        destinations[i] = (uint16_t)destination;
        const uint32_t next = cut ? i + 1 : locate_followers(fluid, locator.cut, i + 1, own.end);
        space->destinations.at[destination].value += next - i;
        i = next - 1;
    }
}

// Replaces each destination's count by its offset in the sorted order, and lists the runs.
static bool place_destinations(fluid *fluid, uint32_t batches)
{
    fluid->order.count = fluid->runs.count = 0;
    for (uint32_t batch = 0; batch < batches; batch++) {
        const workspace *space = &fluid->workspaces.at[batch];
        if (space->refused ||
            !ARRAY_RESERVE(fluid->heap, fluid->order, fluid->order.count + space->destinations.count))
            return false;
        for (uint32_t i = 0; i < space->destinations.count; i++)
            fluid->order.at[fluid->order.count++] =
                (sort_entry){space->destinations.at[i].key, batch * SORT_BATCH + i};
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
            &fluid->workspaces.at[entry.value / SORT_BATCH].destinations.at[entry.value % SORT_BATCH];
        const uint32_t count = destination->value;
        destination->value = placed;
        placed += count;
        fluid->runs.at[fluid->runs.count - 1].particles.end = placed;
    }
    return true;
}

// The sort stages the particles in the memory of the grid's blocks, which are not in use yet. A second pair
// of arrays would add a quarter to the memory that liquid needs.
static particle_motion *staged_motions(const fluid *fluid)
{
    return (particle_motion *)&fluid->blocks.at[1];
}

static particle_payload *staged_payloads(const fluid *fluid)
{
    return (particle_payload *)&staged_motions(fluid)[fluid->particles->living];
}

static void scatter_batch(void *context, uint32_t batch)
{
    const fluid *fluid = context;
    const particle_motion *motions = fluid->particles->motions.at;
    const particle_payload *payloads = fluid->particles->payloads.at;
    particle_motion *new_motions = staged_motions(fluid);
    particle_payload *new_payloads = staged_payloads(fluid);
    const uint16_t *destinations = fluid->destinations.at;
    sort_entry *places = fluid->workspaces.at[batch].destinations.at;
    const span own = block_span(batch, SORT_BATCH, fluid->particles->motions.count);
    for (uint32_t i = own.first; i < own.end; i++) {
        if (payloads[i].pixels == 0)
            continue;
        const uint32_t place = places[destinations[i]].value++;
        new_motions[place] = motions[i];
        new_payloads[place] = payloads[i];
    }
}

// Lone drops fly without a grid. A block gets one when some cell is over half full, which no cell can be
// liquid without. It keeps it while it is wet, since a cell that terrain cuts is liquid with less.
static bool needs_pressure(const fluid *fluid, const run *run)
{
    if (run->particles.end - run->particles.first < MIN_PARTICLES)
        return false;
    const particle_payload *payloads = fluid->particles->payloads.at;
    uint16_t pixels[CELLS] = {0};
    uint32_t liquid = 0;
    for (uint32_t i = run->particles.first; i < run->particles.end; i++) {
        if (payloads[i].cell > CELL_INDEX)
            continue;
        liquid++;
        pixels[payloads[i].cell] += payloads[i].pixels;
        if (2 * pixels[payloads[i].cell] > fluid->width * fluid->width || liquid == CROWDED_PARTICLES)
            return true;
    }
    const cached_pressure *last = sl_find_cached_pressure(fluid->particles, run->key);
    return liquid >= MIN_PARTICLES && last && last->wet;
}

// Copies the staged particles back, and finds which runs have enough liquid for pressure.
static void copy_runs_back(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const particles *particles = fluid->particles;
    const span own = block_span(job, RUNS_PER_JOB, fluid->runs.count);
    for (run *run = &fluid->runs.at[own.first]; run < &fluid->runs.at[own.end]; run++) {
        const size_t first = run->particles.first, count = run->particles.end - first;
        memcpy(&particles->motions.at[first], &staged_motions(fluid)[first], count * sizeof(particle_motion));
        memcpy(&particles->payloads.at[first], &staged_payloads(fluid)[first],
               count * sizeof(particle_payload));
        run->has_pressure = needs_pressure(fluid, run);
    }
}

// While the particles are staged, arrays that are too large can be replaced without a copy.
static void trim_arrays(particles *own, heap *heap)
{
    const uint32_t wanted = own->living + own->living / 16 + SORT_BATCH;
    if (own->motions.capacity <= wanted + wanted / 16)
        return;
    particles fresh = {0};
    if (ARRAY_RESERVE(heap, fresh.motions, wanted) && ARRAY_RESERVE(heap, fresh.payloads, wanted)) {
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
    const uint32_t count = particles->motions.count, batches = divide_up(count, SORT_BATCH);
    const uint32_t per_block = sizeof(block) / (sizeof(particle_motion) + sizeof(particle_payload));
    if (!sl_reserve_blocks(fluid, divide_up(count, per_block)) ||
        !ARRAY_RESERVE(fluid->heap, fluid->destinations, count) ||
        !ARRAY_RESERVE_ZEROED(fluid->heap, fluid->workspaces, batches))
        return false;
    sl_jobs_run(jobs, "particles.locate", locate_batch, fluid, batches);
    if (!place_destinations(fluid, batches))
        return false;
    sl_jobs_run(jobs, "particles.sort", scatter_batch, fluid, batches);
    trim_arrays(particles, fluid->heap);
    sl_jobs_run(jobs, "particles.sort", copy_runs_back, fluid, divide_up(fluid->runs.count, RUNS_PER_JOB));
    particles->motions.count = particles->payloads.count = particles->living;
    return true;
}
