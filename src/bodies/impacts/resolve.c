// Impacts, taken in the order in which they happen.
//
// The solver deals with bodies that rest or slide on each other. It leaves every body with a straight path
// for the step. Where two paths meet, the bodies are moved to their first touch, exchange an impulse along
// the normal there, and go on along new paths, which are searched for further impacts. So a blow runs through
// a row of any length within one step, whichever way the row lies.
//
// Impacts at the same moment are solved together, so that neither comes first. Their impulses are those that
// just stop every approach, scaled up by the restitution. This is the generalized reflection of Smith and
// others (2012), which keeps both energy and symmetry.
//
// Thousands of impacts in strict order would keep to one thread and jump about in memory. So when slow bodies
// have that many, the world is cut into strips. The impacts that span strips come first, then those of every
// second strip at once, then those of the other strips, and last what the strips had to leave. A body that is
// hit twice in one step, in two of these rounds, can then have its second hit first.
#include "bodies/impacts/resolve.h"

#include "bodies/contacts/hits.h"
#include "bodies/contacts/sweep.h"
#include "bodies/contacts/terrain.h"
#include "bodies/impacts/forecast.h"
#include "bodies/impacts/strips.h"
#include "bodies/store/events.h"
#include "terrain/sweep.h"

enum {
    // For one body in one step. A body that is squeezed would otherwise have them without end.
    MAX_IMPACTS = 24,
    MAX_ITERATIONS = 64 // for simultaneous impacts; those that share no body need only two
};

// Impacts this close in time are simultaneous. It is well above the rounding of a time.
static const float SAME_TIME = 1e-4F;

// Simultaneous impacts are solved until no speed changes by more than this fraction of the closing speed.
static const float CONVERGED = 1e-5F;

// An impact does not count against a body that is over this many times as heavy as the other, so that a
// boulder can plough through any number of pebbles.
static const float OUTWEIGHS = 4;

// In px. A body's impacts are predicted anew only once it is heading this far from where they assume.
static const float MAX_DRIFT = 0.02F;

// The queue

static bool precedes(const impact_forecast *a, const impact_forecast *b)
{
    return a->time < b->time || (a->time == b->time && a->slots < b->slots);
}

static void sift_up(impact_forecast *queue, uint32_t place, impact_forecast item)
{
    for (; place > 0 && precedes(&item, &queue[(place - 1) / 2]); place = (place - 1) / 2)
        queue[place] = queue[(place - 1) / 2];
    queue[place] = item;
}

static impact_forecast pop_earliest(forecast_array *queue)
{
    const impact_forecast earliest = queue->at[0];
    const uint32_t count = --queue->count;
    uint32_t place = 0;
    for (uint32_t child = 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && precedes(&queue->at[child + 1], &queue->at[child]);
        queue->at[place] = queue->at[child];
        place = child;
    }
    sift_up(queue->at, place, queue->at[count]);
    return earliest;
}

// Takes the forecasts from `first` on, which were appended to the queue, into its order.
static void order_queue(forecast_array *queue, uint32_t first)
{
    for (uint32_t i = first; i < queue->count; i++)
        sift_up(queue->at, i, queue->at[i]);
}

static bool is_current(const stepper *stepper, const impact_forecast *forecast)
{
    return forecast->revisions[0] == revision_of(stepper, forecast->bodies[0]) &&
           (!forecast->bodies[1] || forecast->revisions[1] == revision_of(stepper, forecast->bodies[1]));
}

// Removes the forecasts from `first` on that an earlier impact has overtaken.
static void drop_outdated(const stepper *stepper, forecast_array *queue, uint32_t first)
{
    uint32_t kept = first;
    for (uint32_t i = first; i < queue->count; i++)
        if (is_current(stepper, &queue->at[i]))
            queue->at[kept++] = queue->at[i];
    queue->count = kept;
}

// Struck bodies

