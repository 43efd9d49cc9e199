#include "bodies/store/bodies.h"

#include "base/error.h"
#include "bodies/stepper.h"

#include <string.h>

// A set is sorted between steps once its tail passes SHORT_TAIL plus one in TAIL_SHARE of the rest. That
// keeps the cost of creating bodies one by one linear.
enum {
    SHORT_TAIL = 64,
    TAIL_SHARE = 16
};

silt_status sl_bodies_init(bodies *bodies, jobs *jobs, const terrain *terrain)
{
    bodies->heap = jobs->heap;
    bodies->jobs = jobs;
    bodies->terrain = terrain;
    bodies->free_slot = NO_SLOT;
    bodies->stepper = sl_alloc_zeroed(bodies->heap, sizeof *bodies->stepper);
    return bodies->stepper ? SILT_OK : FAIL_MEMORY();
}

void sl_bodies_free(bodies *bodies)
{
    if (bodies->stepper)
        sl_stepper_free(bodies->stepper, bodies->heap);
    sl_free(bodies->heap, bodies->stepper, sizeof *bodies->stepper);
    for (int set = 0; set < SET_COUNT; set++)
        sl_set_free(&bodies->sets[set], bodies->heap);
    ARRAY_FREE(bodies->heap, bodies->places);
    ARRAY_FREE(bodies->heap, bodies->surfaces);
    ARRAY_FREE(bodies->heap, bodies->cold);
    ARRAY_FREE(bodies->heap, bodies->dirty.entries);
    ARRAY_FREE(bodies->heap, bodies->events);
#define FREE_PART(name) ARRAY_FREE(bodies->heap, bodies->components.name);
    EACH_COMPONENT_ARRAY(FREE_PART)
#undef FREE_PART
}

bool sl_bodies_reserve(bodies *bodies, set_name set, uint32_t count)
{
    const uint32_t waking = set == SET_AWAKE ? bodies->sets[SET_ASLEEP].living : 0;
    return sl_set_reserve(&bodies->sets[set], bodies->heap, bodies->sets[set].bodies.count + waking + count);
}

bool sl_bodies_reserve_slots(bodies *bodies, uint32_t count)
{
    heap *heap = bodies->heap;
    const uint32_t slots = bodies->places.count + count;
    return ARRAY_RESERVE(heap, bodies->places, slots) && ARRAY_RESERVE(heap, bodies->surfaces, slots) &&
           ARRAY_RESERVE(heap, bodies->cold, slots) &&
           ARRAY_RESERVE_ZEROED(heap, bodies->dirty.entries, slots);
}

bool sl_bodies_make_room(bodies *bodies, const body_needs *needs)
{
    for (set_name set = 0; set < SET_COUNT; set++)
        if (needs->records[set] > 0 && !sl_bodies_reserve(bodies, set, needs->records[set]))
            return false;
    components *components = &bodies->components;
    return ARRAY_RESERVE(bodies->heap, components->walkers, components->walkers.count + needs->walkers) &&
           ARRAY_RESERVE(bodies->heap, components->detectors, components->detectors.count + needs->detectors);
}

static void put_in_set(bodies *bodies, set_name set, const body *body)
{
    bodies_mark_dirty(bodies, body->slot);
    bodies->places.at[body->slot] =
        (uint32_t)set << PLACE_SET_SHIFT | sl_set_append(&bodies->sets[set], body);
}

static void take_from_set(bodies *bodies, uint32_t slot)
{
    bodies_mark_dirty(bodies, slot);
    body_set *set = &bodies->sets[bodies_set_of(bodies, slot)];
    const uint32_t index = bodies_index_of(bodies, slot);
    sl_set_remove(set, index);
    // Projectiles are never sorted, so the last one closes the gap.
    if (set == &bodies->sets[SET_PROJECTILES]) {
        set->bodies.at[index] = set->bodies.at[--set->bodies.count];
        bodies->places.at[set->bodies.at[index].slot] = bodies->places.at[slot];
    }
    bodies->places.at[slot] = NO_PLACE;
}

static void wake_around(bodies *bodies, const body *body)
{
    if (!(body->flags & BODY_INTANGIBLE))
        sl_bodies_wake_near(bodies, box_around(body->at, body->radius));
}

static uint16_t flags_for(const silt_body_def *def)
{
    static const uint16_t OF_TYPE[] = {[SILT_BODY_KINEMATIC] = BODY_KINEMATIC,
                                       [SILT_BODY_WALKER] = BODY_WALKER,
                                       [SILT_BODY_PROJECTILE] = BODY_PROJECTILE};
    return (uint16_t)(OF_TYPE[def->type] | (def->sensor ? BODY_SENSOR : 0) |
                      def->reports << BODY_REPORTS_SHIFT);
}

// `before` are the flags that the slot's body had, if it had one.
static void define(bodies *bodies, uint32_t slot, const silt_body_def *def, uint32_t before)
{
    cold_data *cold = &bodies->cold.at[slot];
    cold->user_data = def->user_data;
    cold->shooter = def->shooter;
    cold->lifetime = def->lifetime;
    cold->density = def->density;
    cold->friction = def->friction;
    cold->damping = def->damping;
    cold->spin_damping = def->spin_damping;
    cold->gravity_scale = def->gravity_scale;
    cold->type = def->type;
    cold->color = def->color;
    cold->next = NO_SLOT;
    const float friction = def->type == SILT_BODY_WALKER ? 0 : def->friction; // see walk.c
    bodies->surfaces.at[slot] =
        (surface){sqrtf(friction), def->restitution, def->rolling_resistance, def->mask};

    const bool moves = def->type != SILT_BODY_STATIC, responds = moves && def->type != SILT_BODY_KINEMATIC;
    const body body = {
        .at = position_from_point(def->position),
        .velocity = moves ? def->velocity : (vec){0, 0},
        .spin = moves ? def->spin : 0,
        .angle = wrap_angle(def->angle),
        .radius = def->radius,
        .inverse_mass = responds ? 1 / (def->density * PI * square(def->radius)) : 0,
        .slot = slot,
        .category = def->category,
        .flags = flags_for(def) | (responds && has_forces_or_damping(cold) ? BODY_HAS_FORCES : 0),
    };
    put_in_set(bodies, set_for_type(def->type), &body);
    sl_components_follow_flags(bodies, slot, before, body.flags);
    if (!moves)
        wake_around(bodies, &body);
}

