// Finding where the paths of bodies meet.
//
// The pair search has already listed the approaches between bodies that are slow and keep their course. The
// other bodies are strays, and each searches along its own path. It finds slow bodies in the grids of the
// sets, by where they start, and fast ones in a hash grid of their paths. Shapes take no part: the solver's
// speculative contacts stop them, and whatever flies at them.
#include "bodies/impacts/forecast.h"

#include "bodies/contacts/sweep.h"
#include "bodies/contacts/touch.h"
#include "bodies/impacts/path_grid.h"
#include "bodies/impacts/strips.h"
#include "bodies/store/box_search.h"
#include "terrain/read.h"
#include "terrain/sweep.h"

enum {
    // After this many impacts in a step, a body's gentle bounces wait for the next. They would rattle on for
    // dozens more in a pile.
    MAX_GENTLE_BOUNCES = 3,
    PREFETCH_DISTANCE = 12, // bodies; far enough ahead to hide a cache miss
    PREFETCH_GROUP = 32,    // pairs whose cache misses overlap
    STRAYS_PER_BLOCK = 16,  // enough to be worth a dispatch
    // A search ends once it has met this many bodies that lie deep in its own, so that a thousand bodies at
    // one point cost no more than a crowd.
    MAX_TANGLED = 16
};

// In px. A path is searched in legs of this length, or of its body's radius if that is more. The box around a
// longer diagonal leg would hold many bodies that it never comes near.
static const float LEG_LENGTH = 32;

// A meeting without a bounce is left to the next step's solver if it ends in an overlap of less than this
// fraction of the smaller radius. The first is for bodies that were apart, and keeps the normal within a few
// degrees. The second is for bodies that already touch, and keeps a blow from running through a whole pile.
static const float FIRST_TOUCH_TOLERANCE = 0.05F;
static const float TOUCHING_TOLERANCE = 0.35F;

// In px: the room around a short path in the hash grid.
static const float ENTRY_MARGIN = 1.5F;

typedef struct path_search {
    const stepper *stepper;
    const body *body;
    path path;
    forecast_array *found;
    span strips; // those whose fast paths it looks at, besides the whole world's
    uint32_t tangled;
    bool first_search; // every fast body is searching, so each pair of them need be tested only once
    bool out_of_memory;
} path_search;

static bool is_rattling(const stepper *stepper, const body *body)
{
    return body->flags & BODY_STRUCK && struck_of(stepper, body)->impacts >= MAX_GENTLE_BOUNCES;
}

// Returns the time of the impact between two bodies on these paths, or NEVER_TOUCHES.
LANE_FUNCTION float time_of_impact(const stepper *stepper, const body *a, const body *b, vec offset, vec pace,
                                   float start)
{
    const float radii = a->radius + b->radius;
    if (!may_touch_within(offset, pace, radii, 1 - start))
        return NEVER_TOUCHES;
    const float touch = time_of_touch(offset, pace, radii);
    if (touch > 1 - start || a->inverse_mass + b->inverse_mass == 0 || !bodies_collide(stepper->bodies, a, b))
        return NEVER_TOUCHES;
    const surface *surfaces = stepper->bodies->surfaces.at;
    const float closing = -vec_dot(vec_add_scaled(offset, pace, touch), pace) / radii;
    if (max_f(surfaces[a->slot].restitution, surfaces[b->slot].restitution) > 0 &&
        closing > stepper->bounce_threshold * stepper->rules.seconds && !is_rattling(stepper, a) &&
        !is_rattling(stepper, b))
        return start + touch;
    const float distance = vec_length(offset);
    const float nearest =
        vec_length(vec_add_scaled(offset, pace, time_of_closest_approach(offset, pace, 1 - start)));
    const float tolerance = distance - radii < CONTACT_MARGIN ? TOUCHING_TOLERANCE : FIRST_TOUCH_TOLERANCE;
    const float depth = min_f(distance, radii) - nearest;
    return depth > tolerance * min_f(a->radius, b->radius) ? start + touch : NEVER_TOUCHES;
}

