// The order of the particles' step.
#include "particles/fluid.h"

// Per second. Water needs a little smoothing, or noise finer than the grid would build up in it.
static const float WATER_SMOOTHING = 6, VISCOUS_SMOOTHING = 240, VISCOUS_DRAG = 40, DEBRIS_DRAG = 8;

void sl_fluid_release(fluid *fluid, heap *heap)
{
    for (uint32_t i = 0; i < fluid->workspaces.capacity; i++) {
        workspace *space = &fluid->workspaces.at[i];
        ARRAY_FREE(heap, space->destinations);
        ARRAY_FREE(heap, space->colliders);
        ARRAY_FREE(heap, space->couplings);
        ARRAY_FREE(heap, space->commands);
    }
    for (int level = 0; level < MAX_MESHES; level++)
        ARRAY_FREE(heap, fluid->meshes[level].blocks);

    ARRAY_FREE(heap, fluid->destinations);
    ARRAY_FREE(heap, fluid->order);
    ARRAY_FREE(heap, fluid->scratch);
    ARRAY_FREE(heap, fluid->runs);
    ARRAY_FREE(heap, fluid->blocks);
    ARRAY_FREE(heap, fluid->wall_keys);
    ARRAY_FREE(heap, fluid->old_wall_keys);
    ARRAY_FREE(heap, fluid->walls);
    ARRAY_FREE(heap, fluid->free_walls);
    ARRAY_FREE(heap, fluid->next_pressure_cache);
    ARRAY_FREE(heap, fluid->workspaces);
    ARRAY_FREE(heap, fluid->couplings);
    ARRAY_FREE(heap, fluid->pushes);
    ARRAY_FREE(heap, fluid->immersions);
    fluid->command_spaces = 0;
}

// The share that is lost in a step at a rate per second.
static float share_lost(float rate, float seconds)
{
    return rate * seconds / (1 + rate * seconds);
}

static void enter_reaction(fluid *fluid, const materials *materials, uint32_t index)
{
    const silt_reaction *reaction = &materials->reactions.at[index];
    const uint32_t a = reaction->between[0];
    for (uint32_t b = 1; b < materials->count && a != SILT_AIR; b++) {
        const bool eaten =
            reaction->between[1] == SILT_ANY_DESTRUCTIBLE && b != a && !fluid->reaction_of[a][b] &&
            (materials->kinds[b] == SILT_KIND_SOLID || materials->kinds[b] == SILT_KIND_POWDER);
        if (b != reaction->between[1] && !eaten)
            continue;
        fluid->reaction_of[a][b] = fluid->reaction_of[b][a] = (uint16_t)(index + 1);
        fluid->substances[a].reacts = fluid->substances[b].reacts = true;
    }
}

static void learn_materials(fluid *fluid, const materials *materials)
{
    const float seconds = fluid->rules.seconds;
    fluid->revision = materials->revision;
    for (uint32_t id = 0; id < materials->count; id++) {
        const bool liquid = materials->kinds[id] == SILT_KIND_LIQUID;
        const float thickness = square(materials->defs[id].viscosity);
        fluid->substances[id] = (substance){
            .density = materials->defs[id].density,
            .smoothing =
                share_lost(liquid ? WATER_SMOOTHING + VISCOUS_SMOOTHING * thickness : DEBRIS_DRAG, seconds),
            .drag = share_lost(VISCOUS_DRAG * square(thickness), seconds),
            .liquid = liquid,
        };
        memset(fluid->reaction_of[id], 0, sizeof fluid->reaction_of[id]);
    }
    for (uint32_t i = 0; i < materials->reactions.count; i++)
        enter_reaction(fluid, materials, i);
}

bool sl_particles_reaction(const particles *particles, uint32_t a, uint32_t b, silt_reaction *reaction)
{
    const uint32_t found = particles->fluid->reaction_of[a][b];
    if (!found)
        return false;
    *reaction = particles->terrain->materials.reactions.at[found - 1];
    if (reaction->between[0] != a) {
        SWAP(reaction->between[0], reaction->between[1]);
        SWAP(reaction->into[0], reaction->into[1]);
    }
    return true;
}