uint32_t sl_bodies_create(bodies *bodies, const silt_body_def *def)
{
    uint32_t slot = bodies->free_slot;
    if (slot == NO_SLOT) {
        slot = bodies->places.count;
        bodies->places.count = bodies->surfaces.count = bodies->cold.count = slot + 1;
        bodies->cold.at[slot] = (cold_data){.generation = 1};
    } else {
        bodies->free_slot = bodies->cold.at[slot].next;
    }
    bodies->count++;
    define(bodies, slot, def, 0);
    return slot;
}

// Gives the flags that the body had.
static uint32_t withdraw(bodies *bodies, uint32_t slot)
{
    sl_bodies_wake(bodies, slot);
    const body old = *bodies_at(bodies, slot);
    take_from_set(bodies, slot);
    wake_around(bodies, &old);
    return old.flags;
}

void sl_bodies_redefine(bodies *bodies, uint32_t slot, const silt_body_def *def)
{
    define(bodies, slot, def, withdraw(bodies, slot));
}

void sl_bodies_destroy(bodies *bodies, uint32_t slot)
{
    sl_components_follow_flags(bodies, slot, bodies_at(bodies, slot)->flags, BODY_REMOVED);
    withdraw(bodies, slot);
    bodies->count--;
    cold_data *cold = &bodies->cold.at[slot];
    *cold = (struct cold_data){.generation = cold->generation + 1, .next = NO_SLOT};
    bodies->surfaces.at[slot] = (surface){0};
    // A slot whose generations have run out is retired, so that an old id can never come back to life.
    if (cold->generation != 0) {
        cold->next = bodies->free_slot;
        bodies->free_slot = slot;
    }
}

silt_body_def sl_bodies_describe(const bodies *bodies, uint32_t slot)
{
    const body *body = bodies_at(bodies, slot);
    const cold_data *cold = &bodies->cold.at[slot];
    const surface *surface = &bodies->surfaces.at[slot];
    return (silt_body_def){
        .struct_size = sizeof(silt_body_def),
        .type = cold->type,
        .position = position_to_point(body->at),
        .velocity = body->velocity,
        .angle = body->angle,
        .spin = body->spin,
        .radius = body->radius,
        .density = cold->density,
        .friction = cold->friction,
        .restitution = surface->restitution,
        .damping = cold->damping,
        .spin_damping = cold->spin_damping,
        .rolling_resistance = surface->rolling_resistance,
        .gravity_scale = cold->gravity_scale,
        .category = body->category,
        .mask = surface->mask,
        .color = cold->color,
        .reports = body->flags >> BODY_REPORTS_SHIFT,
        .user_data = cold->user_data,
        .shooter = cold->shooter,
        .lifetime = cold->lifetime,
        .sensor = !!(body->flags & BODY_SENSOR),
    };
}

void sl_bodies_transfer(bodies *bodies, uint32_t slot, set_name to)
{
    const body_set *source = &bodies->sets[bodies_set_of(bodies, slot)];
    body_set *target = &bodies->sets[to];
    body body = *bodies_at(bodies, slot);
    for (uint32_t i = 0; i < body.cached_count; i++)
        target->contact_cache.at[target->contact_cache.count + i] =
            source->contact_cache.at[body.first_cached + i];
    body.first_cached = target->contact_cache.count;
    target->contact_cache.count += body.cached_count;
    take_from_set(bodies, slot);
    put_in_set(bodies, to, &body);
}

void sl_bodies_sort(bodies *bodies, set_name set)
{
    sl_set_sort(&bodies->sets[set], bodies->jobs, bodies->places.at, (uint32_t)set << PLACE_SET_SHIFT);
}

void sl_bodies_sort_if_stale(bodies *bodies)
{
    for (set_name name = 0; name < SET_PROJECTILES; name++) {
        const body_set *set = &bodies->sets[name];
        if (set->bodies.count - set->sorted > SHORT_TAIL + set->sorted / TAIL_SHARE)
            sl_bodies_sort(bodies, name);
    }
}

void sl_bodies_sort_all(bodies *bodies)
{
    for (set_name name = 0; name < SET_PROJECTILES; name++)
        if (bodies->sets[name].sorted < bodies->sets[name].bodies.count)
            sl_bodies_sort(bodies, name);
}

bool sl_bodies_visit_except(const bodies *bodies, uint32_t skipped, box pixels, body_visitor *visit,
                            void *context)
{
    const set_name end = skipped & BODY_PROJECTILE ? SET_PROJECTILES : SET_COUNT;
    for (set_name set = 0; set < end; set++)
        if (bodies->sets[set].living > 0 &&
            !sl_set_visit(&bodies->sets[set], skipped, pixels, visit, context))
            return false;
    return true;
}

bool sl_bodies_visit(const bodies *bodies, box pixels, body_visitor *visit, void *context)
{
    return sl_bodies_visit_except(bodies, BODY_INTANGIBLE, pixels, visit, context);
}