// Lists the impact between the searching body and another, if they have one.
LANE_FUNCTION void forecast_pair(path_search *search, const body *other)
{
    const stepper *stepper = search->stepper;
    const body *own = search->body;
    const path a = search->path, b = path_of(stepper, other);
    const float start = max_f(a.time, b.time);
    const vec offset = vec_add(position_sub(b.from, a.from),
                               vec_sub(vec_scale(b.pace, start - b.time), vec_scale(a.pace, start - a.time)));
    if (vec_dot(offset, offset) < square(DEEP_OVERLAP * (own->radius + other->radius))) {
        search->tangled += awake_index(stepper, other) != NO_SLOT; // the other sets have no fixed order
        return;
    }
    const float time = time_of_impact(stepper, own, other, offset, vec_sub(b.pace, a.pace), start);
    if (time == NEVER_TOUCHES)
        return;
    const body *first = own->slot < other->slot ? own : other, *second = first == own ? other : own;
    const surface *surface_a = &stepper->bodies->surfaces.at[own->slot],
                  *surface_b = &stepper->bodies->surfaces.at[other->slot];
    const impact_forecast forecast = {{first, second},
                                      (uint64_t)first->slot << 32 | second->slot,
                                      {revision_of(stepper, first), revision_of(stepper, second)},
                                      time,
                                      max_f(surface_a->restitution, surface_b->restitution),
                                      surface_a->friction_root * surface_b->friction_root};
    search->out_of_memory |= !ARRAY_PUSH(stepper->bodies->heap, *search->found, forecast);
}

static bool visit_body(void *context, const body *other)
{
    path_search *search = context;
    if (other != search->body && !(other->flags & (BODY_SENSOR | BODY_SHAPE)))
        forecast_pair(search, other);
    return search->tangled < MAX_TANGLED;
}

static bool visit_fast_body(void *context, const body *other)
{
    const path_search *search = context;
    return (search->first_search && other < search->body) || visit_body(context, other);
}

// The circle that holds a body on one leg of its path.
typedef struct leg_circle {
    cell center;  // in grid units
    float radius; // px
} leg_circle;

// Visits the slow bodies of an awake column that can reach a leg. Their centres lie between two heights in
// grid units. This and the next two return false if the search is to end.
LANE_FUNCTION bool search_column(path_search *search, uint32_t column, leg_circle leg, int32_t top,
                                 int32_t bottom)
{
    const body_set *awake = awake_set(search->stepper);
    const int32_t *xs = awake->x.at, *ys = awake->y.at, slack = GRID_Y_SLACK << GRID_SHIFT;
    const span own = {awake->columns.at[column].first, awake->columns.at[column + 1].first};
    const float furthest = (float)(bottom - top) * GRID_UNIT / 2;
    for (uint32_t first = seek_y(ys, own, top - slack, LANES / 2); first < own.end; first += LANES) {
        const f32x8 dx = to_float(load8_i(xs + first) - leg.center.x) * GRID_UNIT,
                    dy = to_float(load8_i(ys + first) - leg.center.y) * GRID_UNIT;
        const f32x8 squared = dx * dx + dy * dy;
        const uint32_t in_column = (1U << min_u(own.end - first, LANES)) - 1;
        // Extents are read one by one, since another strip may be writing those of bodies that are far off.
        EACH_BIT (lane, lane_bits(less(squared, splat(square(furthest)))) & in_column) {
            const uint32_t i = first + (uint32_t)lane;
            const float extent = search->stepper->extents.at[i];
            if (extent > IN_PATH_GRID &&
                squared[lane] < square(leg.radius + true_extent(search->stepper, extent)) &&
                !visit_body(search, &awake->bodies.at[i]))
                return false;
        }
        if (ys[first + LANES - 1] >= bottom + slack)
            break;
    }
    return true;
}

// Visits the slow awake bodies that can reach a leg, which covers a box of grid units.
static bool search_awake_set(path_search *search, leg_circle leg, box covered)
{
    const body_set *awake = awake_set(search->stepper);
    for (uint32_t level = 0; level < awake->level_count; level++) {
        const int32_t half_width = awake->levels[level].width << (GRID_SHIFT - 1);
        const box centers = box_grow(covered, half_width);
        const span columns = sl_set_columns(awake, level, centers.x0 >> GRID_SHIFT, centers.x1 >> GRID_SHIFT);
        for (uint32_t column = columns.first; column < columns.end; column++) {
            const int32_t extent = (int32_t)(search->stepper->column_extents.at[column] / GRID_UNIT);
            const int32_t reach = (int32_t)(leg.radius / GRID_UNIT) + 2 + max_i(half_width, extent);
            if (!search_column(search, column, leg, leg.center.y - reach, leg.center.y + reach))
                return false;
        }
    }
    return true;
}

