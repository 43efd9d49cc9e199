// The order of the bodies' step.
#include "bodies/stepper.h"

// Contacts are the stiffest of springs, heavily damped.
static const float CONTACT_DAMPING_RATIO = 10;
static const float SECONDS_TO_SLEEP = 0.5F;
static const float SLOWEST_BOUNCE = 0.5F; // px/s, even without gravity

enum {
    STEPS_BETWEEN_SLEEPS = 16
};

void sl_stepper_free(stepper *stepper, heap *heap)
{
    for (uint32_t i = 0; i < stepper->bands.capacity; i++) {
        band *band = &stepper->bands.at[i];
        ARRAY_FREE(heap, band->cursors);
        ARRAY_FREE(heap, band->contacts);
        ARRAY_FREE(heap, band->batches);
        ARRAY_FREE(heap, band->rolling);
        ARRAY_FREE(heap, band->members);
        ARRAY_FREE(heap, band->woken);
        ARRAY_FREE(heap, band->hits);
    }
    for (uint32_t i = 0; i < stepper->reports.capacity; i++) {
        ARRAY_FREE(heap, stepper->reports.at[i].leavers);
        ARRAY_FREE(heap, stepper->reports.at[i].coupled);
        ARRAY_FREE(heap, stepper->reports.at[i].hits);
    }
    for (uint32_t i = 0; i < stepper->outboxes.capacity; i++) {
        ARRAY_FREE(heap, stepper->outboxes.at[i].events);
        ARRAY_FREE(heap, stepper->outboxes.at[i].overlaps);
    }
    ARRAY_FREE(heap, stepper->column_order);
    ARRAY_FREE(heap, stepper->column_band);
    ARRAY_FREE(heap, stepper->bands);
    ARRAY_FREE(heap, stepper->schedule);
    ARRAY_FREE(heap, stepper->pass_ends);
    ARRAY_FREE(heap, stepper->pass_uses);
    ARRAY_FREE(heap, stepper->reports);
    ARRAY_FREE(heap, stepper->velocities);
    ARRAY_FREE(heap, stepper->shifts);
    ARRAY_FREE(heap, stepper->history);
    ARRAY_FREE(heap, stepper->colors);
    ARRAY_FREE(heap, stepper->clearances);
    ARRAY_FREE(heap, stepper->islands);
    ARRAY_FREE(heap, stepper->ties);
    ARRAY_FREE(heap, stepper->outboxes);
    ARRAY_FREE(heap, stepper->endings);
    ARRAY_FREE(heap, stepper->spare_events);
    ARRAY_FREE(heap, stepper->event_order);
    ARRAY_FREE(heap, stepper->spare_overlaps);
}

uint8_t sl_steps_to_sleep(float step_seconds)
{
    return (uint8_t)min_f(SECONDS_TO_SLEEP / step_seconds, UINT8_MAX);
}

static void tune(stepper *stepper, const step_rules *rules)
{
    stepper->rules = *rules;
    stepper->substep_seconds = rules->seconds / (float)rules->substeps;
    stepper->bounce_threshold = SLOWEST_BOUNCE + 2 * vec_length(rules->gravity) * rules->seconds;
    stepper->steps_to_sleep = sl_steps_to_sleep(rules->seconds);
    stepper->softness = soften(STIFFEST_SPRING, CONTACT_DAMPING_RATIO, stepper->substep_seconds);
}

static bool find_contacts(stepper *stepper)
{
    heap *heap = stepper->bodies->heap;
    jobs *jobs = stepper->bodies->jobs;
    if (!sl_cut_bands(stepper))
        return false;
    const uint32_t count = awake_set(stepper)->bodies.count, records = count + stepper->bands.count + 1;
    if (!ARRAY_RESERVE(heap, stepper->velocities, records) ||
        !ARRAY_RESERVE(heap, stepper->shifts, records) || !ARRAY_RESERVE(heap, stepper->history, records) ||
        !ARRAY_RESERVE_ZEROED(heap, stepper->colors, records) ||
        !ARRAY_RESERVE(heap, stepper->clearances, count) ||
        !ARRAY_RESERVE_ZEROED(heap, stepper->reports, divide_up(count, set_piece_size(count))))
        return false;
    sl_jobs_run(jobs, "bodies.pairs", PICK_KERNEL(jobs, sl_find_contacts), stepper, stepper->bands.count);
    return !heap->refused && sl_schedule_bands(stepper);
}

// For a phase in which a band writes only what is its own.
static void run_bands(stepper *stepper, const char *name, job_function *function)
{
    stepper->running = stepper->schedule.at;
    sl_jobs_run(stepper->bodies->jobs, name, function, stepper, stepper->schedule.count);
}

// For a phase in which a band writes to all the bodies that it touches.
static void run_passes(stepper *stepper, const char *name, job_function *function)
{
    for (uint32_t pass = 0, first = 0; pass < stepper->pass_ends.count;
         first = stepper->pass_ends.at[pass++]) {
        stepper->running = stepper->schedule.at + first;
        sl_jobs_run(stepper->bodies->jobs, name, function, stepper, stepper->pass_ends.at[pass] - first);
    }
}

