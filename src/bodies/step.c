// The phases of the bodies' step, in order. solver/stepper.h explains the method.
#include "bodies/step.h"

#include "bodies/actors/footing.h"
#include "bodies/actors/projectiles.h"
#include "bodies/actors/routes.h"
#include "bodies/actors/sensors.h"
#include "bodies/actors/touches.h"
#include "bodies/actors/walkers.h"
#include "bodies/contacts/hits.h"
#include "bodies/contacts/pairs.h"
#include "bodies/contacts/resistance.h"
#include "bodies/impacts/extents.h"
#include "bodies/impacts/resolve.h"
#include "bodies/integrate.h"
#include "bodies/joints/breaking.h"
#include "bodies/joints/phases.h"
#include "bodies/joints/plan.h"
#include "bodies/lifecycle.h"
#include "bodies/shapes/collide.h"
#include "bodies/shapes/manifolds.h"
#include "bodies/shapes/pair_sweep.h"
#include "bodies/shapes/results.h"
#include "bodies/shapes/stances.h"
#include "bodies/shapes/sweep.h"
#include "bodies/solver/bands.h"
#include "bodies/solver/prepare.h"
#include "bodies/solver/sleep.h"
#include "bodies/solver/solver.h"
#include "bodies/solver/substeps.h"
#include "bodies/store/events.h"
#include "bodies/trim.h"

// A contact is the stiffest stable spring. It is damped heavily, so that overlapping bodies part without
// bouncing.
static const float CONTACT_DAMPING_RATIO = 10;

// In px/s. Slower hits never bounce, so that bodies come to rest even without gravity.
static const float MIN_BOUNCE_SPEED = 0.5F;

static void set_step_rules(stepper *stepper, const step_rules *rules)
{
    stepper->rules = *rules;
    stepper->substep_seconds = rules->seconds / (float)rules->substeps;
    // A body that has fallen for only two steps is resting, not bouncing.
    stepper->bounce_threshold = MIN_BOUNCE_SPEED + 2 * vec_length(rules->gravity) * rules->seconds;
    stepper->free_fall = vec_length(rules->gravity) * square(rules->seconds) / 2;
    stepper->steps_to_sleep = sl_steps_to_sleep(rules->seconds);
    stepper->softness = make_softness(STIFFEST_SPRING, CONTACT_DAMPING_RATIO, stepper->substep_seconds);
}

static bool bands_have_memory(const stepper *stepper)
{
    for (uint32_t i = 0; i < stepper->bands.count; i++)
        if (stepper->bands.at[i].out_of_memory)
            return false;
    return true;
}

static void measure_band(void *context, uint32_t block)
{
    const stepper *stepper = context;
    PICK_KERNEL(stepper->bodies->jobs, sl_measure_extents)(context, block);
    if (stepper->bodies->shapes.count > 0)
        sl_take_stances(stepper, &stepper->bands.at[block]);
}

static bool find_contacts(stepper *stepper)
{
    heap *heap = stepper->bodies->heap;
    jobs *jobs = stepper->bodies->jobs;
    if (!sl_cut_bands(stepper))
        return false;
    const uint32_t count = awake_set(stepper)->bodies.count, solver_bodies = count + stepper->bands.count + 1;
    if (!ARRAY_RESERVE(heap, stepper->velocities, solver_bodies) ||
        !ARRAY_RESERVE(heap, stepper->position_deltas, solver_bodies) ||
        !ARRAY_RESERVE(heap, stepper->warm_starts, solver_bodies) ||
        !ARRAY_RESERVE_ZEROED(heap, stepper->colors, solver_bodies) ||
        !ARRAY_RESERVE(heap, stepper->first_passes, count) ||
        !ARRAY_RESERVE(heap, stepper->clearances, count) ||
        !ARRAY_RESERVE(heap, stepper->stances, stepper->bodies->shapes.count > 0 ? count : 0) ||
        !ARRAY_RESERVE_ZEROED(heap, stepper->extents, count + GRID_OVERRUN) ||
        !ARRAY_RESERVE_ZEROED(heap, stepper->reports, divide_up(count, set_piece_size(count)) + 1))
        return false;
    sl_jobs_run(jobs, "bodies.extents", measure_band, stepper, stepper->bands.count);
    if (!bands_have_memory(stepper))
        return false;
    sl_jobs_run(jobs, "bodies.pairs", PICK_KERNEL(jobs, sl_find_contacts), stepper, stepper->bands.count);
    if (stepper->bodies->shapes.count > 0 && !heap->refused)
        sl_jobs_run(jobs, "shapes.collide", sl_collide_shapes, stepper, stepper->bands.count);
    return !heap->refused && bands_have_memory(stepper);
}