// Returns the link to a body's struck body, and makes one if need be. There must be room for it. A body that
// nothing can move is not marked, and gets a new one for each impact.
static struck_link strike(stepper *stepper, strip *strip, const body *target)
{
    if (target->flags & BODY_STRUCK)
        return target->struck;
    const struck_link link = {(uint32_t)(strip - whole_world(stepper)), strip->struck.count++};
    const uint32_t index = awake_index(stepper, target);
    const motion motion = planned_motion(stepper, target);
    struck_body *struck = &strip->struck.at[link.index];
    *struck = (struck_body){.state = *target,
                            .pace = vec_clamp(motion.move, SILT_MAX_SPEED * stepper->rules.seconds),
                            .acceleration = motion.acceleration,
                            .turn_pace = motion.turn,
                            .drift = INFINITY};
    struck->state.velocity = motion.velocity;
    struck->state.spin = motion.spin;
    if (target->inverse_mass == 0)
        return link;

    if (index == NO_SLOT) {
        struck->original = bodies_at(stepper->bodies, target->slot);
        struck->clearance = sl_measure_clearance(stepper->bodies->terrain, target);
        index_array *sleepers = &stepper->impacts.struck_sleepers;
        sleepers->at[sleepers->count++] = link.index;
    } else {
        struck->original = &awake_set(stepper)->bodies.at[index];
        struck->clearance = stepper->clearances.at[index];
        const float reach = half_column(stepper, target), allowance = reach - target->radius;
        struck->in_open =
            vec_dot(struck->pace, struck->pace) <= square(allowance) &&
            (struck->clearance >= reach ||
             !sl_terrain_may_have(stepper->bodies->terrain, 1 << MASK_SOLID, box_around(target->at, reach)));
    }
    struck->original->flags |= BODY_STRUCK;
    struck->original->struck = link;
    return link;
}

// Moves a struck body along its path to where it is at `time`, or as far as the terrain lets it.
static void move_to_time(const stepper *stepper, struck_body *struck, float time)
{
    const float duration = max_f(time - struck->time, 0);
    vec move = vec_scale(struck->pace, duration);
    sweep_hit hit;
    if (duration > 0 && struck->original && !struck->in_open && !(struck->state.flags & BODY_GROUNDED) &&
        sl_terrain_sweep(stepper->bodies->terrain, MASK_SOLID, struck->state.at, move,
                         swept_radius(&struck->state, struck->clearance), &hit))
        move = vec_scale(move, hit.fraction);
    struck->state.at = position_add(struck->state.at, move);
    struck->turn += struck->turn_pace * duration;
    struck->time += duration;
}

static float seconds_left(const stepper *stepper, const struck_body *struck)
{
    return (1 - struck->time) * stepper->rules.seconds;
}

static vec velocity_now(const stepper *stepper, const struck_body *struck)
{
    return vec_add_scaled(struck->state.velocity, struck->acceleration, -seconds_left(stepper, struck));
}

// Returns the pace at which a struck body's velocity takes it through the rest of the step.
static vec free_pace(const stepper *stepper, const struck_body *struck)
{
    const vec mean =
        vec_add_scaled(struck->state.velocity, struck->acceleration, -seconds_left(stepper, struck) / 2);
    return vec_scale(vec_clamp(mean, SILT_MAX_SPEED), stepper->rules.seconds);
}

static void set_pace(const stepper *stepper, struck_body *struck, vec pace)
{
    pace = struck->stalled ? (vec){0, 0} : pace;
    struck->drift += vec_length(vec_sub(pace, struck->pace)) * (1 - struck->time);
    struck->pace = pace;
    struck->turn_pace = struck->state.spin * stepper->rules.seconds;
}

// Queues the impacts on a struck body's path, if that has changed. Returns false if memory runs out.
static bool search_ahead(const stepper *stepper, strip *strip, struck_body *struck)
{
    if (!struck->original || struck->drift <= MAX_DRIFT)
        return true;
    struck->drift = 0;
    struck->revision++;
    const uint32_t first = strip->queue.count;
    const bool enough = sl_forecast_struck(stepper, strip, struck);
    order_queue(&strip->queue, first);
    return enough;
}

// Makes room for one impact. Only the whole world's strip strikes sleeping bodies.
static bool reserve_struck(stepper *stepper, strip *strip)
{
    heap *heap = stepper->bodies->heap;
    index_array *sleepers = &stepper->impacts.struck_sleepers;
    return ARRAY_RESERVE(heap, strip->struck, strip->struck.count + 2) &&
           ARRAY_RESERVE(heap, strip->collisions, strip->collisions.count + 1) &&
           (strip != whole_world(stepper) || ARRAY_RESERVE(heap, *sleepers, sleepers->count + 2));
}