// Visits the fast bodies whose paths may cross a box of pixels.
static bool search_fast_paths(path_search *search, box pixels)
{
    const strip *strips = search->stepper->impacts.strips.at;
    bool going = path_grid_visit(&strips[WHOLE_WORLD].fast_paths, pixels, visit_fast_body, search);
    for (uint32_t i = search->strips.first; going && i < search->strips.end; i++)
        going = path_grid_visit(&strips[i].fast_paths, pixels, visit_fast_body, search);
    return going;
}

// Every sleeping and static body is visited, however many are tangled, since those sets have no fixed order.
static bool visit_resting_body(void *context, const body *other)
{
    visit_body(context, other);
    return true;
}

static void search_path(path_search *search)
{
    const bodies *bodies = search->stepper->bodies;
    const path path = search->path;
    const float radius = search->body->radius;
    const int32_t legs = path_leg_count(path, max_f(LEG_LENGTH, radius));
    const vec stride = vec_scale(path.pace, (1 - path.time) / (float)legs);
    position from = path.from;
    bool going = true;
    for (int32_t leg = 0; leg < legs; leg++) {
        const position to = position_add(from, stride);
        const box covered = box_grow(box_union(cell_box(grid_point(from)), cell_box(grid_point(to))),
                                     (int32_t)(radius / GRID_UNIT) + 1);
        const box pixels = {covered.x0 >> GRID_SHIFT, covered.y0 >> GRID_SHIFT,
                            (covered.x1 >> GRID_SHIFT) + 1, (covered.y1 >> GRID_SHIFT) + 1};
        const leg_circle circle = {grid_point(position_add(from, vec_scale(stride, 0.5F))),
                                   radius + vec_length(stride) / 2 + 2 * GRID_UNIT};
        going = going && search_awake_set(search, circle, covered) && search_fast_paths(search, pixels);
        for (set_name name = SET_ASLEEP; name <= SET_STATIC; name++)
            if (bodies->sets[name].living > 0)
                sl_set_visit(&bodies->sets[name], BODY_SENSOR, pixels, visit_resting_body, search);
        from = to;
    }
}

// Lists the first hit of the searching body on the terrain, since it may meet other bodies on the rebound.
static void forecast_terrain(path_search *search, float clearance)
{
    const stepper *stepper = search->stepper;
    const body *body = search->body;
    const path path = search->path;
    sweep_hit hit;
    if (body->flags & (BODY_KINEMATIC | BODY_GROUNDED) || clearance < 0 ||
        !sl_terrain_sweep(stepper->bodies->terrain, MASK_SOLID, path.from,
                          vec_scale(path.pace, 1 - path.time), swept_radius(body, clearance), &hit))
        return;
    const impact_forecast forecast = {.bodies = {body, NULL},
                                      .slots = (uint64_t)body->slot << 32 | NO_SLOT,
                                      .revisions = {revision_of(stepper, body), 0},
                                      .time = path.time + hit.fraction * (1 - path.time)};
    search->out_of_memory |= !ARRAY_PUSH(stepper->bodies->heap, *search->found, forecast);
}

// Returns true if a path leads further from where its body began the step than the awake set's grid allows.
static bool is_fast(const stepper *stepper, const body *body, path path)
{
    const uint32_t index = awake_index(stepper, body);
    if (index == NO_SLOT)
        return true;
    const vec start = position_sub(path.from, body->at),
              end = vec_add_scaled(start, path.pace, 1 - path.time);
    const float half = half_column(stepper, body), reach = max_f(half, stepper->extents.at[index]);
    return max_f(fabsf(start.x), fabsf(end.x)) > half - body->radius ||
           max_f(vec_dot(start, start), vec_dot(end, end)) > square(reach - body->radius);
}

// Takes a fast body out of the searches of the awake set.
static void mark_fast(const stepper *stepper, const body *body, path path)
{
    const uint32_t index = awake_index(stepper, body);
    if (index != NO_SLOT && stepper->extents.at[index] != ROAMING)
        stepper->extents.at[index] = roams(stepper, body, path) ? ROAMING : IN_PATH_GRID;
}

// Widens the extent of a slow body that has left its course to all that the grid allows.
static void mark_off_course(const stepper *stepper, const body *body)
{
    float *extent = &stepper->extents.at[awake_index(stepper, body)];
    *extent = max_f(*extent, half_column(stepper, body));
}

// Returns the strips, apart from the whole world's, whose fast paths may come near a strip's bodies.
static span strips_around(const stepper *stepper, const strip *strip)
{
    const uint32_t index = (uint32_t)(strip - whole_world(stepper)), count = stepper->impacts.strips.count;
    if (index == WHOLE_WORLD)
        return (span){WHOLE_WORLD + 1, count};
    return (span){max_u(index - 1, WHOLE_WORLD + 1), min_u(index + 2, count)};
}