// A sleeper can take its share of a shape's blow only if it is in the solver. Returns true if any was woken,
// and the contacts must then be found again.
static bool wake_touched_sleepers(const stepper *stepper)
{
    bool woken = false;
    for (const band *band = stepper->bands.at; band < ARRAY_END(stepper->bands); band++) {
        for (uint32_t i = 0; band->shapes.touches_sleeper && i < band->to_wake.count; i++)
            sl_bodies_wake(stepper->bodies, band->to_wake.at[i]);
        woken |= band->shapes.touches_sleeper;
    }
    if (woken)
        sl_bodies_sort(stepper->bodies, SET_AWAKE);
    return woken;
}

// Lists the scheduled bands again after the schedule, from left to right. A worker then gets the same part of
// the world as in each pass, and its bodies stay in that core's cache.
static void list_bands_by_place(const stepper *stepper)
{
    uint32_t *listed = stepper->schedule.at + stepper->schedule.count, count = 0;
    for (uint32_t i = 0; i < stepper->bands.count; i++)
        if (stepper->bands.at[i].contacts.count > 0)
            listed[count++] = i;
    if (count < stepper->schedule.count)
        listed[count] = stepper->bands.count; // that of the joints
}

static void run_joints(stepper *stepper, job_function *function)
{
    if (stepper->joint_constraints.count > 0)
        sl_jobs_run(stepper->bodies->jobs, "bodies.joints", function, stepper, stepper->joints.blocks.count);
}

// The bodies of joints belong to an extra band. It is scheduled after the last pass, so sl_run_bands includes
// it and sl_run_passes does not.
static void prepare_joints(stepper *stepper)
{
    band *band = &stepper->bands.at[stepper->bands.count];
    band->ground = awake_set(stepper)->bodies.count + stepper->bands.count;
    shape_workspace_reset(&band->shapes);
    band->contacts.count = band->approaches.count = band->strays.count = band->first_cached = 0;
    stepper->schedule.at[stepper->schedule.count++] = stepper->bands.count;
    sl_plan_joints(stepper, band);
    run_joints(stepper, sl_prepare_joints);
}

static void report_band_hits(void *context, uint32_t block)
{
    sl_report_band_hits(context, block);
    sl_report_manifold_hits(context, running_band(context, block));
}

static void bounce_shapes(stepper *stepper)
{
    bool any = false;
    for (uint32_t i = 0; i < stepper->bands.count; i++)
        any |= stepper->bands.at[i].shapes.has_restitution;
    if (any)
        sl_run_passes(stepper, "shapes.bounce", PICK_KERNEL(stepper->bodies->jobs, sl_bounce_manifolds));
}

static void sweep_band(void *context, uint32_t block)
{
    const stepper *stepper = context;
    sl_sweep_shapes(context, block);
    sl_list_strays(stepper, &stepper->bands.at[block]);
}

static void sweep_shapes(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    if (bodies->shapes.count == 0)
        return;
    sl_jobs_run(bodies->jobs, "shapes.sweep", sweep_band, stepper, stepper->bands.count);
    sl_sweep_pairs(stepper);
    for (uint32_t i = 0; i < stepper->bands.count; i++)
        sl_append_events(bodies->heap, &bodies->events, &stepper->bands.at[i].shapes.hits);
}

static void report_hits(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    if (bodies->sets[SET_AWAKE].reporting + bodies->sets[SET_STATIC].reporting == 0)
        return;
    sl_run_bands(stepper, "bodies.hits", report_band_hits);
    for (uint32_t i = 0; i < stepper->schedule.count; i++)
        sl_append_events(bodies->heap, &bodies->events, &running_band(stepper, i)->hits);
}

static void accelerate_band(void *context, uint32_t block)
{
    const stepper *stepper = context;
    accelerate_bodies(stepper, running_band(stepper, block)->members, stepper->first_substep);
}

static void move_band(void *context, uint32_t block)
{
    move_bodies(context, running_band(context, block)->members);
}

// A joint may tie any two bodies, so all of them must have reached a stage before the joints can take it.
static void solve_with_joints(stepper *stepper)
{
    const jobs *jobs = stepper->bodies->jobs;
    sl_run_passes(stepper, "bodies.prepare", sl_prepare_band);
    prepare_joints(stepper);
    list_bands_by_place(stepper);
    for (uint32_t substep = 0; substep < stepper->rules.substeps; substep++) {
        stepper->first_substep = substep == 0;
        sl_run_bands(stepper, "bodies.accelerate", accelerate_band);
        run_joints(stepper, sl_solve_joints);
        sl_run_passes(stepper, "bodies.solve", PICK_KERNEL(jobs, sl_solve_band));
        sl_run_bands(stepper, "bodies.move", move_band);
        run_joints(stepper, sl_relax_joints);
        sl_run_passes(stepper, "bodies.relax", PICK_KERNEL(jobs, sl_relax_band));
    }
    sl_run_bands(stepper, "bodies.remember", sl_store_band_impulses);
    run_joints(stepper, sl_finish_joints);
}