static bool hit_terrain(stepper *stepper, strip *strip, const body *target)
{
    struck_body *struck = struck_at(stepper, strike(stepper, strip, target));
    const vec move = vec_scale(struck->pace, 1 - struck->time);
    sweep_hit hit;
    if (!sl_terrain_sweep(stepper->bodies->terrain, MASK_SOLID, struck->state.at, move,
                          swept_radius(target, struck->clearance), &hit))
        return true;
    const float duration = hit.fraction * (1 - struck->time);
    struck->state.at = position_add(struck->state.at, vec_scale(move, hit.fraction));
    struck->turn += struck->turn_pace * duration;
    struck->time += duration;
    const vec velocity = sl_bounce_off_terrain(stepper, &struck->state, &hit, struck->acceleration,
                                               seconds_left(stepper, struck), &strip->hits);
    struck->stalled = ++struck->impacts > MAX_IMPACTS;
    struck->drift = INFINITY;
    set_pace(stepper, struck, vec_scale(vec_clamp(velocity, SILT_MAX_SPEED), stepper->rules.seconds));
    return search_ahead(stepper, strip, struck);
}

// Impacts between bodies

static bool is_exhausted(const stepper *stepper, const body *body)
{
    return body->flags & BODY_STRUCK && struck_of(stepper, body)->impacts >= MAX_IMPACTS;
}

// Deals with an impact of a body that has had too many. If the two would pass through each other, both stop
// for the rest of the step but keep their velocities. A lesser overlap is left to the next step's solver.
static bool stall(stepper *stepper, strip *strip, const impact_forecast *forecast)
{
    const body *a = forecast->bodies[0], *b = forecast->bodies[1];
    const vec pace = vec_sub(path_of(stepper, a).pace, path_of(stepper, b).pace);
    if (vec_length(pace) * (1 - forecast->time) < min_f(a->radius, b->radius))
        return true;
    struck_body *ends[2];
    for (int end = 0; end < 2; end++) {
        ends[end] = struck_at(stepper, strike(stepper, strip, forecast->bodies[end]));
        move_to_time(stepper, ends[end], forecast->time);
        ends[end]->stalled = true;
        ends[end]->impacts = MAX_IMPACTS;
        set_pace(stepper, ends[end], (vec){0, 0});
    }
    return search_ahead(stepper, strip, ends[0]) && search_ahead(stepper, strip, ends[1]);
}

static vec relative_velocity(const stepper *stepper, const collision *collision)
{
    return vec_sub(velocity_now(stepper, struck_at(stepper, collision->ends[1])),
                   velocity_now(stepper, struck_at(stepper, collision->ends[0])));
}

static void add_collision(stepper *stepper, strip *strip, const impact_forecast *forecast, float time)
{
    collision collision = {
        .ends = {strike(stepper, strip, forecast->bodies[0]), strike(stepper, strip, forecast->bodies[1])}};
    struck_body *a = struck_at(stepper, collision.ends[0]), *b = struck_at(stepper, collision.ends[1]);
    move_to_time(stepper, a, time);
    move_to_time(stepper, b, time);
    a->impacts += a->state.inverse_mass * OUTWEIGHS >= b->state.inverse_mass;
    b->impacts += b->state.inverse_mass * OUTWEIGHS >= a->state.inverse_mass;

    collision.normal = vec_unit_or(position_sub(b->state.at, a->state.at), (vec){0, 1});
    collision.mass = 1 / (a->state.inverse_mass + b->state.inverse_mass);
    collision.closing = -vec_dot(relative_velocity(stepper, &collision), collision.normal);
    collision.friction = forecast->friction;
    if (collision.closing > stepper->bounce_threshold)
        collision.restitution = forecast->restitution;
    strip->collisions.at[strip->collisions.count++] = collision;
}

// For a uniform disc, an impulse along the tangent changes the speed of the rim twice as much as that of the
// centre.
static void apply_impulse(const stepper *stepper, const collision *collision, float normal, float tangent)
{
    const vec impulse =
        vec_add_scaled(vec_scale(collision->normal, normal), vec_perp(collision->normal), tangent);
    for (int end = 0; end < 2; end++) {
        body *body = &struck_at(stepper, collision->ends[end])->state;
        body->velocity =
            vec_add_scaled(body->velocity, impulse, end ? body->inverse_mass : -body->inverse_mass);
        if (tangent != 0)
            body->spin -= 2 * tangent * body->inverse_mass / body->radius;
    }
}

// These two return the change that they make to the relative speed.

static float stop_approach(const stepper *stepper, collision *collision)
{
    const float closing = -vec_dot(relative_velocity(stepper, collision), collision->normal);
    const float change = max_f(closing * collision->mass, -collision->normal_impulse);
    collision->normal_impulse += change;
    apply_impulse(stepper, collision, change, 0);
    return fabsf(change) / collision->mass;
}