static void begin(particles *particles, const step_rules *rules, collider_source source)
{
    fluid *fluid = particles->fluid;
    fluid->particles = particles;
    fluid->heap = particles->terrain->heap;
    fluid->rules = *rules;
    fluid->source = source;
    fluid->width = 2 * particles->size;
    fluid->shift = lowest_bit((uint64_t)fluid->width);
    fluid->immersions.count = fluid->command_spaces = 0;
    if (fluid->revision != particles->terrain->materials.revision)
        learn_materials(fluid, &particles->terrain->materials);
    for (int i = 0; i < CELLS && fluid->open_walls.room[CORNERS - 1].at[CELLS - 1] == 0; i++) {
        for (int j = 0; j < 4; j++) {
            fluid->open_walls.open[j].at[i] = 1;
            fluid->open_walls.room[j].at[i] = 1.0F / CORNERS;
        }
    }
}

static bool join_couplings(fluid *fluid)
{
    fluid->couplings.count = 0;
    for (uint32_t job = 0; job < block_jobs(fluid); job++) {
        const workspace *space = &fluid->workspaces.at[job];
        if (!ARRAY_RESERVE(fluid->heap, fluid->couplings, fluid->couplings.count + space->couplings.count))
            return false;
        for (uint32_t i = 0; i < space->couplings.count; i++)
            fluid->couplings.at[fluid->couplings.count++] = space->couplings.at[i];
    }
    return ARRAY_RESERVE(fluid->heap, fluid->pushes,
                         fluid->couplings.count > 0 ? fluid->source.slot_count : 0);
}

#define RUN_BLOCKS(name, kernel) sl_jobs_run(jobs, name, PICK_KERNEL(jobs, kernel), fluid, block_jobs(fluid))

bool sl_particles_solve_pressure(particles *particles, const step_rules *rules, collider_source source)
{
    fluid *fluid = particles->fluid;
    jobs *jobs = particles->terrain->jobs;
    if (particles->living == 0) {
        particles->motions.count = particles->payloads.count = particles->pressure_cache.count = 0;
        if (fluid->workspaces.capacity > 0)
            sl_fluid_release(fluid, particles->terrain->heap);
        return false;
    }
    begin(particles, rules, source);
    if (!sl_sort_particles(fluid) || !sl_build_grid(fluid))
        return false;
    RUN_BLOCKS("particles.gather", sl_particles_to_grid);
    if (!join_couplings(fluid))
        return false;
    RUN_BLOCKS("particles.faces", sl_find_faces);
    if (fluid->couplings.count > 0) {
        RUN_BLOCKS("particles.faces", sl_blend_fill);
        RUN_BLOCKS("particles.faces", sl_adopt_fill);
    }
    RUN_BLOCKS("particles.faces", sl_find_yields);
    if (!sl_solve_pressure(fluid))
        return false;
    RUN_BLOCKS("particles.push", sl_find_pushes);
    RUN_BLOCKS("particles.push", sl_spread_pushes);
    SWAP(particles->pressure_cache.at, fluid->next_pressure_cache.at);
    SWAP(particles->pressure_cache.capacity, fluid->next_pressure_cache.capacity);
    particles->pressure_cache.count = fluid->blocks.count - 1;
    return true;
}

void sl_particles_move(particles *particles, bool settle, collider_source source)
{
    fluid *fluid = particles->fluid;
    jobs *jobs = particles->terrain->jobs;
    fluid->settle = settle;
    fluid->source = source;
    fluid->command_spaces = divide_up(fluid->runs.count, RUNS_PER_JOB);
    sl_jobs_run(jobs, "particles.move", PICK_KERNEL(jobs, sl_move_particles), fluid, fluid->command_spaces);
    for (uint32_t job = 0; job < fluid->command_spaces; job++)
        particles->living -= fluid->workspaces.at[job].lost;
}

void sl_particles_visit_immersions(const particles *particles,
                                   void (*visit)(void *context, const immersion *), void *context)
{
    for (uint32_t i = 0; i < particles->fluid->immersions.count; i++)
        visit(context, &particles->fluid->immersions.at[i]);
}

void sl_particles_visit_commands(const particles *particles,
                                 void (*visit)(void *context, const particle_command *), void *context)
{
    for (uint32_t job = 0; job < particles->fluid->command_spaces; job++) {
        const workspace *space = &particles->fluid->workspaces.at[job];
        for (uint32_t i = 0; i < space->commands.count; i++)
            visit(context, &space->commands.at[i]);
    }
}