bool sl_forecast_struck(const stepper *stepper, strip *strip, struck_body *struck)
{
    heap *heap = stepper->bodies->heap;
    const body *body = struck->original;
    const uint32_t index = awake_index(stepper, body);
    path_search search = {.stepper = stepper,
                          .body = body,
                          .path = path_of(stepper, body),
                          .found = &strip->queue,
                          .strips = strips_around(stepper, strip)};
    const bool fast = is_fast(stepper, body, search.path) || stepper->extents.at[index] <= IN_PATH_GRID;
    if (fast) {
        mark_fast(stepper, body, search.path);
        if (!may_strike(stepper, strip, body))
            return ARRAY_PUSH(heap, strip->departed, index);
    } else {
        mark_off_course(stepper, body);
    }
    if (fast && !box_contains(struck->entered, path_leg_box(search.path, body->radius, 0, 1))) {
        // A short path is entered with room around it, which spares the next few their own entries.
        const bool is_short = path_leg_count(search.path, body->radius) == 1;
        const float radius = body->radius + (is_short ? ENTRY_MARGIN : 0);
        struck->entered = is_short ? path_leg_box(search.path, radius, 0, 1) : (box){0};
        if (!sl_path_grid_add(&strip->fast_paths, heap, body, radius, search.path))
            return false;
    }
    search_path(&search);
    struck->in_open &= !fast;
    if (!struck->in_open && !struck->stalled)
        forecast_terrain(&search, struck->clearance);
    return !search.out_of_memory;
}

// Before the first impact

// Lists the bodies of a band that the solver has taken off their course.
static bool list_deflected(const stepper *stepper, band *band)
{
    const body *bodies = awake_set(stepper)->bodies.at;
    const float seconds = stepper->rules.seconds, *radii = awake_set(stepper)->radius.at;
    for (uint32_t m = 0; m < band->members.count; m++) {
        const uint32_t i = band->members.at[m];
        const vec delta = linear_part(stepper->position_deltas.at[i]);
        // A body whose extent is its radius was expected to move by less than half the contact margin.
        if (stepper->extents.at[i] == radii[i] &&
            vec_dot(delta, delta) < square(stray_distance(radii[i]) - CONTACT_MARGIN / 2))
            continue;
        if (m + PREFETCH_DISTANCE < band->members.count)
            __builtin_prefetch(&bodies[band->members.at[m + PREFETCH_DISTANCE]]);
        const vec error = vec_add_scaled(delta, bodies[i].velocity, -seconds);
        if (vec_dot(error, error) > square(stray_distance(bodies[i].radius) + stepper->free_fall) &&
            !ARRAY_PUSH(stepper->bodies->heap, band->strays, i))
            return false;
    }
    return true;
}

// Fetches the bodies of some approaches, and then their surfaces, so that the cache misses overlap.
LANE_FUNCTION void prefetch_approaches(const stepper *stepper, const band *band, span group)
{
    const approaching_pair *pairs = band->approaches.at;
    for (uint32_t i = group.first; i < group.end; i++)
        for (int end = 0; end < 2; end++)
            __builtin_prefetch(&stepper->bodies->surfaces.at[pairs[i].bodies[end]->slot]);
}

static void forecast_band(void *context, uint32_t block)
{
    const stepper *stepper = context;
    band *band = &stepper->bands.at[block];
    band->forecasts.count = 0;
    path_search search = {.stepper = stepper, .found = &band->forecasts};
    for (uint32_t i = 0; i < band->approaches.count; i++) {
        if (i % PREFETCH_GROUP == 0)
            prefetch_approaches(stepper, band,
                                block_span(i / PREFETCH_GROUP, PREFETCH_GROUP, band->approaches.count));
        search.body = band->approaches.at[i].bodies[0];
        search.path = path_of(stepper, search.body);
        forecast_pair(&search, band->approaches.at[i].bodies[1]);
    }
    band->out_of_memory = search.out_of_memory || !list_deflected(stepper, band);
}