// Schedules the spare band after the last pass, so that only the phases for a band's own members see it.
static void prepare_ties(stepper *stepper)
{
    if (stepper->bodies->components.joints.count == 0)
        return;
    band *band = &stepper->bands.at[stepper->bands.count];
    band->ground = awake_set(stepper)->bodies.count + stepper->bands.count;
    band->contacts.count = band->first_cached = 0;
    stepper->running = &stepper->schedule.at[stepper->schedule.count];
    stepper->schedule.at[stepper->schedule.count++] = stepper->bands.count;
    sl_jobs_run(stepper->bodies->jobs, "bodies.joints", sl_prepare_ties, stepper, 1);
}

static void run_ties(stepper *stepper, job_function *function)
{
    if (stepper->ties.count > 0)
        sl_jobs_run(stepper->bodies->jobs, "bodies.joints", function, stepper, 1);
}

static void report_hits(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    if (bodies->sets[SET_AWAKE].reporting + bodies->sets[SET_STATIC].reporting == 0)
        return;
    run_bands(stepper, "bodies.hits", sl_report_band_hits);
    for (uint32_t i = 0; i < stepper->schedule.count; i++)
        sl_append_events(bodies->heap, &bodies->events, &running_band(stepper, i)->hits);
}

static void solve(stepper *stepper)
{
    const jobs *jobs = stepper->bodies->jobs;
    run_passes(stepper, "bodies.prepare", sl_prepare_band);
    prepare_ties(stepper);
    for (uint32_t substep = 0; substep < stepper->rules.substeps; substep++) {
        stepper->first_substep = substep == 0;
        run_bands(stepper, "bodies.accelerate", PICK_KERNEL(jobs, sl_accelerate_band));
        run_ties(stepper, sl_solve_ties);
        run_passes(stepper, "bodies.solve", PICK_KERNEL(jobs, sl_solve_band));
        run_bands(stepper, "bodies.move", PICK_KERNEL(jobs, sl_move_band));
        run_ties(stepper, sl_relax_ties);
        run_passes(stepper, "bodies.relax", PICK_KERNEL(jobs, sl_relax_band));
    }
    run_bands(stepper, "bodies.remember", sl_remember_band);
    sl_remember_ties(stepper);
    report_hits(stepper);
}

static void remove_leaver(bodies *bodies, uint32_t slot)
{
    const body *body = bodies_at(bodies, slot);
    if (body->flags & BODY_REPORTS_END)
        (void)ARRAY_PUSH(bodies->heap, bodies->events,
                         sl_bodies_event(bodies, SILT_EVENT_WORLD_LEFT, body, NULL));
    sl_bodies_destroy(bodies, slot);
}

// Acts on what the blocks could only list.
static void settle_reports(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    bool drowsy = false;
    for (uint32_t i = 0; i < stepper->reports.count; i++) {
        drowsy |= stepper->reports.at[i].drowsy;
        sl_append_events(bodies->heap, &bodies->events, &stepper->reports.at[i].hits);
    }
    // Without all the ties, one end of a joint might fall asleep alone.
    if (drowsy && !bodies->heap->refused && stepper->rules.sleep &&
        stepper->rules.step % STEPS_BETWEEN_SLEEPS == 0)
        sl_put_islands_to_sleep(stepper);
    sl_break_joints(stepper);
    for (uint32_t i = 0; i < stepper->bands.count; i++)
        for (uint32_t w = 0; w < stepper->bands.at[i].woken.count; w++)
            sl_bodies_wake(bodies, stepper->bands.at[i].woken.at[w]);
    for (uint32_t i = 0; i < stepper->reports.count; i++)
        for (uint32_t l = 0; l < stepper->reports.at[i].leavers.count; l++)
            remove_leaver(bodies, stepper->reports.at[i].leavers.at[l]);
}

static void move_awake(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    const uint32_t count = awake_set(stepper)->bodies.count;
    if (count == 0)
        return;
    sl_follow_routes(stepper);
    sl_steer_walkers(stepper);
    if (!find_contacts(stepper))
        return;
    solve(stepper);
    stepper->reports.count = divide_up(count, set_piece_size(count));
    sl_jobs_run(bodies->jobs, "bodies.advance", PICK_KERNEL(bodies->jobs, sl_advance_bodies), stepper,
                stepper->reports.count);
    settle_reports(stepper);
    sl_bodies_sort(bodies, SET_AWAKE);
    sl_find_footholds(bodies);
}

void sl_bodies_step(bodies *bodies, const step_rules *rules)
{
    stepper *stepper = bodies->stepper;
    stepper->bodies = bodies;
    stepper->reports.count = stepper->bands.count = stepper->ties.count = bodies->events.count = 0;
    for (set_name name = 0; name < SET_PROJECTILES; name++) {
        // Sleepers that have woken may stay behind for a while: the order of that set affects no result.
        const body_set *set = &bodies->sets[name];
        if (name == SET_ASLEEP ? set->sorted < set->bodies.count || set->living < set->bodies.count / 2
                               : !set_is_sorted(set))
            sl_bodies_sort(bodies, name);
    }
    tune(stepper, rules);
    move_awake(stepper);
    sl_fly_projectiles(stepper);
    sl_watch_sensors(stepper);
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
