#include "world/step.h"

#include "base/random.h"
#include "bodies/freezing.h"
#include "coupling/aftermath.h"
#include "coupling/blast.h"
#include "coupling/colliders.h"
#include "coupling/destruction/collapse.h"
#include "coupling/destruction/corrode.h"
#include "coupling/destruction/fuses.h"
#include "coupling/destruction/notices.h"
#include "coupling/destruction/rejoin.h"
#include "coupling/displace.h"
#include "coupling/forces.h"
#include "coupling/lift.h"
#include "coupling/liquid_events.h"
#include "coupling/react.h"
#include "coupling/settle.h"
#include "sand/freezing.h"
#include "world/active.h"
#include "world/state.h"

// The particles' pressure is found first and they move last, so that it pushes the bodies and they then avoid
// them. False means that memory ran out.
static bool run_phases(silt_world *world, const step_rules *rules)
{
    coupling *coupling = &world->coupling;
    particles *particles = &world->particles;
    world->terrain.reaction_log.entries.count = 0;
    bool whole = sl_apply_active_regions(world);
    whole &= sl_displace_by_arrivals(coupling);
    const bool asleep = sl_update_particle_sleep(coupling);
    whole &= asleep || sl_lift_disturbed_pixels(coupling);
    sl_world_after_edit(world);
    whole &= sl_freeze_bodies(&world->bodies);
    whole &= sl_apply_pixel_forces(coupling, rules);

    const bool solved =
        !asleep && sl_particles_solve_pressure(particles, rules, sl_colliders_before_step(coupling));
    const bool flowing = solved && particles->living > 0;
    whole &= asleep || solved;
    if (flowing)
        sl_feel_particles(coupling);
    sl_bodies_step(&world->bodies, rules);
    if (flowing)
        whole &= sl_particles_move(particles, world->config.settle, sl_colliders_after_step(coupling));

    whole &= sl_displace_by_motion(coupling);
    detonations lit = {0};
    if (flowing) {
        const uint32_t first_product = particles->payloads.count;
        whole &= sl_react_particles(coupling, &lit);
        whole &= sl_settle_particles(coupling, first_product);
    }
    sl_sand_step(&world->sand, rules);
    sl_cover_clear(&coupling->cover);

    whole &= sl_react_shapes(coupling);
    whole &= sl_set_off_fuses(coupling);
    whole &= sl_set_off_detonations(coupling, &lit);
    whole &= sl_detonate_pixels(coupling);
    whole &= sl_drop_loose_pieces(coupling);
    whole &= sl_rejoin_pieces(coupling);
    sl_world_after_edit(world);
    whole &= sl_freeze_tiles(&world->sand);
    sl_watch_liquid(coupling);
    whole &= sl_deliver_notices(coupling);
    whole &= sl_blast_log_report(&coupling->blast_log, &world->heap, &world->bodies.events);
    sl_bodies_sort_events(&world->bodies);
    sl_reaction_log_sort(&world->terrain.reaction_log, &world->heap);
    return whole;
}

// Gives back the memory that the step has made needless.
static void release_memory(silt_world *world)
{
    // This waits for a step, so that releasing the only checkpoint just before taking the next costs nothing.
    if (world->checkpoints.count == 0)
        sl_world_stop_versioning(world);
    if (is_oversized(world->target_query.target_index.entries.capacity, world->bodies.count))
        sl_target_query_free(&world->target_query, &world->heap);
    world->terrain.pages.step++;
    sl_world_meet_budget(world);
}

silt_status sl_world_step(silt_world *world)
{
    const silt_world_config *config = &world->config;
    const step_rules rules = {
        .step = world->step,
        .key = hash_join(config->seed, world->step),
        .gravity = config->gravity,
        .wind = config->wind,
        .seconds = config->step_seconds,
        .substeps = config->substeps,
        .sleep = config->sleep,
    };
    world->heap.refused = false;
    sl_jobs_begin_step(&world->jobs);
    const bool whole = run_phases(world, &rules);
    sl_jobs_end_step(&world->jobs);
    world->step++;
    sl_expire_flashes(&world->coupling);
    release_memory(world);
    if (!whole || world->heap.refused)
        return FAIL(SILT_ERROR_MEMORY, "out of memory: part of the step was skipped, so lockstep is lost");
    return SILT_OK;
}
