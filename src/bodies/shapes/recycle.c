// Making manifolds straight from the contact cache.
#include "bodies/shapes/recycle.h"

#include "bodies/shapes/features.h"
#include "bodies/shapes/manifold_list.h"
#include "bodies/shapes/narrow_phase.h"

// The contacts that one body cached with another.
typedef struct cached_run {
    const cached_contact *at;
    uint32_t count;
} cached_run;

static inline cached_run find_run(const body_set *awake, const body *owner, uint32_t partner)
{
    const cached_contact *cache = awake->contact_cache.at;
    uint32_t first = owner->first_cached;
    const uint32_t end = first + owner->cached_count;
    while (first < end && cache[first].partner != partner)
        first++;
    uint32_t count = 0;
    while (first + count < end && cache[first + count].partner == partner)
        count++;
    return (cached_run){count > 0 ? &cache[first] : NULL, count};
}

bool sl_recycle_contacts(const stepper *stepper, band *band, contact_array *contacts, uint32_t first,
                         uint32_t second, uint32_t room)
{
    const body_set *awake = awake_set(stepper);
    const body *a = &awake->bodies.at[first], *b = &awake->bodies.at[second];
    cached_run run = find_run(awake, a, b->slot);
    const bool flipped = run.count == 0;
    if (flipped)
        run = find_run(awake, b, a->slot);
    if (run.count == 0)
        return true;
    shape_workspace *workspace = &band->shapes;
    if (run.count > room || !reserve_manifolds(workspace, stepper->bodies->heap, run.count) ||
        !ARRAY_RESERVE(stepper->bodies->heap, *contacts, contacts->count + run.count))
        return false;

    const stance *own = &stepper->stances.at[first], *other = &stepper->stances.at[second];
    const shape_couple couple = {
        {own->shape, other->shape}, {{0, 0}, position_sub(b->at, a->at)}, {own->turn, other->turn}};
    const surface *surfaces = stepper->bodies->surfaces.at;
    const manifold_pair pair = make_manifold_pair(first, second, own->rim_radius, other->rim_radius);
    const surface mixed = mix_body_surfaces(&surfaces[a->slot], &surfaces[b->slot]);
    const uint32_t first_manifold = workspace->manifolds.count;
    manifold *manifold = NULL;
    for (uint32_t i = 0; i < run.count; i++) {
        const cached_contact *cached = &run.at[i];
        features named;
        const bool is_named = cached->rolling < 0 && read_features(&couple, cached->rolling, flipped, &named);
        const feature_contact now = is_named ? measure_features(&couple, named) : (feature_contact){0};
        if (!is_named || now.separation < -CERTAIN_DEPTH) {
            workspace->manifolds.count = first_manifold;
            return false;
        }
        if (i % 2 == 0)
            manifold = begin_manifold(workspace, &pair, mixed, contacts->count + i);
        workspace->manifolds.at[first_manifold].was_pressed |= cached->normal > 0;
        manifold_point *point = add_manifold_point(manifold, now.at, vec_sub(now.at, couple.centers[1]),
                                                   cached->tangent, named.side == 0);
        set_point_plane(point, now.normal, now.separation, cached->normal);
        set_manifold_contact(&contacts->at[contacts->count + i], manifold, b->slot, features_key(named));
    }
    contacts->count += run.count;
    return true;
}
