// Reading the solved batches of manifolds, lane by lane.
#include "bodies/shapes/results.h"

#include "bodies/shapes/terrain_outline.h"

// A point that pushed only in an earlier substep caches this impulse, which is too small to move anything.
// Otherwise a body that is driven against a wall would report a new hit in every step.
static const float TOKEN_IMPULSE = 1e-12F;

void sl_store_manifolds(const stepper *stepper, const band *band)
{
    const shape_workspace *workspace = &band->shapes;
    cached_contact *cache = &awake_set(stepper)->contact_cache.at[band->first_cached];
    for (uint32_t i = 0; i < workspace->manifolds.count; i++) {
        const manifold *manifold = &workspace->manifolds.at[i];
        const uint32_t index = manifold->lane / LANES, lane = manifold->lane % LANES;
        for (uint32_t point = 0; point < manifold->count; point++) {
            cached_contact *cached = &cache[manifold->first + point];
            *cached = band->contacts.at[manifold->first + point].impulses;
            if (index >= workspace->batches.count)
                continue; // there was no memory to solve it
            const point_batch *solved = &workspace->batches.at[index].points[point];
            cached->normal =
                max_f(solved->normal_impulse[lane], min_f(solved->peak_impulse[lane], TOKEN_IMPULSE));
            cached->tangent = solved->tangent_impulse[lane];
            if (manifold->caches_rolling && point == 0)
                cached->rolling = workspace->batches.at[index].rolling_impulse[lane];
        }
    }
}

void sl_report_hit_at(const stepper *stepper, event_array *events, const body *subject, const body *other,
                      impact impact, position point, float response)
{
    const uint32_t index = events->count;
    sl_report_hit(stepper, events, subject, other, impact);
    if (events->count == index)
        return;
    events->at[index].point = position_to_point(point);
    events->at[index].impulse = (1 + impact.restitution) * impact.speed / response;
}

// The points of one pair that were hit, summed by their impulses.
typedef struct blow {
    float weight, speed;
    vec arm, normal; // the arm is the first body's, in units of its rim radius
    vec shift;       // how far the points move before they hit
} blow;

static void add_to_blow(const stepper *stepper, const shape_workspace *workspace, const manifold *manifold,
                        blow *blow)
{
    const uint32_t lane = manifold->lane % LANES;
    for (uint32_t i = 0; i < manifold->count; i++) {
        const point_batch *solved = &workspace->batches.at[manifold->lane / LANES].points[i];
        const float weight = solved->peak_impulse[lane];
        if (weight <= 0 || manifold->max_impulse < INFINITY ||
            solved->closing[lane] <= stepper->bounce_threshold)
            continue;
        const manifold_point *point = &manifold->points[i];
        blow->weight += weight;
        blow->speed += weight * solved->closing[lane];
        blow->arm = vec_add_scaled(blow->arm, point->arm_a, weight);
        blow->normal = vec_add_scaled(blow->normal, point->normal, weight);
        const float seconds = max_f(point->separation, 0) / solved->closing[lane];
        if (manifold->moves_with_a[i] || manifold->b < awake_set(stepper)->bodies.count) {
            const body *carrier =
                &awake_set(stepper)->bodies.at[manifold->moves_with_a[i] ? manifold->a : manifold->b];
            blow->shift = vec_add_scaled(blow->shift, carrier->velocity, weight * seconds);
        }
    }
}

static float response_at(const bodies *bodies, const body *body, position point, vec normal)
{
    const float lever = vec_cross(position_sub(point, body->at), normal);
    return body->inverse_mass + body_inverse_inertia(bodies, body) * square(lever);
}

static void report_blow(const stepper *stepper, band *band, const manifold *manifold, const body *b,
                        blow blow)
{
    const bodies *bodies = stepper->bodies;
    const body *a = &awake_set(stepper)->bodies.at[manifold->a];
    const vec normal = vec_unit_or(blow.normal, manifold->points[0].normal);
    const position start =
        position_add(a->at, vec_scale(blow.arm, 1 / (blow.weight * manifold->inverse_radius_a)));
    const float response =
        response_at(bodies, a, start, normal) + (b ? response_at(bodies, b, start, normal) : 0);
    const position point = position_add(start, vec_scale(blow.shift, 1 / blow.weight));
    const float speed = blow.speed / blow.weight;
    const uint32_t material =
        b ? SILT_AIR : terrain_surface(bodies->terrain, sl_touched_pixel(bodies->terrain, point, normal));
    sl_report_hit_at(stepper, &band->hits, a, b,
                     (impact){vec_scale(normal, -1), speed, manifold->restitution, material}, point,
                     response);
    if (b)
        sl_report_hit_at(stepper, &band->hits, b, a, (impact){normal, speed, manifold->restitution, material},
                         point, response);
}

// Returns the slot of a manifold's second body, or NO_SLOT for the terrain.
static uint32_t partner_of(const band *band, const manifold *manifold)
{
    const uint32_t partner = band->contacts.at[manifold->first].impulses.partner;
    return partner & TERRAIN_PARTNER ? NO_SLOT : partner;
}

void sl_report_manifold_hits(const stepper *stepper, band *band)
{
    const shape_workspace *workspace = &band->shapes;
    for (uint32_t i = 0; workspace->batches.count > 0 && i < workspace->manifolds.count;) {
        const manifold *first = &workspace->manifolds.at[i];
        const uint32_t partner = partner_of(band, first);
        blow blow = {0};
        for (; i < workspace->manifolds.count && workspace->manifolds.at[i].a == first->a &&
               partner_of(band, &workspace->manifolds.at[i]) == partner;
             i++)
            add_to_blow(stepper, workspace, &workspace->manifolds.at[i], &blow);
        if (blow.weight > 0 && !first->was_pressed)
            report_blow(stepper, band, first, partner == NO_SLOT ? NULL : bodies_at(stepper->bodies, partner),
                        blow);
    }
}
