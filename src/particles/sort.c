// A stable counting sort of the particles, in parallel batches. Each batch lists the few blocks that its
// particles go to. Only those lists are sorted, which gives each entry its offset in the new order.
#include "particles/sort.h"

#include "base/radix_sort.h"
#include "particles/locate.h"
#include "particles/prefetch.h"
#include "particles/pressure_cache.h"

enum {
    MIN_PARTICLES = 3,      // for a block to have pressure, since fewer cannot make any cell liquid
    CROWDED_PARTICLES = 10, // a block with this many always has it, which holds a thin stream together
    FULL_PARTICLES = 192,   // one with this many is taken to reach all its borders
    BORDER_CELLS = 2,       // liquid within this many cells of a border needs the block beyond it
    // A job takes runs until they cost as much as JOB_COST particles. Each run adds RUN_COST of its own.
    JOB_COST = 384,
    RUN_COST = 12,
    SPARE_PARTICLES = 512, // trimmed arrays keep room for this many more, so that emitters do not grow them
    // A sliver may list a second block for its particle.
    MAX_DESTINATIONS = 2 * SORT_BATCH
};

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
            if (space->destinations.at[i].value > 0)
                fluid->order.at[fluid->order.count++] =
                    (sort_entry){space->destinations.at[i].key, batch * MAX_DESTINATIONS + i};
    }
    if (!ARRAY_RESERVE(fluid->heap, fluid->scratch, fluid->order.count) ||
        !ARRAY_RESERVE(fluid->heap, fluid->runs, fluid->order.count))
        return false;
    sl_radix_sort(fluid->order.at, fluid->order.count, fluid->scratch.at);

    uint32_t placed = 0;
    for (uint32_t i = 0; i < fluid->order.count; i++) {
        const sort_entry entry = fluid->order.at[i];
        if (i == 0 || entry.key != fluid->order.at[i - 1].key)
            fluid->runs.at[fluid->runs.count++] = (particle_run){.key = entry.key, .particles.first = placed};
        sort_entry *destination = &fluid->workspaces.at[entry.value / MAX_DESTINATIONS]
                                       .destinations.at[entry.value % MAX_DESTINATIONS];
        const uint32_t count = destination->value;
        destination->value = placed;
        placed += count;
        fluid->runs.at[fluid->runs.count - 1].particles.end = placed;
    }
    return true;
}

static bool share_runs_among_jobs(fluid *fluid)
{
    fluid->run_jobs.count = 0;
    for (uint32_t first = 0, end = 0; first < fluid->runs.count; first = end) {
        for (uint32_t cost = 0; cost < JOB_COST && end < fluid->runs.count; end++)
            cost += RUN_COST + fluid->runs.at[end].particles.end - fluid->runs.at[end].particles.first;
        if (!ARRAY_PUSH(fluid->heap, fluid->run_jobs, (span){first, end}))
            return false;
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
        if (i % LANES == 0)
            prefetch_particles(fluid->particles, i);
        if (payloads[i].pixels == 0)
            continue;
        const uint32_t place = places[destinations[i]].value++;
        prefetch_beyond(&new_motions[place], PREFETCH_PARTICLES * sizeof *new_motions);
        prefetch_beyond(&new_payloads[place], PREFETCH_PARTICLES * sizeof *new_payloads);
        new_motions[place] = motions[i];
        new_payloads[place] = payloads[i];
    }
}

// Returns the material of all of some particles, or air if they differ.
static uint8_t common_material(const particle_payload *payloads, size_t count)
{
    // Comparing whole payloads lets the compiler take several at once.
    uint64_t first, differences = 0;
    memcpy(&first, payloads, sizeof first);
    for (size_t i = 0; i < count; i++) {
        uint64_t own;
        memcpy(&own, &payloads[i], sizeof own);
        differences |= own ^ first;
    }
    particle_payload differing;
    memcpy(&differing, &differences, sizeof differing);
    return differing.material ? SILT_AIR : payloads->material;
}

// Lone drops fly without a grid. A block gets one when some cell is over half full, which no cell can be
// liquid without. It keeps it while it is `wet`, since a cell that terrain cuts is liquid with less.
static bool needs_pressure(const fluid *fluid, const particle_run *run, bool wet)
{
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
    return liquid >= MIN_PARTICLES && wet;
}

// Returns the cells that hold liquid particles.
static uint64_t occupied_cells(const particle_payload *payloads, span own)
{
    if (own.end - own.first >= FULL_PARTICLES)
        return UINT64_MAX;
    uint64_t cells = 0;
    for (uint32_t i = own.first; i < own.end; i++)
        cells |= (uint64_t)(payloads[i].cell <= CELL_INDEX) << (payloads[i].cell & CELL_INDEX);
    return cells;
}

// Returns the `needed_blocks` of a run whose liquid lies in these cells.
static uint16_t blocks_near(uint64_t cells)
{
    const int32_t firsts[3] = {0, 0, BLOCK - BORDER_CELLS}, ends[3] = {BORDER_CELLS, BLOCK, BLOCK};
    uint16_t blocks = 0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            const uint64_t columns = bit_span(firsts[x], ends[x]) * (UINT64_MAX / UINT8_MAX);
            blocks |= (uint16_t)((cells & columns & bit_span(firsts[y] * BLOCK, ends[y] * BLOCK)) != 0)
                      << (3 * y + x);
        }
    }
    return blocks;
}

// Copies the staged particles back, and describes their runs.
static void copy_runs_back(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const particles *particles = fluid->particles;
    const span own = fluid->run_jobs.at[job];
    uint32_t next_cached = 0;
    for (particle_run *run = &fluid->runs.at[own.first]; run < &fluid->runs.at[own.end]; run++) {
        const size_t first = run->particles.first, count = run->particles.end - first;
        memcpy(&particles->motions.at[first], &staged_motions(fluid)[first], count * sizeof(particle_motion));
        memcpy(&particles->payloads.at[first], &staged_payloads(fluid)[first],
               count * sizeof(particle_payload));
        run->material = common_material(&particles->payloads.at[first], count);
        // A sliver may join a cell beyond an open edge, where there is no grid.
        if (count < MIN_PARTICLES || key_block(run->key).x < 0 || key_block(run->key).y < 0)
            continue;
        const cached_pressure *last = sl_next_cached_pressure(particles, run->key, &next_cached);
        const uint64_t wet = last ? last->wet : 0;
        if (needs_pressure(fluid, run, wet != 0))
            run->needed_blocks = blocks_near(wet | occupied_cells(particles->payloads.at, run->particles));
    }
}

// While the particles are staged, arrays that are too large can be replaced without a copy.
static void trim_arrays(particles *own, heap *heap)
{
    const uint32_t wanted = own->living + own->living / 16 + SPARE_PARTICLES;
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
        !ARRAY_RESERVE(fluid->heap, fluid->destinations, count + LANES) ||
        !ARRAY_RESERVE_ZEROED(fluid->heap, fluid->workspaces, batches))
        return false;
    sl_jobs_run(jobs, "particles.locate", PICK_KERNEL(jobs, sl_locate_particles), fluid, batches);
    if (!place_destinations(fluid, batches) || !share_runs_among_jobs(fluid))
        return false;
    sl_jobs_run(jobs, "particles.sort", scatter_batch, fluid, batches);
    trim_arrays(particles, fluid->heap);
    sl_jobs_run(jobs, "particles.sort", copy_runs_back, fluid, fluid->run_jobs.count);
    particles->motions.count = particles->payloads.count = particles->living;
    return true;
}