static void forecast_strays(void *context, uint32_t block)
{
    const stepper *stepper = context;
    block_output *output = &stepper->block_outputs.at[block];
    const span own = block_span(block, STRAYS_PER_BLOCK, stepper->impacts.strays.count);
    output->forecasts.count = 0;
    output->out_of_memory = false;
    for (uint32_t s = own.first; s < own.end; s++) {
        const uint32_t i = stepper->impacts.strays.at[s];
        const body *body = &awake_set(stepper)->bodies.at[i];
        path_search search = {.stepper = stepper,
                              .body = body,
                              .path = path_of(stepper, body),
                              .found = &output->forecasts,
                              .first_search = stepper->extents.at[i] <= IN_PATH_GRID};
        search_path(&search);
        if (search.first_search)
            forecast_terrain(&search, stepper->clearances.at[i]);
        output->out_of_memory |= search.out_of_memory;
    }
}

bool sl_append_forecasts(heap *heap, forecast_array *to, const forecast_array *from)
{
    if (!ARRAY_RESERVE(heap, *to, to->count + from->count))
        return false;
    for (uint32_t i = 0; i < from->count; i++)
        to->at[to->count++] = from->at[i];
    return true;
}

static bool can_collide(const bodies *bodies, const body *body)
{
    return !(body->flags & (BODY_SENSOR | BODY_SHAPE)) && body->category != 0 &&
           bodies->surfaces.at[body->slot].mask != 0;
}

// Joins the bands' lists of strays. A body may be on two of them, and one that collides with nothing is left
// out.
static bool collect_strays(stepper *stepper, uint32_t band_count)
{
    const bodies *bodies = stepper->bodies;
    index_array *strays = &stepper->impacts.strays;
    uint32_t *listed = stepper->colors.at; // all zero between the solver's phases
    bool enough = true;
    strays->count = 0;
    for (const band *band = stepper->bands.at; band < stepper->bands.at + band_count; band++) {
        enough = enough && !band->out_of_memory &&
                 ARRAY_RESERVE(bodies->heap, *strays, strays->count + band->strays.count);
        for (uint32_t s = 0; enough && s < band->strays.count; s++) {
            const uint32_t i = band->strays.at[s];
            if (!listed[i] && can_collide(bodies, &awake_set(stepper)->bodies.at[i])) {
                strays->at[strays->count++] = i;
                listed[i] = 1;
            }
        }
    }
    for (uint32_t s = 0; s < strays->count; s++)
        listed[strays->at[s]] = 0;
    return enough;
}

static bool add_fast_paths(stepper *stepper)
{
    const index_array strays = stepper->impacts.strays;
    const body *bodies = awake_set(stepper)->bodies.at;
    float total = 0;
    for (uint32_t s = 0; s < strays.count; s++)
        total += 2 * bodies[strays.at[s]].radius + vec_length(path_of(stepper, &bodies[strays.at[s]]).pace);
    for (uint32_t i = 0; i < stepper->impacts.strips.count; i++)
        sl_path_grid_reset(&stepper->impacts.strips.at[i].fast_paths, total / (float)max_u(strays.count, 1));
    for (uint32_t s = 0; s < strays.count; s++) {
        const body *body = &bodies[strays.at[s]];
        const path path = path_of(stepper, body);
        if (!is_fast(stepper, body, path)) {
            mark_off_course(stepper, body);
            continue;
        }
        mark_fast(stepper, body, path);
        if (!sl_path_grid_add(&whole_world(stepper)->fast_paths, stepper->bodies->heap, body, body->radius,
                              path))
            return false;
    }
    return true;
}

bool sl_forecast_impacts(stepper *stepper)
{
    jobs *jobs = stepper->bodies->jobs;
    const uint32_t band_count = stepper->bands.count + (stepper->joint_constraints.count > 0);
    sl_jobs_run(jobs, "bodies.approaches", forecast_band, stepper, band_count);
    if (!collect_strays(stepper, band_count) || !sl_cut_strips(stepper) || !add_fast_paths(stepper))
        return false;
    const uint32_t blocks = divide_up(stepper->impacts.strays.count, STRAYS_PER_BLOCK);
    if (!sl_reset_block_outputs(stepper, blocks))
        return false;
    sl_jobs_run(jobs, "bodies.strays", forecast_strays, stepper, blocks);
    for (uint32_t i = 0; i < blocks; i++) {
        const block_output *output = &stepper->block_outputs.at[i];
        if (output->out_of_memory)
            return false;
        for (const impact_forecast *found = output->forecasts.at; found < ARRAY_END(output->forecasts);
             found++) {
            forecast_array *queue = &sl_strip_for(stepper, found)->queue;
            if (!ARRAY_PUSH(stepper->bodies->heap, *queue, *found))
                return false;
        }
    }
    return true;
}