// Along the tangent a uniform disc has a third of its mass, because it also turns.
static float stop_slip(const stepper *stepper, collision *collision)
{
    const body *a = &struck_at(stepper, collision->ends[0])->state,
               *b = &struck_at(stepper, collision->ends[1])->state;
    const float slip = vec_dot(relative_velocity(stepper, collision), vec_perp(collision->normal)) -
                       a->spin * a->radius - b->spin * b->radius;
    const float max = collision->friction * collision->normal_impulse;
    const float change = clamp_f(collision->tangent_impulse - slip * collision->mass / 3, -max, max) -
                         collision->tangent_impulse;
    collision->tangent_impulse += change;
    apply_impulse(stepper, collision, 0, change);
    return fabsf(change) / collision->mass;
}

LANE_FUNCTION void iterate(const stepper *stepper, const strip *strip,
                           float solve(const struct stepper *, collision *))
{
    collision *collisions = strip->collisions.at;
    const uint32_t count = strip->collisions.count;
    bool changed = true;
    for (int iteration = 0; iteration < (count > 1 ? MAX_ITERATIONS : 1) && changed; iteration++) {
        changed = false;
        for (uint32_t i = 0; i < count; i++)
            changed |= solve(stepper, &collisions[i]) > CONVERGED * fabsf(collisions[i].closing);
    }
}

// Bodies that touched when the step began, and do not bounce, are only pressing on each other.
static void report_hits(stepper *stepper, strip *strip, const collision *collision)
{
    const struck_body *a = struck_at(stepper, collision->ends[0]),
                      *b = struck_at(stepper, collision->ends[1]);
    if (!((a->state.flags | b->state.flags) & BODY_REPORTS_HITS))
        return;
    const bodies *bodies = stepper->bodies;
    const vec apart =
        position_sub(bodies_at(bodies, a->state.slot)->at, bodies_at(bodies, b->state.slot)->at);
    if (collision->restitution == 0 && vec_length(apart) < a->state.radius + b->state.radius + CONTACT_MARGIN)
        return;
    impact impact = {collision->normal, collision->closing, collision->restitution, SILT_AIR};
    sl_report_hit(stepper, &strip->hits, &b->state, &a->state, impact);
    impact.normal = vec_scale(impact.normal, -1);
    sl_report_hit(stepper, &strip->hits, &a->state, &b->state, impact);
}

static bool solve_collisions(stepper *stepper, strip *strip)
{
    collision *const first = strip->collisions.at, *const end = first + strip->collisions.count;
    bool any_friction = false;
    iterate(stepper, strip, stop_approach);
    for (collision *collision = first; collision < end; collision++) {
        apply_impulse(stepper, collision, collision->restitution * collision->normal_impulse, 0);
        collision->normal_impulse *= 1 + collision->restitution;
        any_friction |= collision->friction > 0;
        report_hits(stepper, strip, collision);
    }
    if (any_friction)
        iterate(stepper, strip, stop_slip);

    // Every path must be set before any is searched.
    for (int searching = 0; searching < 2; searching++) {
        for (const collision *collision = first; collision < end; collision++) {
            for (int side = 0; side < 2; side++) {
                struck_body *struck = struck_at(stepper, collision->ends[side]);
                if (!searching)
                    set_pace(stepper, struck, free_pace(stepper, struck));
                else if (!search_ahead(stepper, strip, struck))
                    return false;
            }
        }
    }
    return true;
}

static bool is_buried(const stepper *stepper, const body *body)
{
    const uint32_t index = awake_index(stepper, body);
    if (index != NO_SLOT)
        return stepper->clearances.at[index] < 0;
    return body->inverse_mass > 0 &&
           terrain_has(stepper->bodies->terrain, MASK_SOLID, position_pixel(body->at));
}