static void solve(stepper *stepper)
{
    if (stepper->bodies->components.joints.count > 0) {
        solve_with_joints(stepper);
    } else {
        sl_solve_contacts(stepper);
        list_bands_by_place(stepper);
    }
    report_hits(stepper);
    bounce_shapes(stepper);
    sweep_shapes(stepper);
}

static void remove_out_of_bounds(bodies *bodies, uint32_t slot)
{
    const body *body = bodies_at(bodies, slot);
    if (body->flags & BODY_REPORTS_END)
        (void)ARRAY_PUSH(bodies->heap, bodies->events,
                         sl_bodies_event(bodies, SILT_EVENT_WORLD_LEFT, body, NULL));
    sl_bodies_destroy(bodies, slot);
}

// Applies the changes that parallel blocks could only list.
static void apply_reports(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    bool any_can_sleep = false;
    for (uint32_t i = 0; i < stepper->reports.count; i++) {
        any_can_sleep |= stepper->reports.at[i].any_can_sleep;
        sl_append_events(bodies->heap, &bodies->events, &stepper->reports.at[i].hits);
    }
    // If memory ran out, some joint constraints may be missing, and one end of a joint could fall asleep
    // alone.
    if (any_can_sleep && !bodies->heap->refused && is_sleep_step(&stepper->rules))
        sl_put_islands_to_sleep(stepper);
    sl_break_overloaded_joints(stepper);
    for (uint32_t i = 0; i < stepper->bands.count; i++)
        for (uint32_t w = 0; w < stepper->bands.at[i].to_wake.count; w++)
            sl_bodies_wake(bodies, stepper->bands.at[i].to_wake.at[w]);
    const impact_state *impacts = &stepper->impacts;
    for (uint32_t i = 0; i < impacts->struck_sleepers.count; i++)
        sl_bodies_wake(bodies,
                       impacts->strips.at[WHOLE_WORLD].struck.at[impacts->struck_sleepers.at[i]].state.slot);
    for (uint32_t i = 0; i < stepper->reports.count; i++)
        for (uint32_t l = 0; l < stepper->reports.at[i].out_of_bounds.count; l++)
            remove_out_of_bounds(bodies, stepper->reports.at[i].out_of_bounds.at[l]);
}

static void move_awake(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    if (awake_set(stepper)->bodies.count == 0)
        return;
    sl_follow_routes(stepper);
    sl_steer_walkers(stepper);
    sl_sort_resistances(stepper->bodies);
    if (!find_contacts(stepper) || (wake_touched_sleepers(stepper) && !find_contacts(stepper)) ||
        !sl_schedule_bands(stepper))
        return;
    const uint32_t count = awake_set(stepper)->bodies.count;
    solve(stepper);
    // Without the later impacts the bodies must still be advanced, to leave them in a valid state.
    (void)sl_resolve_impacts(stepper);
    stepper->reports.count =
        divide_up(count, set_piece_size(count)) + (stepper->impacts.struck_sleepers.count > 0);
    sl_jobs_run(bodies->jobs, "bodies.advance", PICK_KERNEL(bodies->jobs, sl_advance_bodies), stepper,
                stepper->reports.count);
    awake_set(stepper)->presorted = true;
    apply_reports(stepper);
    sl_bodies_sort(bodies, SET_AWAKE);
    sl_find_ground_bodies(stepper);
}

static void move_projectiles(stepper *stepper)
{
    sl_fly_projectiles(stepper);
    for (uint32_t i = 0; i < stepper->spent_projectiles.count; i++)
        sl_bodies_destroy(stepper->bodies, (uint32_t)stepper->spent_projectiles.at[i].body);
}

void sl_bodies_step(bodies *bodies, const step_rules *rules)
{
    stepper *stepper = bodies->stepper;
    stepper->bodies = bodies;
    sl_bodies_trim(bodies);
    stepper->reports.count = stepper->bands.count = stepper->joint_constraints.count = bodies->events.count =
        0;
    sl_break_unearthed_joints(bodies);
    if (!set_is_sorted(&bodies->sets[SET_AWAKE]))
        sl_bodies_sort(bodies, SET_AWAKE);
    sl_bodies_sort_tail(bodies, SET_ASLEEP);
    sl_bodies_sort_tail(bodies, SET_STATIC);
    set_step_rules(stepper, rules);
    move_awake(stepper);
    sl_clear_resistances(bodies);
    move_projectiles(stepper);
    sl_update_sensors(stepper);
    sl_update_touches(bodies);
}

void sl_bodies_visit_coupled(const bodies *bodies, body_visitor *visit, void *context)
{
    const stepper *stepper = bodies->stepper;
    for (uint32_t i = 0; i < stepper->reports.count; i++) {
        const index_array coupled = stepper->reports.at[i].coupled;
        for (uint32_t s = 0; s < coupled.count; s++)
            if (bodies->places.at[coupled.at[s]] != NO_PLACE)
                visit(context, bodies_at(bodies, coupled.at[s]));
    }
}
