// The particles' life cycle, and the order of the phases of their step.
#include "particles/particles.h"

#include "base/error.h"
#include "particles/advect.h"
#include "particles/faces.h"
#include "particles/fluid.h"
#include "particles/grid.h"
#include "particles/particle_to_grid.h"
#include "particles/pressure.h"
#include "particles/project.h"
#include "particles/sort.h"
#include "particles/surface.h"

silt_status sl_particles_init(particles *particles, const terrain *terrain, int32_t size)
{
    particles->terrain = terrain;
    particles->size = size;
    particles->fluid = sl_alloc_zeroed(terrain->heap, sizeof *particles->fluid);
    particles->area_index = sl_alloc_zeroed(terrain->heap, sizeof *particles->area_index);
    return particles->fluid && particles->area_index ? SILT_OK : FAIL_MEMORY();
}

void sl_particles_free(particles *particles)
{
    if (!particles->terrain)
        return;
    heap *heap = particles->terrain->heap;
    if (particles->fluid)
        sl_fluid_release(particles->fluid, heap);
    sl_free(heap, particles->fluid, sizeof *particles->fluid);
    if (particles->area_index)
        sl_area_index_free(particles->area_index, heap);
    sl_free(heap, particles->area_index, sizeof *particles->area_index);
}

#define RUN_BLOCKS(name, kernel) sl_jobs_run(jobs, name, PICK_KERNEL(jobs, kernel), fluid, block_jobs(fluid))

// Gives back the memory that a spike took. The sort shrinks the arrays of the particles that remain.
static void trim(particles *particles)
{
    heap *heap = particles->terrain->heap;
    if (!is_oversized(particles->fluid->destinations.capacity, particles->living) &&
        (particles->living > 0 || !is_oversized(particles->motions.capacity, 0)))
        return;
    sl_fluid_release(particles->fluid, heap);
    if (particles->living > 0)
        return;
    ARRAY_FREE(heap, particles->motions);
    ARRAY_FREE(heap, particles->payloads);
    ARRAY_FREE(heap, particles->pressure_cache);
    sl_area_index_free(particles->area_index, heap);
}

bool sl_particles_solve_pressure(particles *particles, const step_rules *rules, collider_source source)
{
    fluid *fluid = particles->fluid;
    jobs *jobs = particles->terrain->jobs;
    area_index_clear(particles->area_index);
    trim(particles);
    if (particles->living == 0) {
        particles->motions.count = particles->payloads.count = particles->pressure_cache.count = 0;
        if (fluid->workspaces.capacity > 0)
            sl_fluid_release(fluid, particles->terrain->heap);
        return true;
    }
    sl_fluid_begin_step(particles, rules, source);
    // A restore may have brought back more particles than the index has room for.
    if (!sl_area_index_reserve(particles->area_index, fluid->heap, particles->living) ||
        !sl_sort_particles(fluid) || !sl_build_grid(fluid))
        return false;
    RUN_BLOCKS("particles.gather", sl_particles_to_grid);
    bool has_bodies = false;
    for (uint32_t job = 0; job < block_jobs(fluid); job++) {
        if (fluid->workspaces.at[job].refused)
            return false;
        has_bodies |= fluid->workspaces.at[job].has_bodies;
    }
    RUN_BLOCKS("particles.faces", sl_find_face_velocities);
    if (has_bodies) {
        RUN_BLOCKS("particles.faces", sl_estimate_covered_cells);
        RUN_BLOCKS("particles.faces", sl_store_covered_cells);
    }
    RUN_BLOCKS("particles.faces", sl_find_coefficients);
    if (!sl_solve_pressure(fluid))
        return false;
    RUN_BLOCKS("particles.push", sl_apply_pressure);
    RUN_BLOCKS("particles.push", sl_extrapolate_changes);
    SWAP(particles->pressure_cache.at, fluid->next_pressure_cache.at);
    SWAP(particles->pressure_cache.capacity, fluid->next_pressure_cache.capacity);
    particles->pressure_cache.count = fluid->blocks.count - 1;
    return true;
}

bool sl_particles_move(particles *particles, bool settle, collider_source source)
{
    fluid *fluid = particles->fluid;
    jobs *jobs = particles->terrain->jobs;
    area_index_clear(particles->area_index);
    fluid->settle = settle;
    fluid->colliders = source;
    fluid->command_workspaces = fluid->run_jobs.count;
    sl_jobs_run(jobs, "particles.move", PICK_KERNEL(jobs, sl_move_particles), fluid,
                fluid->command_workspaces);
    bool refused = false;
    for (uint32_t job = 0; job < fluid->command_workspaces; job++) {
        particles->living -= fluid->workspaces.at[job].lost;
        refused |= fluid->workspaces.at[job].refused;
    }
    return !refused;
}

uint32_t sl_particles_immersion_count(const particles *particles)
{
    return particles->fluid->coupled_bodies.count;
}

const immersion *sl_particles_immersion(const particles *particles, uint32_t index)
{
    const immersion *found = &particles->fluid->coupled_bodies.at[index].immersion;
    return found->density > 0 ? found : NULL;
}

void sl_particles_visit_commands(const particles *particles,
                                 void (*visit)(void *context, const particle_command *), void *context)
{
    for (uint32_t job = 0; job < particles->fluid->command_workspaces; job++) {
        const workspace *space = &particles->fluid->workspaces.at[job];
        for (uint32_t i = 0; i < space->commands.count; i++)
            visit(context, &space->commands.at[i]);
    }
}

bool sl_particles_reaction(const particles *particles, uint32_t a, uint32_t b, reaction *reaction,
                           bool *reversed)
{
    const uint32_t found = particles->fluid->materials.reaction_of[a][b];
    if (!found)
        return false;
    *reaction = sl_reaction(&particles->terrain->materials, found & ~(uint32_t)REACTION_REVERSED,
                            particles->fluid->rules.seconds);
    *reversed = found & REACTION_REVERSED;
    return true;
}