// Resolves the earliest impact, and all that come at the same time. Returns false if memory runs out.
static bool resolve_earliest(stepper *stepper, strip *strip)
{
    forecast_array *queue = &strip->queue;
    float time = queue->at[0].time;
    uint64_t last_slots = UINT64_MAX;
    strip->collisions.count = 0;
    while (queue->count > 0 && queue->at[0].time <= time + SAME_TIME) {
        const impact_forecast forecast = pop_earliest(queue);
        const body *a = forecast.bodies[0], *b = forecast.bodies[1];
        if (!is_current(stepper, &forecast) || forecast.slots == last_slots)
            continue;
        last_slots = forecast.slots; // both bodies may have found it
        if (!reserve_struck(stepper, strip))
            return false;
        bool whole = true;
        if (!may_strike(stepper, strip, a) || (b && !may_strike(stepper, strip, b))) {
            whole = ARRAY_PUSH(stepper->bodies->heap, strip->postponed, forecast);
        } else if (!b) {
            whole = hit_terrain(stepper, strip, a);
            last_slots = UINT64_MAX;
        } else if (is_exhausted(stepper, a) || is_exhausted(stepper, b)) {
            whole = stall(stepper, strip, &forecast);
        } else if (!is_buried(stepper, a) && !is_buried(stepper, b)) {
            time = strip->collisions.count == 0 ? forecast.time : time;
            add_collision(stepper, strip, &forecast, time);
        }
        if (!whole)
            return false;
    }
    return strip->collisions.count == 0 || solve_collisions(stepper, strip);
}

// Strips

// Fetches what a band's impacts will read, in the order in which it lies in memory. These are true loads,
// since a processor drops most of so many prefetches in a row.
static void fetch_band(const stepper *stepper, const band *band)
{
    const body_set *awake = awake_set(stepper);
    const volatile int32_t *xs = awake->x.at, *ys = awake->y.at;
    const volatile float *extents = stepper->extents.at, *clearances = stepper->clearances.at;
    for (uint32_t c = band->columns.first; c < band->columns.end; c++) {
        const column *column = &awake->columns.at[stepper->column_order.at[c]];
        for (uint32_t i = column[0].first; i < column[1].first; i += CACHE_LINE / sizeof(float))
            (void)xs[i], (void)ys[i], (void)extents[i], (void)clearances[i];
    }
}

// This and the next two return false if memory runs out.
static bool empty_queue(stepper *stepper, strip *strip)
{
    while (strip->queue.count > 0)
        if (!resolve_earliest(stepper, strip))
            return false;
    return true;
}

static bool resolve_strip(stepper *stepper, strip *strip)
{
    order_queue(&strip->queue, 0);
    for (uint32_t i = strip->bands.first; i < strip->bands.end; i++) {
        const band *band = &stepper->bands.at[i];
        const uint32_t first = strip->queue.count;
        if (band->forecasts.count == 0)
            continue;
        fetch_band(stepper, band);
        if (!sl_append_forecasts(stepper->bodies->heap, &strip->queue, &band->forecasts))
            return false;
        // Reading each forecast's bodies here, in a short loop, lets their cache misses overlap.
        drop_outdated(stepper, &strip->queue, first);
        order_queue(&strip->queue, first);
    }
    return empty_queue(stepper, strip);
}

// Hands what the strips had to leave to the whole world's strip, and resolves it.
static bool resolve_leftovers(stepper *stepper)
{
    strip *world = whole_world(stepper);
    for (const strip *strip = world + 1; strip < world + stepper->impacts.strips.count; strip++) {
        if (strip->out_of_memory ||
            !sl_append_forecasts(stepper->bodies->heap, &world->queue, &strip->postponed))
            return false;
        for (uint32_t i = 0; i < strip->departed.count; i++) {
            const body *body = &awake_set(stepper)->bodies.at[strip->departed.at[i]];
            if (!sl_forecast_struck(stepper, world, struck_of(stepper, body)))
                return false;
        }
    }
    order_queue(&world->queue, 0);
    return empty_queue(stepper, world);
}

static void resolve_alternate_strips(void *context, uint32_t block)
{
    stepper *stepper = context;
    strip *strip = &stepper->impacts.strips.at[stepper->impacts.first_running + 2 * block];
    strip->out_of_memory = !resolve_strip(stepper, strip);
}

bool sl_resolve_impacts(stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    impact_state *impacts = &stepper->impacts;
    impacts->struck_sleepers.count = 0;
    if (!sl_forecast_impacts(stepper))
        return false;
    bool enough = resolve_strip(stepper, whole_world(stepper));
    if (enough && impacts->strips.count > 1) {
        for (uint32_t round = 0; round < 2; round++) {
            impacts->first_running = WHOLE_WORLD + 1 + round;
            sl_jobs_run(bodies->jobs, "bodies.impacts", resolve_alternate_strips, stepper,
                        divide_up(impacts->strips.count - impacts->first_running, 2));
        }
        enough = resolve_leftovers(stepper);
    }
    for (uint32_t i = 0; i < impacts->strips.count; i++)
        sl_append_events(bodies->heap, &bodies->events, &impacts->strips.at[i].hits);
    return enough;
}
